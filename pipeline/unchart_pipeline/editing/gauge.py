"""The value of a mark that a person put on the picture, from its box and the plot's scales."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import median

from unchart_pipeline.editing.layout import Layout, Ruler
from unchart_pipeline.editing.table import Panel
from unchart_pipeline.geometry import Box
from unchart_pipeline.kinds import BARS
from unchart_pipeline.result import Chart, Kind, Row
from unchart_pipeline.rounding import rounded, rounded_up, roundest
from unchart_pipeline.straighten import is_sideways

POINTS: tuple[Kind, ...] = ("line", "area", "scatter")
HAND_ERROR = 1.0  # pixels
AGREES = 3.0  # pixels within which a scale explains the values that are there
SAME_PLACE = 3.0  # pixels
MAX_FITTED = 40  # marks


def value_dimension(chart: Chart) -> int:
    return int(chart.kind not in BARS or chart.orientation != "horizontal")


@dataclass(frozen=True)
class Gauge:
    layout: Layout
    panel: Panel

    @property
    def dimension(self) -> int:
        return value_dimension(self.panel.chart)

    def place(self, box: Box) -> float:
        """Where a mark stands among the categories, or along the horizontal axis."""
        return self.layout.levelled(box.centre)[1 - self.dimension]

    def ruler_for(self, box: Box, fellows: Sequence[Row]) -> Ruler | None:
        """The axis that explains these rows, else the scale that they make among themselves."""
        plot = self.layout.plot_at(box.centre)
        axes = [plot.axis(self.dimension), *[plot.second_vertical] * self.dimension]
        marks = [(r.box, r.value) for r in fellows if r.box and plot.box.gap(r.box) <= SAME_PLACE]
        marks = marks[:: 1 + len(marks) // MAX_FITTED]
        rulers = [axis.ruler for axis in axes if axis.ruler]
        if not axes[0].by_hand and (fitted := self._fitted(marks)):
            rulers.append(fitted)

        def explains(ruler: Ruler) -> bool:
            misses = (abs(self._value(ruler, b) - n) / self._step(ruler, b) for b, n in marks)
            return bool(marks) and median(misses) < AGREES

        return next(filter(explains, rulers), rulers[0] if rulers else None)

    def measured(self, row: Row, box: Box, ruler: Ruler) -> Row:
        error = HAND_ERROR * self._step(ruler, box)
        value = rounded(self._value(ruler, box), error)
        placed = replace(row, box=box, value=value, uncertainty=rounded_up(error))
        return replace(placed, basis="measured", measured=None)

    def x_at(self, box: Box) -> float | None:
        ruler = self.layout.plot_at(box.centre).axis(1 - self.dimension).ruler
        at = self.place(box)
        return roundest(ruler.value(at), HAND_ERROR * ruler.step(at)) if ruler else None

    def _ends(self, box: Box) -> tuple[float, float]:
        middle = self.layout.levelled(box.centre)[self.dimension]
        half = box.size(self.dimension) / 2 if self.panel.chart.kind in BARS else 0
        return middle - half, middle + half

    def _step(self, ruler: Ruler, box: Box) -> float:
        return max(*map(ruler.step, self._ends(box)), 1e-300)

    def _value(self, ruler: Ruler, box: Box) -> float:
        chart, (low, high) = self.panel.chart, sorted(map(ruler.value, self._ends(box)))
        if not chart.stacked or chart.kind not in (*BARS, "area"):
            return max(low, high, key=abs)
        if chart.kind in BARS:
            return high - low if low + high >= 0 else low - high
        return high - max(self._floors(ruler, box), default=0)

    def _floors(self, ruler: Ruler, box: Box) -> list[float]:
        """The levels of the areas beneath a point."""
        x, y = box.centre
        edges: dict[str | None, dict[float, float]] = {}
        for row in self.panel.rows.values():
            if row.box:
                edges.setdefault(row.series, {})[row.box.centre[0]] = row.box.centre[1]
        own = {row.series for row in self.panel.rows.values() if row.box == box}
        floors = []
        for series, edge in edges.items():
            xs = sorted(edge)
            if series not in own and len(xs) > 1 and xs[0] - SAME_PLACE <= x <= xs[-1] + SAME_PLACE:
                floors.append(Ruler(tuple(xs), tuple(edge[at] for at in xs)).value(x))
        return [ruler.value(self.layout.levelled((x, floor))[1]) for floor in floors if floor > y]

    def _fitted(self, marks: Sequence[tuple[Box, float]]) -> Ruler | None:
        """For a chart that prints its values and has no axis. The median line of all pairs."""
        chart, up = self.panel.chart, -1 if self.dimension else 1
        ends = [(self._ends(box)[::up], value) for box, value in marks if value >= 0]
        if not ends or (chart.stacked and chart.kind == "area"):
            return None
        points = [(tip, value) for (_, tip), value in ends]
        if chart.kind in BARS and (chart.stacked or len(set(points)) == 1):
            base = up * min(up * foot for (foot, _), _ in ends)
            points = [(base, 0), *((base + tip - foot, value) for (foot, tip), value in ends)]
        pairs = combinations(points, 2)
        slopes = [(v - w) / (p - q) for (p, v), (q, w) in pairs if abs(p - q) > SAME_PLACE]
        if not slopes or not (slope := median(slopes)):
            return None
        offset = median(value - slope * at for at, value in points)
        return Ruler((0, 1), (offset, offset + slope))


def remeasure(
    layout: Layout, panel: Panel, names: Collection[str], ruler: Ruler | None = None
) -> set[str]:
    """Measures these rows from their boxes, and returns those that have no box or no scale."""
    gauge, failed = Gauge(layout, panel), set(names)
    if panel.chart.kind not in (*BARS, *POINTS) or is_sideways(layout.skew):
        return failed
    others = [row for name, row in panel.rows.items() if name not in names]
    rulers: dict[str | None, Ruler | None] = {}
    for name in names:
        row = panel.rows[name]
        if row.box and row.series not in rulers:
            fellows = [other for other in others if other.series == row.series] or others
            rulers[row.series] = ruler or gauge.ruler_for(row.box, fellows)
        if row.box and (own := rulers[row.series]):
            if row.x is not None and not row.label and (x := gauge.x_at(row.box)) is not None:
                row = replace(row, x=x, date=None, period=None)
            assert row.box
            panel.rows[name] = gauge.measured(row, row.box, own)
            failed.remove(name)
    return failed
