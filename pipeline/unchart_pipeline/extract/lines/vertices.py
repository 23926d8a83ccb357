"""Chooses the points of a traced line that are its data."""

from itertools import pairwise

import numpy as np

from unchart_pipeline.extract.appearance import lab, sampled
from unchart_pipeline.extract.axes.categories import label_places
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.axes.sequences import Counter, counter_of
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.rows import (
    AT_LABEL,
    YEARS,
    counts_years,
    is_continuous,
    miss_the_labels,
    numbered,
)
from unchart_pipeline.extract.lines.shapes import stamps
from unchart_pipeline.extract.lines.traces import Trace, corners
from unchart_pipeline.geometry import Box, Floats

ON_LINE = 3.0  # segmenter pixels from a line to its own markers
SURE_MARKER = 0.5
REDRAW = 1.35  # segmenter pixels by which the reported points may miss a line between them
STRAYING = 0.03  # of the plot's height
STRAIGHT = 12  # segmenter pixels; a shorter stretch may be the rounding of a corner


def data_points(panel: Panel, line: Trace, markers: Floats) -> Floats:
    """A line's markers where it has them, else its place at each category, else its corners."""
    pixel, (first, last) = panel.found.pixel, line.points[[0, -1]]
    slack = AT_LABEL * pixel
    if not is_continuous(panel.x):
        xs = label_places(panel.x, markers[:, 0] if len(markers) > 1 else line.points[[0, -1], 0])
        pitch = float(np.median(np.diff(xs))) if len(xs) > 1 else panel.plot.width
        xs = _fitted_to_ends(xs, first[0], last[0], pitch)
        exact = Trace(sharpened(line.points, corners(line.points, REDRAW * pixel), pixel), line.ink)
        xs = xs if len(markers) > 1 else _on_corners(xs, exact, pitch, pixel)
        near = [markers[np.abs(markers[:, 0] - x) < 0.3 * pitch] for x in xs]
        at_labels = [
            m[np.abs(m[:, 0] - x).argmin()] if len(m) else _vertex(exact, x, pixel)
            for x, m in zip(xs, near, strict=True)
            if len(m) or not _is_missing(panel, line, x, pitch)
        ]
        return _between_labels(panel, exact, markers, np.array(at_labels).reshape(-1, 2))
    if len(markers) >= 2:
        nearest = [int(np.linalg.norm(line.points - marker, axis=1).argmin()) for marker in markers]
        # Where the line strays far from the markers' own polygon, they mark only some points.
        extra = [
            i
            for i in corners(line.points, STRAYING * panel.plot.height, nearest)
            if i not in nearest
        ]
        beyond = (markers[0, 0] - first[0] + last[0] - markers[-1, 0]) / max(last[0] - first[0], 1)
        if len(extra) < 5 or (len(extra) <= len(markers) and beyond < 0.3):
            sharp = [
                i
                for i in corners(line.points, slack, nearest)
                if (_is_sharp(line, i, pixel) or _is_kink(line, i, nearest, pixel))
                and np.linalg.norm(markers - line.points[i], axis=1).min() > 7 * slack
                and Trace(markers, line.ink).distance_to(line.points[[i]])[0] > REDRAW * pixel
                and not _runs_straight(panel, markers, line.points[i, 0])
            ]
            points = np.concatenate(
                [markers, line.points[sharp], _hidden_ends(panel, line, markers)]
            )
            points = _without_gaps(panel, line, points[np.argsort(points[:, 0], kind="stable")])
            return _with_shared_ends(panel, points)
    points = sharpened(line.points, corners(line.points, REDRAW * pixel), pixel)
    exact, scale = Trace(points, line.ink), panel.x.scale
    assert scale
    ticks = np.array([scale.position(v) for v in panel.x.values if v is not None])
    low, high = first[0] - 2 * slack, last[0] + 2 * slack
    steps = [ticks]
    if counts_years(panel.x) and abs(scale.position(2001) - scale.position(2000)) > 2 * slack:
        steps.append(np.array([scale.position(year) for year in range(*YEARS)]))
    if panel.x.dated and (counter := counter_of(panel.x)) and not counter.fine:
        months = np.array(counter.places(low, high))
        steps += [months] if len(months) < (high - low) / (2 * slack) else []
    for xs in (xs[(xs > low) & (xs < high)] for xs in steps):
        if _bends_at(exact, xs, pixel):
            return np.array([_vertex(exact, x, pixel) for x in xs])
    return points


