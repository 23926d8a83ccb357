"""Matplotlib, in its style sheets. An artist's `gid` says what it is."""

import io
from collections.abc import Iterable
from contextlib import nullcontext
from typing import Any

import matplotlib
import matplotlib.style
import numpy as np
from matplotlib.figure import Figure

from training.generator.dice import Dice
from training.generator.programs.page import SVG, Element, mark, parse
from training.generator.programs.program import Program
from training.generator.programs.spec import Panel, Series, Spec, day

STYLES = sorted(name for name in matplotlib.style.available if not name.startswith("_"))
SETTINGS: Any = {
    "svg.fonttype": "none", "path.simplify": False, "lines.solid_capstyle": "butt",
    "xtick.minor.visible": False, "ytick.minor.visible": False,
}  # fmt: skip
HATCHES = ("//", "\\\\", "xx", "..", "--", "++", "oo")
MARKERS = {"line": "point", "x_tick": "ticks", "y_tick": "ticks", "minor": ""}
"""What the markers within an artist are."""
OUTSIDE = {
    "right": "outside right center",
    "top": "outside upper right",
    "bottom": "outside lower center",
}


def _name(artists: Iterable[Any], part: str, series: int = 0) -> None:
    for artist in artists:
        artist.set_gid(f"@@{part} {series}")


