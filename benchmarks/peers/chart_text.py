"""Chart-Text's reading of bars and pies (Balaji, Ramanathan and Sonathi, 2018).

Its networks are not published, so ours give the kind and each text's box and role in their place.
The rest is the paper's: Tesseract, thresholds, and a scale from two neighbouring tick labels.
"""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from benchmarks.sets import Record
from unchart_pipeline import stages
from unchart_pipeline.detect.maps import blobs, bounds
from unchart_pipeline.detect.record import Detection, Text
from unchart_pipeline.extract.axes.numbers import parse_number
from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.load import load_picture
from unchart_pipeline.options import Options

PAPER = 225  # grey level
COLOUR_JUMP = 30  # levels of 255
LEAST_RUN = 4  # samples; a shorter run of one colour is a border
CIRCLE_TRIES = 2000
RING_SAMPLES, RING_RADIUS = 1000, 0.2


def read(image: bytes) -> list[Record]:
    picture = load_picture(image)
    [found] = stages.detect([picture], stages.classify([picture]), Options("tesseract"))
    reader = {"bar": _bars, "pie": _slices}.get(found.classification.kind)
    title = next((text.text for text in found.texts if text.role == "title"), None)
    return [{"title": title, "rows": reader(picture, found)}] if reader else []


def _runs(colours: Picture) -> list[tuple[int, int]]:
    """The stretches between jumps in colour, each with half of its borders."""
    jumps = np.abs(np.diff(colours.astype(float), axis=0)).max(axis=1) > COLOUR_JUMP / 2
    edges = [0, *(np.flatnonzero(jumps) + 1).tolist(), len(colours)]
    even = [(a, b) for a, b in pairwise(edges) if b - a >= LEAST_RUN]
    cuts = [(a[1] + b[0]) // 2 for a, b in pairwise(even)]
    return list(pairwise([0, *cuts, len(colours)]))


def _entry(picture: Picture, found: Detection, colour: Floats) -> str | None:
    """The legend's entry that has this colour just to its left."""

    def distance(text: Text) -> float:
        strip = picture[int(text.box.centre[1]), : int(text.box.left)][-int(4 * text.height) :]
        return float(np.abs(strip - colour.astype(float)).max(axis=1).min(initial=255))

    entries = [text for text in found.texts if text.role == "legend_entry"]
    return min(entries, key=distance).text if entries else None


def _scale(ticks: Sequence[Text], dimension: int) -> tuple[float, float] | None:
    """The value at position 0, and its step for each pixel."""
    ordered = sorted(ticks, key=lambda tick: tick.box.centre[dimension])
    for a, b in pairwise(ordered):
        low, high = parse_number(a.text), parse_number(b.text)
        apart = b.box.centre[dimension] - a.box.centre[dimension]
        if low and high and apart > 1:
            step = (high.value - low.value) / apart
            return low.value - step * a.box.centre[dimension], step
    return None


def _bars(picture: Picture, found: Detection) -> list[Record]:
    smooth = np.asarray(cv2.medianBlur(picture, 5), np.uint8)
    ink = (cv2.cvtColor(smooth, cv2.COLOR_RGB2GRAY) < PAPER).astype(np.uint8)
    boxes = [bounds(b) for b in blobs(cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((7, 7))), 60)]
    if not boxes:
        return []
    bottoms, lefts = ([getattr(box, side) for box in boxes] for side in ("bottom", "left"))
    shared = [np.abs(np.subtract(edges, np.median(edges))) <= 3 for edges in (lefts, bottoms)]
    along = int(shared[1].sum() >= shared[0].sum())
    ticks = [[t for t in found.texts if t.role == role] for role in ("x_tick", "y_tick")]
    scale, labels = _scale(ticks[along], along), ticks[1 - along]
    if not scale or not labels:
        return []
    rows = []
    for box in (box for box, on_base in zip(boxes, shared[along], strict=True) if on_base):
        middle, (start, stop) = box.centre[1 - along], map(int, box.span(along))
        line = (smooth.swapaxes(0, 1) if along else smooth)[int(middle), start:stop]
        label = min(labels, key=lambda text: abs(text.box.centre[1 - along] - middle))
        runs = _runs(line)
        for a, b in runs:
            whole = scale[0] + scale[1] * (start if along else stop)
            value = whole if len(runs) == 1 else abs(scale[1]) * (b - a)
            series = _entry(picture, found, line[(a + b) // 2])
            rows.append({"series": series, "label": label.text, "value": value})
    return rows


def _circle(picture: Picture) -> tuple[Floats, float]:
    """The centre and radius that most edge pixels lie on, by RANSAC."""
    points = np.argwhere(cv2.Canny(picture, 60, 160))[:, ::-1].astype(float)
    random, best = np.random.default_rng(0), (0, np.zeros(2), 0.0)
    jury = random.choice(points, 3000)
    for trio in random.choice(points, (CIRCLE_TRIES, 3)):
        equations = np.column_stack([2 * trio, np.ones(3)])
        centre = np.linalg.lstsq(equations, (trio**2).sum(axis=1))[0][:2]
        radius = float(np.hypot(*(trio[0] - centre)))
        if Box(0, 0, *picture.shape[1::-1]).grown(-radius).contains(tuple(centre)):
            votes = int((np.abs(np.hypot(*(jury - centre).T) - radius) < 1.5).sum())
            best = max(best, (votes, centre, radius), key=lambda entry: entry[0])
    return best[1:]


def _slices(picture: Picture, found: Detection) -> list[Record]:
    centre, radius = _circle(picture)
    angles = np.linspace(0, 2 * np.pi, RING_SAMPLES, endpoint=False)
    ways = np.column_stack([np.cos(angles), np.sin(angles)])
    ring = picture[*(centre + RING_RADIUS * radius * ways).astype(int).T[::-1]]
    first = int(np.abs(np.diff(ring.astype(float), axis=0)).max(axis=1).argmax()) + 1
    ring, ways = np.roll(ring, -first, axis=0), np.roll(ways, -first, axis=0)
    labels = [text for text in found.texts if text.role == "slice_label"]
    rows = []
    for a, b in _runs(ring):
        if b - a > 3 * LEAST_RUN:
            rim = Box.around([centre + radius * ways[(a + b) // 2]])
            near = min(labels, key=lambda text: text.box.gap(rim)).text if labels else None
            label = _entry(picture, found, ring[(a + b) // 2]) or near
            rows.append({"label": label, "value": 100 * (b - a) / RING_SAMPLES})
    return rows