def _runs_straight(panel: Panel, markers: Floats, x: float) -> bool:
    """Whether a line is seen all the way between the markers on each side. A trace may still
    swerve there, where lines cross."""
    i = int(np.searchsorted(markers[:, 0], x))
    if not 0 < i < len(markers):
        return False
    return _are_joined(panel, markers[i - 1], markers[i])


def _are_joined(panel: Panel, start: Floats, end: Floats) -> bool:
    chord = np.linspace(start, end, 40) / panel.found.pixel
    return bool(sampled(panel.found.stencil("line", grown=1), chord).all())


def _with_shared_ends(panel: Panel, points: Floats) -> Floats:
    """Lines that start or end at one point show one marker there, and one trace reaches it."""
    every = np.array([m.box.centre for m in panel.found.markers if m.confidence > SURE_MARKER])
    pixel, pitch = panel.found.pixel, np.median(np.diff(points[:, 0]))
    for way in (1, -1) if len(every) else ():
        along, end = way * every[:, 0], points[::way][0]
        shared = [
            marker
            for marker in every[along < along.min() + ON_LINE * pixel]
            if pixel < way * (end[0] - marker[0]) < 1.3 * pitch
            and np.linalg.norm(end - marker) > STRAIGHT * pixel
            and _are_joined(panel, end, marker)
        ]
        points = np.vstack([*shared[:1], *points[::way]])[::way]
    return points


def _is_missing(panel: Panel, line: Trace, x: float, pitch: float) -> bool:
    """Whether the line leaves out a category: its gap has bare paper, and nothing that hides it."""
    spot = Box.around([(x, line.height_at(x))]).grown(0.5 * panel.text_height)
    apart = np.abs(line.points[:, 0] - x).min() > 0.6 * pitch
    hidden = any(key.text.box.gap(spot) < 2 * panel.text_height for key in panel.keys)
    if not apart or hidden:
        return False
    colours = lab(window(panel.picture, spot)[0]).reshape(-1, 3)
    return bool((np.linalg.norm(colours - panel.paper, axis=1) > 15).mean() < 0.25)  # a grid line


def _bends_at(line: Trace, xs: Floats, pixel: float) -> bool:
    """Whether the line has corners, and all stand at these places, more than by chance."""
    bends = line.points[corners(line.points, 2 * REDRAW * pixel), 0]
    if len(bends) < 3 or len(xs) < 2:
        return False
    pitch = float(np.abs(np.diff(xs)).min())
    reach = min(2 * AT_LABEL * pixel, 0.25 * pitch)
    by_chance = (2 * reach / pitch) ** (len(bends) - 1) if pitch else 1
    return bool(by_chance < 0.05 and (np.abs(bends[:, None] - xs).min(axis=1) < reach).mean() > 0.9)


def _between_labels(panel: Panel, line: Trace, markers: Floats, at_labels: Floats) -> Floats:
    """An axis may label only every few of its categories. Markers and bends show the others."""
    pixel, counter = panel.found.pixel, counter_of(panel.x)
    if len(at_labels) < 2:
        return at_labels
    bends = Trace(at_labels, line.ink).distance_to(line.points).max() > 3 * ON_LINE * pixel
    if len(markers) > 3 and (counter or numbered(panel.x) == len(panel.x.labels)):
        off = np.abs(markers[:, :1] - at_labels[:, 0]).min(axis=1) > 2 * AT_LABEL * pixel
        if off.mean() > 0.3 or (not counter and miss_the_labels(panel.x, markers[:, 0])):
            return markers
    if counter and bends:
        xs = counter.places(line.points[0, 0] - 3 * pixel, line.points[-1, 0] + 3 * pixel)
        roomy = len(at_labels) < len(xs) < np.ptp(line.points[:, 0]) / (3 * pixel)
        thinned = not counter.fine and len(xs) <= 4 * len(at_labels)
        if roomy and (thinned or _bends_at(line, np.array(xs), pixel)):
            return np.array([_vertex(line, x, pixel) for x in xs])
    rising = (np.diff(np.array(panel.x.values, float)) > 0).all() and len(panel.x.values) > 2
    measurable = rising or bool(counter and counter.fine)
    dense = len(line.points) > 1.5 * len(at_labels) and len(markers) < len(at_labels) / 2
    if not (bends and measurable and dense):
        return at_labels
    return _one_for_each_step(line, counter) if counter and counter.fine else line.points


