"""Leads each key's line from column to column, where all series have their points in columns.

The best path counts a marker like the key's and a stroke like its line, so neither need be whole.
"""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from unchart_pipeline.doubts import Code
from unchart_pipeline.extract.appearance import delta_e, distances, ink_along, lab_of_ink, sampled
from unchart_pipeline.extract.axes.categories import label_places
from unchart_pipeline.extract.axes.sequences import counter_of
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.checks import unexplained
from unchart_pipeline.extract.lines.colours import owners_of
from unchart_pipeline.extract.lines.leftovers import INK, inks_in
from unchart_pipeline.extract.lines.names import key_inks, unlike_keys
from unchart_pipeline.extract.lines.rows import is_continuous
from unchart_pipeline.extract.lines.series import Found, Series
from unchart_pipeline.extract.lines.shapes import key_costs
from unchart_pipeline.extract.lines.traces import UNLIKE, Trace, inked_strands, polyline
from unchart_pipeline.extract.outcome import doubt_of_texts, illegible
from unchart_pipeline.extract.peaks import find_peaks
from unchart_pipeline.extract.printed import nearest_pairs
from unchart_pipeline.geometry import Floats

# Lengths are in segmenter pixels.
SAME_PLACE = 3.0
MAX_COLUMNS, MAX_POINTS = 120, 1500
ALONG = np.linspace(0.12, 0.88, 12)[:, None]
ANY_LINE = 0.35  # the worth of a stroke of another look, under which a line may run; its own is 1
MARKER_WEIGHT = 12
BARE_STEP = 2.5  # the cost of a step over bare paper


def series_by_columns(panel: Panel) -> Found:
    strands, keys = inked_strands(panel), panel.keys
    markers = np.array([marker.box.centre for marker in panel.found.markers]).reshape(-1, 2)
    marked = len(markers) >= 2 * len(keys)
    xs = _columns(panel, markers[: len(markers) * marked, 0], strands) if strands else np.zeros(0)
    if len(keys) < 2 or keys[0].lettered or not 2 <= len(xs) <= MAX_COLUMNS:
        return [], []
    worths, inked, corner = _worths(panel, strands)
    columns = [_places(panel, x, markers, strands, inked, corner) for x in xs]
    columns = [own for own in columns if len(own)]
    if len(columns) < 2 or len(points := np.concatenate(columns)) > MAX_POINTS:
        return [], []
    gains = np.zeros((len(points), len(keys)))
    seen = np.linalg.norm(points[:, None] - markers, axis=2).min(axis=1, initial=np.inf) < 0.5
    if marked:
        costs = key_costs(panel, points, keys, seen)
        lead = np.sort(costs, axis=1)[:, :1] - costs
        gains = np.clip(1 - 2.5 * costs + 8 * lead, 0, 1) + 0.25 * seen[:, None]
    steps = [
        sampled(
            worths,
            (a[:, None, None] + (b - a[:, None])[:, :, None] * ALONG - corner) / panel.found.pixel,
        ).mean(axis=2)
        for a, b in pairwise(columns)
    ]
    paths = _paths(np.split(gains, np.cumsum([len(own) for own in columns])[:-1]), steps)
    found = [np.array([columns[i][place] for i, place in path]) for path in paths.values()]
    wide = [own for own in found if own[-1, 0] - own[0, 0] > SAME_PLACE * panel.found.pixel]
    series = _named(panel, wide, marked)
    unused = (key.text for key in keys if key.text.text not in (one.name for one in series))
    doubts = illegible(key.text for key in keys) + doubt_of_texts(Code.UNUSED_KEY, unused)
    return series, doubts + (
        unexplained(panel, [one.line for one in series], strands, []) if series else []
    )


def _named(panel: Panel, found: list[Floats], marked: bool) -> list[Series]:
    """A whole line tells its key more surely than the steps that led it."""
    if not found:
        return []
    keyed, reach = key_inks(panel), 1.2 * max(panel.found.pixel, 0.8)
    paths = [polyline(points, keyed[0]).points for points in found]
    lines = [Trace(own, ink_along(panel.picture, own, reach, panel.paper, None)) for own in paths]
    costs = unlike_keys(panel, lines, keyed)
    if marked:
        shapes = key_costs(panel, np.concatenate(found), panel.keys, sure=False)
        parts = np.split(shapes, np.cumsum([len(own) for own in found])[:-1])
        costs += MARKER_WEIGHT * np.array([np.median(part, axis=0) for part in parts])
    pairs = sorted(nearest_pairs(costs, np.inf), key=lambda pair: pair[1])
    return [Series(panel.keys[k].text.text, lines[i], found[i]) for i, k in pairs]


