"""Names the bins of a histogram by their edges."""

from collections.abc import Sequence

import numpy as np

from unchart_pipeline.doubts import Code, Doubt, doubt_of
from unchart_pipeline.extract.axes.axis import Axis, pointing_at
from unchart_pipeline.extract.axes.categories import Category, on_scale
from unchart_pipeline.geometry import Floats, Point
from unchart_pipeline.rounding import roundest, shown

FINELY = 0.015  # of a bin, to which edges are given where round numbers would make even bins uneven
ON_EDGE = 0.22  # of a bin's width, within which a label marks the bin's edge or middle


def bin_labels(axis: Axis, spans: Sequence[Point]) -> tuple[list[Category], list[Doubt]] | None:
    """`LOW-HIGH` for each bar of a histogram whose axis is numbered at the bins' edges."""
    scale, edges = axis.scale, np.array(spans)
    if not scale or axis.dated:
        return None
    edges += 0.5 * axis.crisp  # a screen's thin line lies in the pixel after its coordinate
    width = float(np.median(np.ptp(edges, axis=1)))
    places = np.array(
        [
            scale.position(v) if v is not None and on_scale(axis, i) else np.nan
            for i, v in enumerate(axis.values)
        ]
    )
    among = np.array(axis.positions)[
        np.abs(places - (edges.min() + edges.max()) / 2) < np.ptp(edges) / 2 + width / 4
    ]
    bins = float(np.median(np.diff(axis.positions))) / width
    apart = np.abs(among[:, None] - edges.mean(axis=1)).min(axis=1) / width
    central = np.abs(apart - apart.round()) < ON_EDGE  # of a bin, or of an empty place
    if all(label.angle % 90 for label in axis.labels):  # most programs hang them by their ends
        ends = np.array([pointing_at(label, axis.dimension) for label in axis.labels])
        ends = ends[(ends > edges.min()) & (ends < edges.max())]
        hung = np.abs(ends[:, None] - edges.mean(axis=1)).min(axis=1) < 1.4 * ON_EDGE * width
        central = max(central, hung, key=np.sum)
    if not len(among) or (central.mean() > 0.7 and _are_named(axis, width, bins)):
        return None
    edges = _evened(edges)
    offsets = [
        place - edges.flat[np.abs(edges - place).argmin()] for place in places[np.isfinite(places)]
    ]
    near = [offset for offset in offsets if abs(offset) < width / 2]
    if len(near) > 2 and np.abs(near).max() < ON_EDGE * width / 2:  # the edges are round numbers
        edges = edges + np.median(near)
    known = [(p, v) for p, v in zip(places, axis.values, strict=True) if v is not None]

    uneven = np.abs(np.ptp(edges, axis=1) / width - 1).max() / ON_EDGE
    one_each = abs(bins - 1) < 0.15 and uneven < 2  # a label for every edge
    reach = 0.5 if one_each else ON_EDGE / 2

    def number(edge: float, finely: bool) -> float:
        labelled = [value for place, value in known if abs(place - edge) < reach * width]
        size = abs(scale.value(edge + width) - scale.value(edge))
        slack = FINELY * size if finely else max(0.04 * size, scale.uncertainty(edge, 1))
        return (
            labelled[0]
            if labelled and (not finely or abs(labelled[0] - scale.value(edge)) < 3 * slack)
            else roundest(scale.value(edge), slack)
        )

    meet = np.flatnonzero(edges[1:, 0] - edges[:-1, 1] < ON_EDGE * width)
    edges[meet, 1] = edges[meet + 1, 0] = (edges[meet, 1] + edges[meet + 1, 0]) / 2
    numbers = np.array([[number(edge, finely=False) for edge in pair] for pair in edges])
    sizes = np.abs(np.diff(numbers))
    if not one_each and (scale.logarithmic or 1e-6 < np.ptp(sizes) / max(sizes.max(), 1e-99) < 0.5):
        numbers = np.array([[number(edge, finely=True) for edge in pair] for pair in edges])
    if not scale.logarithmic:
        values = np.vectorize(scale.value)(edges)
        numbers = _on_round_steps(values, scale.uncertainty(edges[0, 0], 1), numbers)
    names = [tuple(map(shown, pair.tolist()))[:: 1 if scale.rises else -1] for pair in numbers]
    doubts = list(axis.doubts)
    if uneven > 1:
        doubts.append(Doubt(Code.UNEVEN_BINS, size=uneven))
    doubts += doubt_of(Code.NARROW_BIN, ((a, None) for a, b in names if a == b))
    return [Category(f"{low}-{high}") for low, high in names], doubts


def _on_round_steps(values: Floats, slack: float, otherwise: Floats) -> Floats:
    """Most bins are of a round width, and have their edges or their middles at its multiples."""
    usual = float(np.median(np.abs(np.diff(values))))
    half = roundest(usual, min(0.04 * usual, slack)) / 2
    steps = np.round(values / half)
    is_round = f"{2 * half:.1e}"[:3].endswith((".0", "2.5")) and half > 0
    fits = is_round and np.abs(values - steps * half).max() < min(2 * slack, 0.3 * half)
    return (
        (steps * half).round(12) + 0.0
        if fits and (np.abs(np.diff(steps)) == 2).all()
        else otherwise
    )


def _are_named(axis: Axis, width: float, bins: float) -> bool:
    """Whether bins that are centred on the labels, with one label to so many, stand for one value
    each: a label of their own, a whole number or a year."""
    assert axis.scale
    size = abs(axis.scale.value(axis.positions[0] + width) - axis.scale.value(axis.positions[0]))
    years = all(1500 < value < 2200 for value in axis.values if value is not None)
    return abs(bins - round(bins)) < 0.2 and (bins < 1.5 or abs(size - 1) < 0.08 or years)


def _evened(edges: Floats) -> Floats:
    """Bins whose middles are in even steps are equally wide, whatever hides a part of one."""
    middles = edges.mean(axis=1)
    steps = np.diff(middles)
    counts = np.cumsum([0, *np.round(steps / np.median(steps))])
    if len(edges) < 6 or not np.diff(counts).all():
        return edges
    width, first = np.polyfit(counts, middles, 1)
    usual = np.abs(np.ptp(edges, axis=1) / width - 1)
    if (
        np.abs(first + width * counts - middles).max() > ON_EDGE * width
        or np.median(usual) > 0.15
        or usual.max() > 0.5
    ):
        return edges
    return np.asarray(first + width * (counts[:, None] + np.array([-0.5, 0.5])))