def _one_for_each_step(line: Trace, counter: Counter) -> Floats:
    """Of the corners that fall on one day or minute, the one that stands out most."""
    steps = np.round([counter.scale.value(x) for x in line.points[:, 0]])
    kept = []
    for own in np.split(np.arange(len(steps)), np.flatnonzero(np.diff(steps)) + 1):
        around = line.points[[max(own[0] - 1, 0), min(own[-1] + 1, len(steps) - 1)], 1].mean()
        kept.append(own[np.abs(line.points[own, 1] - around).argmax()])
    return line.points[kept]


def sharpened(points: Floats, kept: list[int], pixel: float) -> Floats:
    """The kept points, with each corner where the straight stretches on its two sides meet.
    The network rounds corners off, and wavers where lines cross."""
    stretches = [
        (a, b)
        for a, b in pairwise(kept)
        if np.linalg.norm(points[b] - points[a]) > STRAIGHT * pixel and b - a >= 3
    ]
    result, done = [], 0
    for before, after in pairwise(stretches):
        (p, u), (q, v) = (_straight(points[a : b + 1]) for a, b in (before, after))
        between = points[[i for i in kept if before[1] <= i <= after[0]]]
        if np.linalg.norm(between[-1] - between[0]) > 1.5 * STRAIGHT * pixel:
            continue
        result += [points[i] for i in kept if done <= i < before[1]]
        done, sine = after[0] + 1, u[0] * v[1] - u[1] * v[0]
        middle = between.mean(axis=0)
        meeting = p + u * ((q - p) @ (v[1], -v[0])) / sine if abs(sine) > 0.04 else middle
        near = np.linalg.norm(between - meeting, axis=1).min() < 0.6 * STRAIGHT * pixel
        result += [meeting] if near else list(between)
    whole = np.array(result + [points[i] for i in kept if i >= done])
    whole[:, 0] = np.maximum.accumulate(whole[:, 0])
    return np.asarray(whole[corners(whole, REDRAW * pixel)])


