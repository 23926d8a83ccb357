"""A page's lines of text, joined into whole texts and tied to what they name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from training.generator.programs.page import Page, TextLine
from training.generator.programs.spec import Spec, UntrueError
from training.generator.truth import Lettering, Ties
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.layers import ROLES, Role

LEAST_CONTRAST = 50  # grey levels between a text and its ground
MOST_OVERLAP = 0.04  # of the smaller of two lines


def bare(text: str) -> str:
    """Programs wrap a text where they like."""
    return re.sub(r"\s", "", text)


def box_of(text: Lettering) -> Box:
    return Box.around(text.lines.reshape(-1, 2))


def nearest(boxes: Sequence[Box], box: Box) -> int:
    x, y = box.centre
    return min(range(len(boxes)), key=lambda i: boxes[i].gap(Box(x, y, x, y)))


def category_role(spec: Spec) -> Role:
    return "y_tick" if spec.lying else "x_tick"


def letterings(page: Page, spec: Spec, plots: Sequence[Box]) -> list[Lettering]:
    _check_legible(page)
    known = _known(spec)
    found = []
    for lines in _joined(page.lines, known):
        role = next((role for role in ROLES if role == lines[0].part), None)
        if role is None:
            raise UntrueError("a text without a role")
        text = "\n".join(line.text for line in lines)
        if role == category_role(spec) and bare(text) in map(bare, spec.groups):
            role = "group_label"
        corners = np.stack([line.corners for line in lines])
        panel = _panel(plots, role, Box.around(corners.reshape(-1, 2)))
        ties = _ties(spec, role, bare(text), known.get(role, []), panel, lines[0].series)
        found.append(Lettering(role, corners, text, ties))
    return _unshared(found, len(spec.panels))


def _panel(plots: Sequence[Box], role: Role, box: Box) -> int:
    """Between two panels, a text belongs to the one on its own side, though the other be nearer."""
    x, y = box.centre
    if role == "y_tick" or (role == "axis_title" and box.height > box.width):
        sided = [plot for plot in plots if plot.left > x]
    elif role == "title":
        sided = [plot for plot in plots if plot.top > y]
    else:
        sided = [plot for plot in plots if plot.top < y]
    return plots.index((sided or plots)[nearest(sided or plots, box)])


def _known(spec: Spec) -> dict[str, list[str]]:
    """For each role, the texts that we asked for."""
    names = {
        "title": [*(panel.name for panel in spec.panels), spec.title],
        "axis_title": [spec.along_title, spec.value_title, spec.second_title],
        category_role(spec): [*spec.categories, *spec.groups],
        "legend_entry": spec.names,
        "series_label": spec.names,
        "slice_label": spec.categories,
        "other": [spec.subtitle, spec.note, spec.legend_title],
    }
    return {role: [bare(text) for text in texts] for role, texts in names.items()}


def _joined(lines: Sequence[TextLine], known: dict[str, list[str]]) -> list[list[TextLine]]:
    texts: list[list[TextLine]] = []
    for line in lines:
        if texts and texts[-1][0].part == line.part and _goes_on(texts[-1], line, known):
            texts[-1].append(line)
        else:
            texts.append([line])
    return texts


def _goes_on(before: list[TextLine], line: TextLine, known: dict[str, list[str]]) -> bool:
    start, names = bare("".join(earlier.text for earlier in before)), known.get(line.part, [])
    whole = start + bare(line.text)
    if line.part == "slice_label":  # its value may follow the name
        return not re.search(r"[^\W\d]", line.text) or any(
            name.startswith(start) and name != start for name in names
        )
    return start not in names and any(name.startswith(whole) for name in names)


def _ties(spec: Spec, role: Role, text: str, names: list[str], panel: int, series: int) -> Ties:
    shared = None if len(spec.panels) > 1 else 0
    if role == "value_label":
        return Ties(panel, 0 if spec.kind == "pie" else series)
    if role == "slice_label":
        text = max((name for name in names if text.startswith(name)), key=len, default=text)
    if role == "group_label" or (role in ("x_tick", "y_tick") and not names):
        return Ties(panel)
    if role == "other":
        return Ties(shared)
    if text not in names:
        raise UntrueError(f"a changed text: {role}")
    index = names.index(text)
    if role == "title" and index < len(spec.panels):
        return Ties(index)
    if role in ("title", "axis_title"):
        return Ties(shared if role == "title" else panel)
    if role in ("x_tick", "y_tick", "slice_label"):
        return Ties(panel, category=index)
    if spec.kind == "pie" or spec.varied:
        return Ties(shared, category=index)
    return Ties(panel if role == "series_label" else shared, index)


def _unshared(texts: list[Lettering], panels: int) -> list[Lettering]:
    """Tick labels and axis titles belong to no one panel where some panels go without."""

    def family(text: Lettering) -> tuple[Role, str]:
        return text.role, text.text if text.role == "axis_title" else ""

    owners = defaultdict(set)
    for text in texts:
        owners[family(text)].add(text.ties.panel)
    return [
        replace(text, ties=replace(text.ties, panel=None))
        if text.role in ("x_tick", "y_tick", "axis_title") and len(owners[family(text)]) < panels
        else text
        for text in texts
    ]


def _check_legible(page: Page) -> None:
    grey = cv2.cvtColor(page.picture, cv2.COLOR_RGB2GRAY)
    corners: Floats = np.stack([line.corners for line in page.lines])
    lows, highs = corners.min(axis=1), corners.max(axis=1)
    if lows.min() < -1 or (highs > np.add(grey.shape[::-1], 1)).any():
        raise UntrueError("a text off the page")
    for (left, top), (right, bottom) in zip(
        lows.clip(0).astype(int), highs.astype(int), strict=True
    ):
        window = grey[top : bottom + 1, left : right + 1]
        if not window.size or np.ptp(window) < LEAST_CONTRAST:
            raise UntrueError("a faint text")
    near = ((lows[:, None] < highs[None]) & (highs[:, None] > lows[None])).all(axis=2)
    for i, j in np.argwhere(np.triu(near, 1)):
        common = cv2.intersectConvexConvex(corners[i], corners[j])[0]
        if common > MOST_OVERLAP * min(cv2.contourArea(corners[k]) for k in (i, j)):
            raise UntrueError(f"texts on each other: {page.lines[i].part}, {page.lines[j].part}")
