"""What can be said of a chart that has no numbers: its curves, their ways, and where they meet."""

import re
from itertools import combinations, groupby

import numpy as np
from scipy.ndimage import median_filter

from unchart_pipeline.extract.appearance import delta_e, lab, sampled
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.guides import parted_from_guides
from unchart_pipeline.extract.lines.names import key_inks, line_names, whole_lines
from unchart_pipeline.extract.lines.traces import Trace, corners, inked_strands, trace_lines
from unchart_pipeline.extract.outcome import LEGIBLE
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.result import Course, Crossing, Curve, Shading, Sketch

STEADY = 0.08  # of the plot's size; a curve that moves less this way does not move
LEAST_UNNAMED = 0.3  # of the plot's width; a shorter stroke with no name is a guide or an arrow
MAX_CURVES = 8  # with more, the tracing is too doubtful to speak of
POINT_REACH = 2.0  # text heights from a crossing to its name
POINT_NAME = re.compile(r"([A-Z]['′]?[\d₀-₉]?)(?: ?\(.*)?|([Ee]quilibrium)")
CURVE_NAME = re.compile(r"(?!E.?$|.*p-value)[^\W\d][\w ,'′/&()-]{0,45}")  # no formula, no point
SHADINGS: dict[tuple[bool, ...], Shading] = {
    (True, False): "left", (False, True): "right", (True, False, True): "both_ends",
    (False, True, False): "middle",
}  # fmt: skip


def find_sketch(panel: Panel) -> Sketch:
    lines = whole_lines(
        trace_lines(panel, parted_from_guides(panel, inked_strands(panel))[0]),
        2 * panel.text_height,
    )
    lines = _distinct(panel, lines)
    if not 0 < len(lines) <= MAX_CURVES:
        return Sketch()
    found, _ = line_names(panel, lines, key_inks(panel))
    names = {
        i: name
        for i, name in found.items()
        if CURVE_NAME.fullmatch(name) and (len(lines) > 1 or len(name) > 1)
    }
    longest = max(line.length for line in lines)
    kept = [
        i
        for i, line in enumerate(lines)
        if line.length
        > (0.4 if i in names else 1) * max(LEAST_UNNAMED * panel.plot.width, 0.5 * longest)
    ]
    crossings = [
        Crossing(first=a, second=b, label=_point_name(panel, at, set(names.values())))
        for a, b in combinations(range(len(kept)), 2)
        for at in _meetings(lines[kept[a]], lines[kept[b]], panel.text_height)[:1]
    ]
    curves = (Curve(name=names.get(i), course=_course(lines[i], panel.plot)) for i in kept)
    shaded = _shading(panel, lines[kept[0]]) if len(kept) == 1 else None
    return Sketch(curves=tuple(curves), crossings=tuple(crossings), shaded=shaded)


def _shading(panel: Panel, line: Trace) -> Shading | None:
    """Judged where there is room under the curve. A shaded tail reaches the end of that stretch."""
    floor = max(panel.plot.bottom, line.points[:, 1].max())
    xs = np.linspace(line.points[0, 0], line.points[-1, 0], 84)[2:-2]  # clear of the axis
    ys = np.interp(xs, *line.points.T)
    roomy = floor - ys > 0.07 * np.ptp(ys) + 5 * panel.found.pixel
    under = ys[roomy, None] + (floor - ys[roomy, None]) * np.array([0.35, 0.5, 0.65])
    points = np.stack([np.broadcast_to(xs[roomy, None], under.shape), under], axis=-1)
    if roomy.sum() < 20:
        return None
    paper = lab(sampled(panel.picture, np.array([[xs[0], ys.min()], [xs[-1], ys.min()]])))
    apart = delta_e(lab(sampled(panel.picture, points))[:, :, None] - paper)
    filled = median_filter((apart.min(axis=2) > 10).all(axis=1).astype(int), 3, mode="mirror")
    runs = [bool(state) for state, _ in groupby(filled)]
    return SHADINGS.get(tuple(runs))


def _distinct(panel: Panel, lines: list[Trace]) -> list[Trace]:
    """The lines, less those that mostly run along a longer one, such as the edge of a shading."""
    kept: list[Trace] = []
    for line in sorted(lines, key=lambda line: -line.length):
        gaps = [other.distance_to(line.points[::4]) for other in kept]
        if not gaps or (np.min(gaps, axis=0) < 4 * panel.found.pixel).mean() < 0.4:
            kept.append(line)
    return kept


def _hill(xs: Floats, heights: Floats) -> Course:
    """A peak that falls all the way on both sides is a bell, or a skewed one."""
    level = (heights - heights.min()) / np.ptp(heights)
    half, peak = xs[level > 0.15][[0, -1]], xs[level > 0.9].mean()
    tails = np.array([half[0] - xs[0], xs[-1] - half[1]]) / np.ptp(xs)
    if max(level[0], level[-1]) > 0.15 or tails.max() < 0.08:
        return "peak"
    lean = (peak - half[0]) / (half[1] - half[0])
    return "bell" if 0.42 < lean < 0.58 else "right_tail" if lean < 0.5 else "left_tail"


def _course(line: Trace, plot: Box) -> Course:
    heights = -line.points[:, 1] / plot.height
    across, rise = np.ptp(line.points[:, 0]) / plot.width, np.ptp(heights)
    if across < STEADY * rise:
        return "upright"
    if rise < STEADY * across / 2:
        return "level"
    ways: list[bool] = []  # of each stretch, whether it rises
    extreme, least = heights[0], max(STEADY * rise, STEADY / 3)
    for height in heights:
        if ways and (height > extreme) == ways[-1]:
            extreme = height
        elif abs(height - extreme) > least:
            ways.append(bool(height > extreme))
            extreme = height
    if len(ways) > 2:
        return "wavy"
    if len(ways) == 2:
        return _hill(line.points[:, 0], heights) if ways[0] else "trough"
    return "rising" if heights[-1] > heights[0] else "falling"


def _meetings(first: Trace, second: Trace, margin: float) -> list[Floats]:
    """Where two lines cross, further than `margin` from the ends of both."""
    a, b = (line.points[corners(line.points, 0.1 * margin)] for line in (first, second))
    along, other = np.diff(a, axis=0)[:, None], np.diff(b, axis=0)[None]
    apart = b[None, :-1] - a[:-1, None]

    def cross(u: Floats, v: Floats) -> Floats:
        return np.asarray(u[..., 0] * v[..., 1] - u[..., 1] * v[..., 0])

    turn = np.where(cross(along, other) == 0, np.nan, cross(along, other))
    s, t = cross(apart, other) / turn, cross(apart, along) / turn
    points = (a[:-1, None] + s[..., None] * along)[(s >= 0) & (s <= 1) & (t >= 0) & (t <= 1)]
    ends = np.concatenate([a[[0, -1]], b[[0, -1]]])
    return [point for point in points if np.linalg.norm(ends - point, axis=1).min() > margin]


def _point_name(panel: Panel, point: Floats, taken: set[str]) -> str | None:
    spot = Box.around(point[None])
    near = [
        (text.box.gap(spot), name[1] or name[2])
        for text in panel.found.texts
        if text.text not in taken
        and text.confidence >= LEGIBLE
        and text.box.gap(spot) < POINT_REACH * text.height
        and (name := POINT_NAME.fullmatch(text.text))
    ]
    return min(near)[1] if near else None