def _straight(points: Floats) -> tuple[Floats, Floats]:
    """A point on the line that fits a stretch, less its ends, and that line's direction."""
    inner = points[len(points) // 6 : len(points) - len(points) // 6]
    return inner.mean(axis=0), np.linalg.svd(inner - inner.mean(axis=0), full_matrices=False)[2][0]


def _without_gaps(panel: Panel, line: Trace, points: Floats) -> Floats:
    """Evenly spaced markers, with the line's own place where a text or a bend shows that one
    is missing from their row."""
    steps, pixel = np.diff(points[:, 0]), panel.found.pixel
    pitch = float(np.percentile(steps, 35))
    if len(points) < 4 or pitch < 4 * pixel:
        return points
    pitch = float(np.ptp(points[:, 0]) / np.round(steps / pitch).sum())
    counts = np.round(steps / pitch)
    if (
        (np.abs(steps / pitch - counts) > 0.22).mean() > 0.15
        or (counts == 1).mean() < 0.6
        or counts.max() > 5
    ):
        return points
    xs = [
        x + step * k / count
        for x, step, count in zip(points[:, 0], steps, counts.astype(int), strict=False)
        for k in range(1, count)
    ]
    places = [_vertex(line, x, pixel) for x in xs]
    hidden = [
        p
        for p in places
        if _is_lettered(panel, p) or abs(np.interp(p[0], *points.T) - p[1]) > 1.5 * pixel
    ]
    both = np.concatenate([points, np.reshape(hidden, (-1, 2))])
    return both[np.argsort(both[:, 0])]


def _is_lettered(panel: Panel, point: Floats) -> bool:
    spot = Box.around(point[None])
    return any(
        text.box.gap(spot) < 1.2 * text.height
        for text in panel.texts("value_label", "other")
        if readings_of(text.text)
    )


def _hidden_ends(panel: Panel, line: Trace, markers: Floats) -> Floats:
    """An end one step beyond the markers, whose own marker is hidden by a text or was missed."""
    pitch, ends = np.median(np.diff(markers[:, 0])), line.points[[0, -1]]
    stepped = np.abs(np.abs(ends[:, 0] - markers[[0, -1], 0]) / max(pitch, 1) - 1) < 0.2
    edges = np.abs(ends - (panel.plot.left, panel.plot.bottom))
    lettered = [_is_lettered(panel, end) for end in ends]
    on_axis = edges.min(axis=1) < 6 * panel.found.pixel
    inks = (stamps(panel, np.concatenate([ends, markers]), 5 * panel.found.pixel) ** 2).sum(axis=1)
    blotted = inks[:2] > 0.5 * np.median(inks[2:])
    even = (
        len(markers) > 4
        and np.median(np.abs(np.diff(markers[:, 0]) / np.maximum(pitch, 1) - 1)) < 0.1
    )
    return np.asarray(ends[stepped & ((on_axis | even) & blotted | lettered)])


def _is_sharp(line: Trace, index: int, pixel: float) -> bool:
    """Whether the line has a corner here, where a marker must be hidden."""
    near = line.points[np.linalg.norm(line.points - line.points[index], axis=1) < 10 * pixel]
    before, after = line.points[index] - near[0], near[-1] - line.points[index]
    lengths = np.linalg.norm(before), np.linalg.norm(after)
    return bool(min(lengths) > 5 * pixel and before @ after < 0.85 * lengths[0] * lengths[1])


def _is_kink(line: Trace, index: int, marked: list[int], pixel: float) -> bool:
    """Whether the line runs straight to here from the markers on both sides. An arc does not."""
    low = max((i for i in marked if i < index), default=index)
    high = min((i for i in marked if i > index), default=index)
    if index in (low, high):
        return False
    chord, kinked = (
        np.percentile(Trace(line.points[kept], line.ink).distance_to(line.points[low:high]), 85)
        for kept in ([low, high], [low, index, high])
    )
    return bool(kinked < REDRAW * pixel and kinked < chord / 5)


def _fitted_to_ends(xs: Floats, first: float, last: float, pitch: float) -> Floats:
    """The label places that a line reaches, moved so that the outer ones meet its ends."""
    xs = xs[(xs > first - 0.45 * pitch) & (xs < last + 0.45 * pitch)]
    if len(xs) > 1 and abs(xs[0] - first) < 0.45 * pitch > abs(xs[-1] - last):
        return np.asarray(xs + (first + last - xs[0] - xs[-1]) / 2)
    return xs


def _on_corners(xs: Floats, line: Trace, pitch: float, pixel: float) -> Floats:
    """Labels are set only roughly under their points. Even steps near them are better, where the
    line runs much straighter between those."""
    if len(xs) < 4 or np.abs(np.diff(xs) / pitch - 1).max() > 0.4:
        return xs
    along = np.linspace(xs[0], xs[-1], 8 * len(xs))
    heights = np.interp(along, *line.points.T)

    def misfit(places: Floats) -> float:
        drawn = np.interp(along, places, np.interp(places, *line.points.T))
        return float(np.abs(drawn - heights).mean())

    shifts = np.linspace(-0.3, 0.3, 17) * pitch
    best = min(
        (np.linspace(xs[0] + a, xs[-1] + b, len(xs)) for a in shifts for b in shifts), key=misfit
    )
    return best if misfit(best) < min(0.6 * misfit(xs) - 0.1 * pixel, 1.2 * pixel) else xs


def _vertex(line: Trace, x: float, pixel: float) -> Floats:
    """The line's point at x, or the end, peak or trough that lies just beside."""
    reach = AT_LABEL * pixel
    for end in line.points[[0, -1]]:
        if abs(end[0] - x) <= 1.5 * reach < abs(end[1] - line.height_at(x)):
            return np.array([x, end[1]])
    near = line.points[np.abs(line.points[:, 0] - x) <= reach, 1]
    sides = np.array([line.height_at(x - 1.5 * reach), line.height_at(x + 1.5 * reach)])
    for tip in (near.min(), near.max()) if len(near) else ():
        if (sides - tip).min() > pixel or (tip - sides).min() > pixel:
            return np.array([x, tip])
    return np.array([x, line.height_at(x)])