def _columns(panel: Panel, marked: Floats, strands: Sequence[Trace]) -> Floats:
    """Those of the markers, with any that their even steps lack; or else those of the labels."""
    pixel = panel.found.pixel
    ends = np.array([f([s.points[i, 0] for s in strands]) for f, i in ((np.min, 0), (np.max, -1))])
    labelled = np.zeros(0) if is_continuous(panel.x) else np.sort(label_places(panel.x, ends))
    if not len(marked) or (len(labelled) and not counter_of(panel.x)):
        return labelled
    marked = np.sort(marked)
    runs = np.split(marked, np.flatnonzero(np.diff(marked) > SAME_PLACE * pixel) + 1)
    xs = np.array([np.median(run) for run in runs])
    if len(xs) < 4:
        return xs
    pitches = np.percentile(np.diff(xs), 40) * np.linspace(0.8, 1.3, 400)
    turns = np.exp(2j * np.pi * marked / pitches[:, None]).mean(axis=1)
    best = int(np.abs(turns).argmax())
    if abs(turns[best]) < 0.7 or len(xs) * pitches[best] < 0.6 * np.ptp(xs):
        return xs
    pitch, phase = pitches[best], np.angle(turns[best]) / (2 * np.pi)
    first, last = (f([*ends, *xs]) / pitch - phase for f in (np.min, np.max))
    return np.asarray((np.arange(np.ceil(first - 0.4), last + 0.4) + phase) * pitch)


def _worths(panel: Panel, strands: Sequence[Trace]) -> tuple[Floats, Floats, Floats]:
    """For each pixel and key, what a line gains there; the pixel's contrast; and their corner."""
    pixel, keyed = panel.found.pixel, key_inks(panel)
    inks, corner = inks_in(panel, panel.plot.grown(panel.text_height / 2))
    contrast = delta_e(inks)
    owners = np.full(contrast.shape, -1)
    colours = np.array([lab_of_ink(ink) - panel.paper for ink in keyed])
    owners[contrast > 0.6 * INK] = owners_of(inks[contrast > 0.6 * INK], colours)
    alike = delta_e(colours[:, None] - colours) < INK
    likeness = 1 - distances(keyed, [strand.ink for strand in strands]) / (1.5 * UNLIKE)
    grid = np.stack(np.meshgrid(*map(np.arange, inks.shape[1::-1])), axis=-1) + corner / pixel + 0.5
    seen = sampled(panel.found.stencil("line", grown=1), grid) > 0
    worths = []
    for fellows, own in zip(alike, likeness, strict=True):
        drawn = np.zeros(contrast.shape, np.float32)
        for i in np.argsort(own):
            path = ((strands[i].points - corner) / pixel).astype(np.int32)
            cv2.polylines(drawn, [path], False, max(float(own[i]), 0), 3)
        coloured = np.append(fellows, False)[owners].astype(np.float32)
        coloured = (
            cv2.dilate(coloured, np.ones((3, 3))) * (0.45 + 0.4 * seen) / fellows.sum() ** 0.3
        )
        either = np.maximum(np.maximum(drawn, coloured), ANY_LINE * seen)
        worths.append(np.where(either > 0, either - ANY_LINE + 0.01, -BARE_STEP))
    return np.stack(worths, axis=-1), contrast, corner


def _places(
    panel: Panel, x: float, markers: Floats, strands: Sequence[Trace], inked: Floats, corner: Floats
) -> Floats:
    """Where a point may lie in a column: at a marker, where a stroke passes or ends, or in ink."""
    pixel = panel.found.pixel
    points = list(markers[np.abs(markers[:, 0] - x) < 1.3 * SAME_PLACE * pixel])
    reach = 2 * SAME_PLACE * pixel
    ys = [s.height_at(x) for s in strands if s.points[0, 0] - reach < x < s.points[-1, 0] + reach]
    column = round((x - corner[0]) / pixel)
    strip = inked[:, max(column - 3, 0) : column + 3]
    if strip.size:
        swell = cv2.GaussianBlur(np.minimum(strip.mean(axis=1), 3 * INK)[:, None], (0, 0), 2.5)[
            :, 0
        ]
        ys += (corner[1] + (find_peaks(swell, height=INK) + 0.5) * pixel).tolist()
    for y in ys:
        if all(abs(y - point[1]) > SAME_PLACE * pixel for point in points):
            points.append(np.array([x, y]))
    return np.reshape(points, (-1, 2))


Path = list[tuple[int, int]]
"""Columns, and the place in each."""


def _paths(gains: list[Floats], steps: list[Floats]) -> dict[int, Path]:
    """The key with the best path goes first. Later ones gain little from what it took."""
    paths: dict[int, Path] = {}
    keys = range(gains[0].shape[1])
    while waiting := [k for k in keys if k not in paths]:
        (_, path), key = max((_best_path(gains, steps, k), k) for k in waiting)
        paths[key] = path
        for column, place in path:
            gains[column][place] *= 0.3
        for (column, a), (_, b) in pairwise(path):
            steps[column][a, b] = np.minimum(steps[column][a, b], 0.02)
    return paths


def _best_path(gains: list[Floats], steps: list[Floats], key: int) -> tuple[float, Path]:
    """It may start and end at any column."""
    totals, before = [gains[0][:, key]], []
    for gain, step in zip(gains[1:], steps, strict=True):
        arriving = totals[-1][:, None] + step[..., key]
        before.append(np.where(arriving.max(axis=0) > 0, arriving.argmax(axis=0), -1))
        totals.append(gain[:, key] + arriving.max(axis=0).clip(0))
    column = int(np.argmax([own.max() for own in totals]))
    best, path = float(totals[column].max()), [(column, int(totals[column].argmax()))]
    while (column := path[-1][0]) and (place := int(before[column - 1][path[-1][1]])) >= 0:
        path.append((column - 1, place))
    return best, path[::-1]
