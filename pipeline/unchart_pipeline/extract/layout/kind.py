"""Settles what kind of figure this is, and which others it might be."""

from dataclasses import replace

import numpy as np

from unchart_pipeline.detect.record import Detection, sure_marks
from unchart_pipeline.extract.appearance import lab, page_colour, sampled
from unchart_pipeline.extract.axes.colour_bar import find_colour_bar
from unchart_pipeline.extract.bars.silhouette import cut_into_bins
from unchart_pipeline.extract.layout.figure import Figure
from unchart_pipeline.extract.layout.plots import kinds_in
from unchart_pipeline.extract.pies.discs import find_pies
from unchart_pipeline.geometry import Box
from unchart_pipeline.kinds import RIVALS, WITHOUT_NUMBERS
from unchart_pipeline.result import Kind

JOINED_POINTS = 0.85  # the share of markers on lines that makes a line chart
ABOUT_A_FIT = 0.35  # the same, under which a lone curve was fitted to them
OFF_LINE = 1.5  # segmenter pixels
BESIDE = 7  # the same, from a line to the fills on its sides
BARRED = 0.1  # of the picture, which bars must cover for it to be no line chart
TINT = 6  # CIELAB distance between two fills


def settle_kind(figure: Figure) -> Kind:
    """The classifier's kind, unless the marks plainly show another."""
    detection, kind = figure.detection, figure.detection.classification.kind
    if detection.kind_fixed or kind == "other":
        return kind
    if kind != "map" and any(
        find_colour_bar(figure.straight, detection, p) for p in detection.plots
    ):
        return "heatmap"
    if kind == "pie" and not figure.pies:
        return "other"
    if (
        kind == "bar"
        and detection.classification.scores.get("pareto", 0) > 0.2
        and _falls(detection)
    ):
        return "pareto"
    if kind == "area" and all(cut_into_bins(p) is not p for p in figure.panels(kind)[0]):
        return "bar"
    if kind in ("bar", "scatter") and _has_boxes(detection):
        return "box"
    if kind == "line" and _traced(detection) < 0.25 and _has_a_row_of_bars(detection):
        return "bar"
    if kind == "line" and _has_layers(figure):
        return "area"
    if kind in ("line", "scatter") and len(detection.markers) >= 4:
        joined = _joined_share(detection)
        sloping = sum(
            np.ptp(s.points, axis=0).min() > 3 * detection.pixel for s in detection.strands
        )
        if _has_a_fitted_line(detection):
            return "scatter"
        if kind == "scatter" and joined > JOINED_POINTS and sloping >= 0.3 * len(detection.strands):
            return "line"
        if (
            kind == "line"
            and joined < ABOUT_A_FIT
            and len(detection.markers) >= 15
            and _traced(detection) < 1.3
        ):
            return "scatter"
        if kind == "line" and joined < 1 - JOINED_POINTS and _traced(detection) < 0.25:
            return "scatter"
        loose = len(detection.markers) >= 12 and joined < JOINED_POINTS
        if kind == "line" and loose and _has_keys_without_lines(detection):
            return "scatter"
    return kind


def rival_kinds(figure: Figure, kind: Kind) -> list[Kind]:
    """Those that the classifier or the marks give some reason to try."""
    detection = figure.detection
    credible = list(filter(detection.classification.allows, RIVALS))
    if detection.kind_fixed or not detection.stencils:
        return []
    shown = [own for plot in detection.plots for own in kinds_in(plot, detection)]
    if "box" in shown or kind == "heatmap":
        shown.append("bar")
    if find_pies(detection, round_only=True):
        shown.append("pie")
    if detection.stencil("area").mean() > 0.03 or any(
        bar.box.width > 0.9 * plot.width and bar.box.height > 0.15 * plot.height
        for bar in detection.bars
        for plot in detection.plots
    ):
        shown.append("area")
    if kind in ("other", *WITHOUT_NUMBERS):
        shown = shown if credible else []
    covered = sum(bar.box.area for bar in detection.bars) / figure.straight[..., 0].size
    filled = _has_layers(figure) if kind == "area" else kind == "bar" and covered > BARRED
    barred = (kind, "line") if filled else (kind,)  # as lines, the fills would go unread
    return [own for own in RIVALS if own not in barred and own in (*credible, *shown)]


