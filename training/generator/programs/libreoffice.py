"""Excel's charts, as LibreOffice lays them out.

Its SVG names nothing, so each part is drawn in a probe colour, and gets its real one afterwards.
"""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import xlsxwriter
from matplotlib.colors import to_hex, to_rgb

from training.generator.dice import Dice
from training.generator.look import WHITE, mix
from training.generator.programs.excel import Theme, random_theme
from training.generator.programs.page import SVG, Element, mark, parse
from training.generator.programs.process import SCRIPTS, running
from training.generator.programs.program import Draw, Program
from training.generator.programs.spec import Series, Spec

EXCEL_EPOCH = 25569  # 1970 as one of Excel's days
SCALE = 1.15  # Excel's 10 points against a spec's 11 units
HATCHES = ("M0,0L8,8", "", "M0,8L8,0", "M0,4H8", "M0,0L8,8M0,8L8,0", "M4,0V8", "M3,4H5")
Options = dict[str, Any]


@dataclass
class Probes:
    """Hands out probe colours, and remembers the real colour and the part of each."""

    font: str
    meanings: dict[str, tuple[str, str, int]] = field(default_factory=dict)

    def colour(self, real: str, part: str = "", series: int = 0) -> Options:
        number = len(self.meanings)
        self.meanings[f"rgb(1,2,{number})"] = real, part, series
        return {"color": f"#0102{number:02x}"}

    def text(
        self, real: str, role: str, size: float, bold: bool = False, series: int = 0
    ) -> Options:
        return self.colour(real, role, series) | {"name": self.font, "size": size, "bold": bold}


