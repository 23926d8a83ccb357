"""What the linker sees of a figure. Training makes its elements with the same functions."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.appearance import lab, sampled
from unchart_pipeline.geometry import Box, Floats, Picture

Sort = Literal["text", "plot", "key", "leader", "bar", "slice", "line", "area", "points"]
SORTS: tuple[Sort, ...] = get_args(Sort)
POINTS = 16
GRID = np.mgrid[0.1:0.9:12j, 0.1:0.9:6j].reshape(2, -1).T
AROUND = np.array([(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)])
UNDER = (0, 4)  # pixels from an area's upper edge to its fill
NUMBER = re.compile(r"\W{0,2}\d[\d.,\s]*\W?[a-zA-Z]{0,2}\W?")


@dataclass(frozen=True)
class Element:
    """A text, a bar or slice, a whole series of points, or something that may tie them."""

    sort: Sort
    box: Box
    points: Floats
    """POINTS of them: along a line or a leader, and across anything else."""
    colour: Floats
    text: Text | None = None


def of_box(picture: Picture, sort: Sort, box: Box) -> Element:
    colours = lab(sampled(picture, box[:2] + GRID * (box.width, box.height)))
    inked = sort in ("text", "key")
    colour = _ink(colours, _ground(picture, box)) if inked else np.median(colours, axis=0)
    y = box.centre[1]
    return Element(sort, box, np.linspace((box.left, y), (box.right, y), POINTS), colour)


def of_text(picture: Picture, text: Text) -> Element:
    own = of_box(picture, "text", text.box)
    return Element("text", own.box, own.points, own.colour, text)


def of_slice(picture: Picture, box: Box, pie: Box) -> Element:
    """Its points run from the pie's centre to its rim, through the middle of the slice's box."""
    radii = np.array([pie.width, pie.height]) / 2 + 1e-6
    way = np.subtract(box.centre, pie.centre) / radii
    way = way / np.hypot(*way) if way.any() else np.array([0, 1])
    points = np.linspace(pie.centre, pie.centre + way * radii, POINTS)
    return Element("slice", box, points, np.median(lab(sampled(picture, points[10:15])), axis=0))


def of_path(picture: Picture, sort: Sort, path: Floats) -> Element:
    box = Box.around(path)
    reached = np.cumsum([0, *np.hypot(*np.diff(path, axis=0).T)])
    stops = np.linspace(0, reached[-1], POINTS)
    picked = path[np.linspace(0, len(path) - 1, POINTS).round().astype(int)]
    along = np.column_stack([np.interp(stops, reached, side) for side in path.T])
    if sort == "area":
        return Element(sort, box, along, np.median(lab(sampled(picture, picked + UNDER)), axis=0))
    colours = lab(sampled(picture, (picked[:, None] + AROUND).reshape(-1, 2)))
    colour = _ink(colours, _ground(picture, box))
    return Element(sort, box, picked if sort == "points" else along, colour)


def of_leader(picture: Picture, one: Floats, other: Floats) -> Element:
    return of_path(picture, "leader", np.array(sorted([one.tolist(), other.tolist()])))


def _ground(picture: Picture, box: Box) -> Floats:
    wide = box.grown(2)
    rim = np.array([*wide.corners, (wide.centre[0], wide.top), (wide.centre[0], wide.bottom)])
    return np.asarray(np.median(lab(sampled(picture, rim)), axis=0))


def _ink(colours: Floats, ground: Floats) -> Floats:
    apart = np.linalg.norm(colours - ground, axis=1)
    return np.asarray(np.median(colours[apart >= 0.7 * np.sort(apart)[-4]], axis=0))


def wording(text: Text) -> list[float]:
    """The form of a text, in no language's terms."""
    words = text.text
    return [
        bool(NUMBER.fullmatch(words)),
        bool(re.fullmatch(r"(18|19|20)\d\d", words)),
        sum(map(str.isdigit, words)) / max(len(words), 1),
        "%" in words,
        "=" in words,
        np.log1p(len(words)) / 2,
        np.log1p(words.count(" ")),
        abs(np.sin(np.radians(text.angle))),
        np.sin(np.radians(2 * text.angle)),
    ]