def _has_boxes(detection: Detection) -> bool:
    """Bars with error bars look like boxes but share a baseline, and square markers a size."""
    boxes, bars = (
        [m.box for m in marks if m.confidence > 0.8] for marks in (detection.boxes, detection.bars)
    )
    least = max(2 * sum(bar.area for bar in bars), 0.015 * sum(p.area for p in detection.plots))
    if len(boxes) < 2 or sum(box.area for box in boxes) < least:
        return False
    upright = np.std([box.width for box in boxes]) < np.std([box.height for box in boxes])
    edges = np.array([box.span(int(upright)) for box in boxes + bars])
    shared = (
        (np.abs(edges.reshape(-1, 1, 1) - edges) < 2 * detection.pixel).any(axis=2).mean(axis=1)
    )
    squares = np.mean([0.8 < box.width / box.height < 1.25 for box in boxes])
    return bool(squares < 0.6 and not (len(edges) > 5 and shared.max() > 0.55))


def _falls(detection: Detection) -> bool:
    """Whether each bar is lower than the last, under a line that only rises."""
    tops = [box.top for box in sorted(bar.box for bar in sure_marks(detection.bars))]
    rising = [s for s in detection.strands if s.points[-1][1] < s.points[0][1] + detection.pixel]
    falling = len(tops) > 2 and np.diff(tops).min() > -2 * detection.pixel
    return bool(
        falling
        and _traced(replace(detection, strands=tuple(rising))) > max(0.4, 0.9 * _traced(detection))
    )


def _has_a_row_of_bars(detection: Detection) -> bool:
    sides = np.array([bar.box for bar in sure_marks(detection.bars)]).reshape(-1, 4)
    starts = sides[:, [0, 3]]
    shared = (np.abs(starts[:, None] - starts) < 2 * detection.pixel).sum(axis=1)
    return bool(shared.max(initial=0) >= max(8, 0.6 * len(sides)))


def _has_layers(figure: Figure) -> bool:
    """Whether every line is the border between two fills, and the top one has the page above it.
    Read as lines, the layers of a stack would get their sums for values."""
    detection = figure.detection
    if len(detection.plots) != 1 or _traced(detection) < 1.7:
        return False
    points = np.concatenate([strand.points for strand in detection.strands])
    above, below = (
        lab(sampled(figure.straight, points + np.array([0, side * BESIDE * detection.pixel])))
        for side in (-1, 1)
    )
    page = page_colour(figure.straight)
    tinted, parted, covered = (
        np.linalg.norm(a - b, axis=1) > TINT
        for a, b in ((below, page), (below, above), (above, page))
    )
    return bool((tinted & parted).mean() > 0.85 and 0.4 < covered.mean() < 0.9)


def _has_keys_without_lines(detection: Detection) -> bool:
    """Markers that touch look like a line, but their keys show none."""
    keys = [swatch.box for swatch in detection.swatches]
    return len(keys) > 1 and all(key.width < 1.35 * key.height for key in keys)


def _has_a_fitted_line(detection: Detection) -> bool:
    """All strokes make one straight line, which passes between the markers, not through them."""
    if _traced(detection) < 0.25:
        return False
    points = np.concatenate([strand.points for strand in detection.strands])
    middle = points.mean(axis=0)
    across = np.linalg.svd(points - middle, full_matrices=False)[2][1] / detection.pixel
    offsets = (np.array([marker.box.centre for marker in detection.markers]) - middle) @ across
    straight = np.percentile(np.abs((points - middle) @ across), 90) < OFF_LINE
    sides = (offsets > OFF_LINE).mean(), (offsets < -OFF_LINE).mean()
    return bool(
        straight and min(sides) > 0 and sum(sides) > 0.4 and np.abs(offsets).max() < 20 * OFF_LINE
    )


def _joined_share(detection: Detection) -> float:
    """Of the markers, those that lie on a data line."""
    centres = np.array([marker.box.centre for marker in detection.markers]) / detection.pixel
    return float(sampled(detection.stencil("line", grown=1), centres).mean())


def _traced(detection: Detection) -> float:
    """The width that data lines cover, in widths of the widest plot."""
    widest = max((plot.width for plot in detection.plots), default=np.inf)
    return sum(s.points[-1][0] - s.points[0][0] for s in detection.strands) / widest


def kind_of_plot(plot: Box, figure: Figure, kind: Kind) -> Kind:
    """Among several panels, the figure's kind unless this one has only marks of another."""
    detection = figure.detection
    if plot in figure.pies:
        return "pie"
    shown = kinds_in(plot, detection)
    mixable = kind in ("bar", "line", "pie", "scatter") and not detection.kind_fixed
    return shown[0] if shown and kind not in shown and (mixable or kind == "pie") else kind