@dataclass(frozen=True)
class Workbook:
    dice: Dice
    spec: Spec
    theme: Theme
    probes: Probes

    def write(self, path: Path) -> None:
        spec = self.spec
        with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
            sheet, charts = book.add_worksheet("S"), {}
            for i, series in enumerate(spec.series):
                if series.mark not in charts:
                    charts[series.mark] = book.add_chart(self._type(series))
                charts[series.mark].add_series(self._cells(book, sheet, i) | self._look(i, series))
            chart, *others = charts.values()
            for other in others:
                if spec.series[-1].second:
                    other.set_y2_axis(
                        self._axis("y_tick", spec.second_title, self.theme.value_axis)
                    )
                chart.combine(other)
            self._furnish(chart)
            sheet.insert_chart(0, 0, chart)

    @property
    def _scattered(self) -> bool:
        return self.spec.axis == "numbers" and self.spec.kind in ("line", "scatter")

    def _type(self, series: Series) -> Options:
        spec = self.spec
        if self._scattered:
            return {"type": "scatter"} | (
                {"subtype": "straight_with_markers"} if spec.kind == "line" else {}
            )
        name = {
            "bar": "bar" if spec.lying else "column",
            "slice": "doughnut" if spec.hole else "pie",
        }.get(series.mark, series.mark)
        return {"type": name} | ({"subtype": "stacked"} if spec.stacked and name != "line" else {})

    def _cells(self, book: Any, sheet: Any, i: int) -> Options:
        spec, series, column = self.spec, self.spec.series[i], 3 * i + 1
        last, labels, form = len(series.values) - 1, spec.categories or series.xs, None
        if spec.axis == "dates":
            labels, form = (
                tuple(x + EXCEL_EPOCH for x in series.xs),
                book.add_format({"num_format": 14}),
            )
        sheet.write_column(0, column, labels, form)
        sheet.write_column(0, column + 1, series.values)
        for j, group in enumerate(spec.groups):
            sheet.write_string(j * (last + 1) // len(spec.groups), column - 1, group)
        return {
            "name": series.name,
            "categories": ["S", 0, column - bool(spec.groups), last, column],
            "values": ["S", 0, column + 1, last, column + 1],
            "y2_axis": series.second,
        }

    def _look(self, i: int, series: Series) -> Options:
        spec, theme, probes, dice = self.spec, self.theme, self.probes, self.dice
        look: Options = {"data_labels": self._labels(i, series)}
        if series.mark in ("line", "point"):
            colour = probes.colour(theme.colours[i], series.mark, i)
            dashes = (
                dice.one_of("dash", "square_dot", "long_dash", "dash_dot")
                if i and dice.chance(0.15)
                else "solid"
            )
            line = colour | {"width": theme.line_width, "dash_type": dashes}
            marker = {
                "type": theme.markers[i % len(theme.markers)],
                "size": theme.marker_size,
                "fill": colour,
                "border": colour,
            }
            look |= {
                "line": line if series.mark == "line" else {"none": True},
                "marker": marker if spec.markers or series.mark == "point" else {"type": "none"},
                "smooth": len(series.values) < 25 and not spec.printed and theme.smooth,
            }
            if spec.trend:
                look["trendline"] = {
                    "type": "linear",
                    "line": probes.colour(theme.colours[i], "decoration")
                    | {"width": 1.25, "dash_type": dice.one_of("solid", "round_dot")},
                }
            return look
        edge = theme.paper if spec.kind == "pie" and theme.ticks == "none" else theme.edge
        look |= {
            "fill": probes.colour(self._fill(i), series.mark, i),
            "border": probes.colour(edge) | {"width": 0.75},
            "gap": dice.one_of(0, 0, 8) if spec.histogram else theme.gap,
            "overlap": 100 if spec.stacked else theme.overlap,
        }
        if spec.kind == "pie" or spec.varied:
            look["points"] = [
                {
                    "fill": probes.colour(self._fill(j), series.mark, j * (spec.kind == "pie")),
                    "border": look["border"],
                }
                for j in range(len(series.values))
            ]
        return look

    def _fill(self, i: int) -> str:
        return self.theme.colours[i] if self.theme.texture == "flat" else f"url(#fill{i})"

    def _format(self) -> str:
        spec = self.spec
        digits = ("#,##0" if self.theme.thousands else "0") + ("." + "0" * spec.decimals).rstrip(
            "."
        )
        shown = f'"{spec.prefix}"{digits}"{spec.suffix}"'.replace('""', "")
        return f"{shown};{shown}" if spec.unsigned else shown

    def _labels(self, i: int, series: Series) -> Options | None:
        spec, theme = self.spec, self.theme
        named = spec.kind == "pie" and spec.legend == "direct"
        if not (spec.printed or named):
            return None
        place = {
            "bar": "center"
            if spec.stacked
            else "inside_end"
            if theme.values_inside
            else "outside_end",
            "line": ("above", "below")[i % 2] if not theme.values_inside else "right",
            "slice": None
            if spec.hole
            else self.dice.one_of(
                "outside_end", "best_fit", "outside_end" if named else "inside_end"
            ),
        }[series.mark]
        dark = sum(to_rgb(theme.colours[i])) < 1.4 and theme.texture != "hatched"
        ink = (
            "#ffffff"
            if dark and place in ("center", "inside_end") and spec.kind != "pie"
            else theme.ink
        )
        if spec.kind == "pie" and place != "outside_end" and theme.paper == "#ffffff":
            ink = "#ffffff" if spec.hole and theme.edge == "none" and not named else "#000000"
        role = "slice_label" if named else "value_label"
        return {
            "value": spec.printed,
            "category": named,
            "position": place,
            "separator": self.dice.one_of("\n", "\n", ",", ";") if named else None,
            "leader_lines": spec.kind == "pie",
            "num_format": self._format(),
            "font": self.probes.text(ink, role, theme.size, theme.bold_values, i),
        }

    def _axis(self, role: str, title: str, colour: str, grid: bool = False) -> Options:
        theme, probes = self.theme, self.probes
        return {
            "name": title or None,
            "name_font": probes.text(theme.ink, "axis_title", max(theme.size, 10), theme.bold),
            "num_font": probes.text(theme.ink, role, theme.size),
            "line": probes.colour(colour, "ticks"),
            "major_tick_mark": theme.ticks,
            "major_gridlines": {"visible": grid, "line": probes.colour(theme.grid)},
        }

    def _axes(self, chart: Any) -> None:
        spec, theme, dice = self.spec, self.theme, self.dice
        roles = ("y_tick", "x_tick") if spec.lying else ("x_tick", "y_tick")
        along = self._axis(
            roles[0], spec.along_title, theme.axis, self._scattered and theme.ticks == "none"
        )
        value = self._axis(roles[1], spec.value_title, theme.value_axis, grid=True)
        along["label_position"] = "low" if spec.kind == "bar" or dice.chance(0.7) else "next_to"
        if spec.turn and not spec.groups and (spec.axis == "names" or dice.chance(0.5)):
            along["num_font"]["rotation"] = -spec.turn
        if spec.axis == "dates":
            months = spec.series[0].xs[1] - spec.series[0].xs[0] > 20
            forms = (
                ("mmm-yy", "mmm-yy", "mm/yyyy", "mmm yyyy")
                if months
                else ("dd/mm/yyyy", "m/d/yyyy", "yyyy-mm-dd", "d-mmm-yy")
            )
            along |= {"date_axis": True, "num_format": dice.choice(forms)}
            along["num_font"]["rotation"] = dice.one_of(-45, -45, -90, 0)
        if spec.kind == "area":
            along["position_axis"] = "on_tick"
        if spec.lying and dice.chance(0.5):
            along["reverse"], value["label_position"] = True, dice.one_of("high", "high", "next_to")
        if spec.log:
            value["log_base"] = 10
        elif spec.prefix or spec.suffix or spec.unsigned or dice.chance(0.4):
            value["num_format"] = self._format()
        if spec.printed and dice.chance(0.3):
            value |= {"visible": False, "major_gridlines": {"visible": False}}
        # XlsxWriter calls the horizontal axis x in a lying chart too.
        chart.set_x_axis(value if spec.lying else along)
        chart.set_y_axis(along if spec.lying else value)

    def _furnish(self, chart: Any) -> None:
        spec, theme, probes = self.spec, self.theme, self.probes
        font = probes.text(theme.ink, "title", theme.title_size, theme.bold)
        chart.set_title({"name": spec.title, "name_font": font} if spec.title else {"none": True})
        chart.set_size({"width": spec.width * SCALE, "height": spec.height * SCALE})
        chart.set_chartarea(
            {"fill": probes.colour(theme.paper), "border": probes.colour(theme.frame)}
        )
        legend = {
            "position": "overlay_right" if spec.legend == "inside" else spec.legend,
            "font": probes.text(theme.ink, "legend_entry", theme.size),
            "border": probes.colour(theme.legend_edge),
            "delete_series": [len(spec.series) + i for i in range(len(spec.series) * spec.trend)],
        }
        chart.set_legend(legend if spec.keyed else {"none": True})
        if spec.kind == "pie":
            side = self.dice.uniform(0.5, 0.68)
            across = side * spec.height / spec.width
            left = 0.14 if spec.legend in ("right", "inside") else (1 - across) / 2
            layout = {"x": left, "y": 0.55 - side / 2, "width": across, "height": side}
            chart.set_plotarea({"layout": layout} if spec.printed else {})
        else:
            chart.set_plotarea(
                {
                    "fill": probes.colour(theme.plot, "plot"),
                    "border": probes.colour(theme.plot_edge),
                }
            )
            self._axes(chart)


def _dragged(dice: Dice, spec: Spec) -> dict[int, tuple[float, float]]:
    """How far an author pulls some of a pie's labels outwards, which gives them leader lines."""
    if spec.kind != "pie" or spec.hole or not spec.printed or dice.chance(0.4):
        return {}
    values, shifts = spec.series[0].values, {}
    for i, value in enumerate(values):
        turn = 2 * math.pi * (sum(values[:i]) + value / 2) / sum(values) + dice.gauss(0, 0.5)
        if value < 0.12 * sum(values) or dice.chance(0.5):
            shifts[i] = math.sin(turn) * dice.uniform(0.07, 0.18), -math.cos(turn) * 0.06
    return shifts


def _decoded(root: Element, probes: Probes) -> Element:
    """Gives each element its real colour and its part. Keys are drawn after the axes' texts."""
    lettered, sliced = False, set()
    for element in root.iter(f"{SVG}path", f"{SVG}tspan"):
        lettered |= element.tag == f"{SVG}tspan"
        for paint in ("fill", "stroke"):
            if meaning := probes.meanings.get(element.get(paint)):
                real, part, series = meaning
                element.set(paint, real)
                if part in ("line", "point") and element.get("stroke-width") is None:
                    part = "point" if paint == "fill" else ""
                if part in ("bar", "line", "area", "point", "slice", "decoration") and (
                    lettered or series in sliced
                ):
                    part = "key"
                if part.endswith("_label") and element.tag == f"{SVG}path":
                    part = "leader"  # drawn in its label's colour
                if part == "slice":
                    sliced.add(series)
                if part:
                    mark(element, part, series)
    return root


def _textures(dice: Dice, theme: Theme) -> Element:
    fills, pitch = [], dice.uniform(14, 28)
    for i, colour in enumerate(theme.colours):
        if theme.texture == "hatched":
            ground = "#ffffff" if i < len(HATCHES) and HATCHES[i] else colour
            fills.append(
                f'<pattern id="fill{i}" width="8" height="8" patternUnits="userSpaceOnUse" '
                f'patternTransform="scale({pitch})"><rect width="8" height="8" fill="{ground}"/>'
                f'<path d="{HATCHES[i % len(HATCHES)]}" stroke="#000" stroke-width="1.4"/>'
                "</pattern>"
            )
        else:
            light = to_hex(mix(to_rgb(colour), WHITE, 0.45))
            fills.append(
                f'<linearGradient id="fill{i}" x2="0" y2="1"><stop stop-color="{light}"/>'
                f'<stop offset="1" stop-color="{colour}"/></linearGradient>'
            )
    return parse(f'<defs xmlns="{SVG[1:-1]}">{"".join(fills)}</defs>')


@contextmanager
def _start() -> Iterator[Draw]:
    with running("/usr/bin/python3", SCRIPTS / "libreoffice_export.py") as (ask, folder):

        def draw(dice: Dice, spec: Spec) -> Element:
            theme, probes = random_theme(dice, spec.kind in ("line", "scatter")), Probes(spec.font)
            Workbook(dice, spec, theme, probes).write(folder / "chart.xlsx")
            root = _decoded(parse(ask(json.dumps(_dragged(dice, spec)))), probes)
            root.append(_textures(dice, theme))
            return root

        yield draw


PROGRAM = Program(_start, frozenset({"second axis", "groups", "donut"}), "Carlito")