class Painter:
    def __init__(self, dice: Dice, spec: Spec) -> None:
        self.spec = spec
        self.width, self.hatched = dice.one_of(0.8, 0.8, 0.5, 0.7), dice.chance(0.12)
        self.edge = dice.one_of({}, {}, {}, {"edgecolor": "black"})
        self.markers = dice.one_of("ooooooo", "ooooooo", "os^Dvx+", ".......", "x+*os<>")
        self.dashes = dice.one_of(["-"] * 7, ["-"] * 7, ["-", "--", "-.", ":"] * 2)
        self.dot, self.alpha = dice.one_of(6, 6, 4, 3), dice.one_of(1, 1, 0.6)
        self.start, self.pull = dice.one_of(0, 90, 140), dice.one_of(0, 0, 0, 0.1)
        self.downwards, self.grid = dice.chance(0.5), dice.chance(0.3)
        self.spines = dice.chance(0.75)

    def xs(self, series: Series) -> Any:
        if self.spec.axis == "dates":
            return [day(x) for x in series.xs]
        return np.array(series.xs or range(len(series.values)))

    def beside(self, i: int, series: Series) -> tuple[Any, float]:
        """The centres and the width of a series' bars or boxes."""
        spec = self.spec
        if spec.histogram:
            return series.xs, series.xs[1] - series.xs[0]
        count = 1 if spec.stacked else sum(other.mark != "line" for other in spec.series)
        return self.xs(series) + (
            i % count - (count - 1) / 2
        ) * self.width / count, self.width / count

    def bar(self, axes: Any, panel: Panel, i: int) -> Any:
        spec, series = self.spec, panel.series[i]
        values, (places, width) = np.array(series.values), self.beside(i, series)
        below = [np.where(values * other.values > 0, other.values, 0) for other in panel.series[:i]]
        bars = (axes.barh if spec.lying else axes.bar)(
            places, values, width, sum(below) if spec.stacked else 0, capsize=3,
            color=[f"C{j}" for j in range(len(values))] if spec.varied else f"C{i}",
            hatch=HATCHES[i] * self.hatched, **self.edge,
            **({"xerr" if spec.lying else "yerr": series.errors} if series.errors else {}),
        )  # fmt: skip
        _name(bars, "bar", i)
        if spec.printed:
            place = "center" if spec.stacked else "edge"
            labels = axes.bar_label(
                bars,
                list(map(spec.shown, values)),
                label_type=place,
                padding=2 * (not spec.stacked),
                fontsize=9,
            )
            _name(labels, "value_label", i)
            axes.margins(**{"x" if spec.lying else "y": 0.15})
        return list(bars) if spec.varied else [bars]

    def line(self, axes: Any, panel: Panel, i: int) -> Any:
        spec, series = self.spec, panel.series[i]
        if series.second:
            axes = axes.twinx()
            axes.set_ylabel(spec.second_title)
            axes.grid(False)
            axes.xaxis.set_visible(False)
        dotted = spec.markers or series.mark == "point"
        xs = self.xs(series)
        drawn = axes.plot(
            xs,
            series.values,
            color=f"C{i}",
            marker=self.markers[i] * dotted,
            markersize=self.dot,
            linestyle=self.dashes[i] * (series.mark == "line"),
            alpha=self.alpha if series.mark == "point" else 1,
            markeredgewidth=1,
        )
        _name(drawn, "line", i)
        if spec.trend:
            ends = [xs.min(), xs.max()]
            _name(
                axes.plot(ends, np.polyval(np.polyfit(xs, series.values, 1), ends), f"C{i}--"),
                "decoration",
            )
        for point in zip(xs, series.values, strict=True) if spec.printed else ():
            label = axes.annotate(
                spec.shown(point[1]),
                point,
                (0, 6),
                textcoords="offset points",
                ha="center",
                fontsize=9,
            )
            _name([label], "value_label", i)
        if spec.legend == "direct":
            end = xs[-1], series.values[-1]
            label = axes.annotate(
                series.name, end, (6, -3), textcoords="offset points", color=f"C{i}"
            )
            _name([label], "series_label", i)
        return drawn

    point = line

    def area(self, axes: Any, panel: Panel, i: int) -> Any:
        floor = np.sum([other.values for other in panel.series[:i]], axis=0)
        series = panel.series[i]
        area = axes.fill_between(
            self.xs(series), floor, floor + series.values, facecolor=f"C{i}", alpha=self.alpha
        )
        area.sticky_edges.y.append(0)
        _name([area], "area", i)
        return [area]

    def box(self, axes: Any, panel: Panel, i: int) -> Any:
        spec, series = self.spec, panel.series[i]
        names = ("whislo", "q1", "med", "q3", "whishi")
        numbers = [
            dict(zip(names, box, strict=False)) | {"fliers": box[5:]} for box in series.boxes
        ]
        (places, width), filled = self.beside(i, series), spec.keyed or spec.varied or self.grid
        bodies = axes.bxp(
            numbers, places, width * 0.8, patch_artist=filled, manage_ticks=False,
            orientation="horizontal" if spec.lying else "vertical",
            medianprops={"color": "black"} if filled else None,
        )["boxes"]  # fmt: skip
        for j, body in enumerate(bodies if filled else ()):
            body.set_facecolor(f"C{j if spec.varied else i}")
        _name(bodies, "box", i)
        return bodies if spec.varied else bodies[:1]

    def slice(self, axes: Any, panel: Panel, _: int) -> Any:
        spec, values = self.spec, panel.series[0].values
        labels = iter(map(spec.shown, values))
        wedges, names, numbers = axes.pie(
            values,
            labels=spec.categories if spec.legend == "direct" else None,
            startangle=self.start,
            autopct=lambda _: next(labels) * spec.printed,
            pctdistance=max(0.6, (1 + spec.hole) / 2),
            explode=[self.pull, *[0] * (len(values) - 1)],
            wedgeprops={"width": 1 - spec.hole} if spec.hole else None,
        )
        for i, wedge in enumerate(wedges):
            _name([wedge], "slice", i)
        _name(names, "slice_label")
        _name(numbers, "value_label")
        return wedges

    def tick_label(self, value: float, _: int) -> str:
        number = abs(value) if self.spec.unsigned else round(value, 9) + 0
        return f"{self.spec.prefix}{number:,.9g}{self.spec.suffix}"

    def frame(self, axes: Any) -> None:
        spec = self.spec
        along, value = (axes.yaxis, axes.xaxis) if spec.lying else (axes.xaxis, axes.yaxis)
        if spec.categories:
            step = (
                -(-len(spec.categories) * spec.columns // 6)
                if spec.axis == "periods" and spec.turn and self.downwards
                else 1
            )
            slant = {
                "rotation": spec.turn,
                "ha": "right",
                "rotation_mode": "anchor",
                "va": "center" if spec.turn == 90 else "top",
            }
            along.set_ticks(
                range(0, len(spec.categories), step),
                spec.categories[::step],
                **(slant if spec.turn and step == 1 else {}),
            )
        elif spec.axis == "dates":
            axes.tick_params(
                "x", labelrotation=45 if spec.columns == 1 else 90, labelrotation_mode="xtick"
            )
        if spec.log:
            axes.set_yscale("log")
        elif spec.prefix or spec.suffix or spec.unsigned:
            value.set_major_formatter(self.tick_label)
        if spec.lying and self.downwards:
            along.set_inverted(True)
        if self.grid:
            value.grid(True)
            axes.set_axisbelow(True)
        axes.spines[["top", "right"]].set_visible(self.spines)
        axes.set(xlabel=spec.titles[0], ylabel=spec.titles[1])
        _name([axes.patch], "plot")


def _figure(dice: Dice, spec: Spec) -> Any:
    figure: Any = Figure((spec.width / 72, spec.height / 72), layout="constrained")
    shared, lone = dice.chance(0.5), len(spec.panels) == 1
    grid = figure.subplots(
        -(-len(spec.panels) // spec.columns), spec.columns, squeeze=False, sharey=shared
    )
    painter = Painter(dice, spec)
    for axes, panel in zip(grid.flat, spec.panels, strict=True):
        keys = [
            key
            for i, s in enumerate(panel.series)
            for key in getattr(painter, s.mark)(axes, panel, i)
        ]
        _name([axes.set_title(panel.name or spec.title)], "title")
        if spec.kind != "pie":
            painter.frame(axes)
        if shared and not lone:
            axes.label_outer()
    if not lone:
        _name([figure.suptitle(spec.title)], "title")
    if spec.keyed:
        within = spec.legend == "inside" or (lone and spec.kind != "pie" and dice.chance(0.5))
        if within and spec.kind == "bar":
            figure.axes[-1].margins(**{"x" if spec.lying else "y": 0.35})
        place = (
            {"loc": "best"}
            if within
            else {"loc": OUTSIDE[spec.legend], "ncols": 1 if spec.legend == "right" else 4}
        )
        legend = (figure.axes[-1] if within else figure).legend(
            keys, spec.names, title=spec.legend_title, **place
        )
        _name(legend.texts, "legend_entry")
        _name([legend.get_title()], "other")
        _name([legend], "key")
        _name([legend.legendPatch], "frame")
    for axes in figure.axes:
        for axis, role in ((axes.xaxis, "x_tick"), (axes.yaxis, "y_tick")):
            _name([axis], role)
            _name([axis.label], "axis_title")
            _name([axis.offsetText], "other")
            _name([tick.tick1line for tick in axis.get_minor_ticks()], "minor")
    return figure


def _marked(root: Element) -> Element:
    for group in root.xpath("//*[starts-with(@id, '@@')]"):
        part, series = group.get("id")[2:].split()
        if not group.xpath("ancestor::*[starts-with(@id, '@@key')]") or part in (
            "legend_entry",
            "other",
            "frame",
        ):
            mark(group, part, int(series))
            for marker in group.iter(f"{SVG}use") if part in MARKERS else ():
                mark(marker, MARKERS[part], int(series))
    return root


def _draw(dice: Dice, spec: Spec) -> Element:
    style, svg = dice.choice(STYLES) if dice.chance(0.55) else "default", io.StringIO()
    sizes: Any = {"font.family": spec.font, "font.size": 10}
    with matplotlib.style.context(["default", style]), matplotlib.rc_context(SETTINGS | sizes):
        _figure(dice, spec).savefig(svg, format="svg")
    return _marked(parse(svg.getvalue()))


PROGRAM = Program(
    lambda: nullcontext(_draw),
    frozenset({"boxes", "facets", "second axis", "direct", "errors", "notes", "donut"}),
    "DejaVu Sans",
)
