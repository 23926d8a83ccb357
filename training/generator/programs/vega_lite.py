"""Vega-Lite, in the themes of vega-themes. Its SVG names every part."""

from contextlib import nullcontext
from typing import Any

import vl_convert

from training.generator.dice import Dice
from training.generator.programs.page import SVG, Element, mark, parse
from training.generator.programs.program import Program
from training.generator.programs.spec import Spec, day

Json = dict[str, Any]
THEMES: dict[Any, float] = {
    None: 8, "fivethirtyeight": 1, "latimes": 1, "quartz": 1, "vox": 1, "urbaninstitute": 1,
    "googlecharts": 2, "powerbi": 2, "carbonwhite": 0.5, "excel": 0.5, "dark": 0.4,
}  # fmt: skip
ROLES = {
    "role-title-text": "title", "role-title-subtitle": "other", "role-axis-title": "axis_title",
    "role-axis-tick": "ticks", "role-legend-title": "other", "role-legend-symbol": "key",
    "role-legend-label": "legend_entry",
}  # fmt: skip


def _records(spec: Spec) -> list[Json]:
    records = []
    for panel in spec.panels:
        for s, series in enumerate(panel.series):
            for i, value in enumerate(series.values):
                x = spec.categories[i] if spec.categories else series.xs[i]
                record = {
                    "panel": panel.name,
                    "mark": series.mark,
                    "index": i if spec.kind == "pie" else s,
                    "last": i == len(series.values) - 1,
                    "name": spec.names[i if spec.kind == "pie" or spec.varied else s],
                    "x": day(series.xs[i]).isoformat() if spec.axis == "dates" else x,
                    "value": value,
                    "label": spec.shown(value),
                }
                if spec.histogram:
                    half = (series.xs[1] - series.xs[0]) / 2
                    record |= {"x": series.xs[i] - half, "end": series.xs[i] + half}
                if series.errors:
                    record |= {"low": value - series.errors[i], "high": value + series.errors[i]}
                if series.boxes:
                    record |= dict(
                        zip(("low", "q1", "value", "q3", "high"), series.boxes[i], strict=False)
                    )
                records.append(record)
    return records


def _layer(part: str, look: Json, encoding: Json, where: str = "true") -> Json:
    """A mark's description becomes its `aria-label`, which is how we know it again."""
    said = [{"filter": where}, {"calculate": f"'@@{part} ' + datum.index", "as": "said"}]
    return {
        "transform": said,
        "mark": look,
        "encoding": encoding | {"description": {"field": "said"}},
    }


class Layers:
    def __init__(self, dice: Dice, spec: Spec) -> None:
        self.dice, self.spec = dice, spec
        self.along, self.across = "yx" if spec.lying else "xy"
        self.colour = self._colour()
        self.placed = {self.along: self._along(), self.across: self._value()} | self.colour
        self.beside: Json = {}
        if spec.kind in ("bar", "box") and not spec.stacked and len(spec.series) > 1:
            self.beside = {f"{self.along}Offset": {"field": "index"}}

    def _colour(self) -> Json:
        spec, dice = self.spec, self.dice
        if spec.legend == "none" and not spec.varied:
            return {}
        corner = dice.one_of("top-left", "top-right")
        legend = {"orient": corner if spec.legend == "inside" else spec.legend, "labelLimit": 0}
        scale: Json = {"domain": spec.names}
        if dice.chance(0.3):
            scale["scheme"] = dice.one_of("category10", "dark2", "set2", "viridis", "observable10")
        title = spec.legend_title or None
        return {
            "color": {
                "field": "name",
                "title": title,
                "scale": scale,
                "legend": legend if spec.keyed else None,
            }
        }

    def _along(self) -> Json:
        spec = self.spec
        field: Json = {"field": "x", "title": spec.along_title or None}
        if spec.axis == "dates":
            return field | {"type": "temporal", "scale": {"type": "utc"}}
        if spec.axis == "numbers":
            field |= {"type": "quantitative", "scale": {"zero": False}, "axis": {"format": "~f"}}
            return field | ({"bin": "binned"} if spec.histogram else {})
        axis: Json = {"labelLimit": 0, "labelExpr": "split(datum.label, '\\n')"}
        if not spec.lying:
            axis["labelAngle"] = (
                -90
                if self.dice.chance(0.25) and "\n" not in "".join(spec.categories)
                else -spec.turn
            )
        return field | {"type": "ordinal", "scale": {"domain": spec.categories}, "axis": axis}

    def _value(self, field: str = "value") -> Json:
        spec, axis = self.spec, {}
        if spec.prefix or spec.suffix or spec.unsigned:
            label = "replace(datum.label, '−', '')" if spec.unsigned else "datum.label"
            axis["labelExpr"] = f"'{spec.prefix}' + {label} + '{spec.suffix}'"
        elif min(map(abs, spec.series[0].values)) > 1000 and self.dice.chance(0.4):
            axis["format"] = "~s"
        return {
            "field": field,
            "type": "quantitative",
            "title": spec.value_title.split("\n") if spec.value_title else None,
            "stack": "zero" if spec.stacked else None,
            "axis": axis,
            "scale": {"type": "log"}
            if spec.log
            else {"zero": spec.kind in ("bar", "area") or self.dice.chance(0.5)},
        }

    def _at(self, field: str, end: str = "") -> Json:
        second = {f"{self.across}2": {"field": end}} if end else {}
        value = self.placed[self.across] | {"field": field}
        return {self.along: self.placed[self.along], self.across: value} | second | self.beside

    def bars(self) -> list[Json]:
        spec, barred = self.spec, "datum.mark == 'bar'"
        ordered = {"order": {"field": "index"}} if spec.stacked else {}
        look: Json = {"type": "bar", "orient": "horizontal" if spec.lying else "vertical"}
        if self.dice.chance(0.1) and not spec.stacked:
            look["cornerRadiusEnd"] = 3
        ends = {"x2": {"field": "end"}} if spec.histogram else {}
        layers = [_layer("bar", look, self.placed | self.beside | ordered | ends, barred)]
        if spec.series[0].errors:
            layers.append({"mark": "rule", "encoding": self._at("low", "high")})
        if spec.printed:
            where = self._at("value") | ordered | {"text": {"field": "label"}}
            out = "(datum.value < 0 ? -1 : 1)"
            text: Json = {"type": "text", "dy": {"expr": f"-7 * {out}"}}
            if spec.stacked:
                where[self.across] |= {"bandPosition": 0.5}
                text = {"type": "text", "color": "white"}
            elif spec.lying:
                text = {
                    "type": "text",
                    "dx": {"expr": f"3 * {out}"},
                    "align": {"expr": "datum.value < 0 ? 'right' : 'left'"},
                }
            layers.append(_layer("value_label", text, where, barred))
        return layers + (self.lines() if spec.series[-1].mark == "line" else [])

    def lines(self) -> list[Json]:
        spec, dice, lined = self.spec, self.dice, "datum.mark == 'line'"
        placed = self.placed | {"y": self.placed["y"] | {"stack": None}}
        curve = (
            "monotone"
            if dice.chance(0.2) and len(spec.series[0].values) < 30 and not spec.printed
            else "linear"
        )
        layers = [_layer("line", {"type": "line", "interpolate": curve}, placed, lined)]
        if spec.markers:
            layers.append(
                _layer("point", {"type": "point", "filled": True, "opacity": 1}, placed, lined)
            )
        if spec.printed and spec.kind == "line":
            text = self._at("value") | {"text": {"field": "label"}}
            layers.append(_layer("value_label", {"type": "text", "dy": -9}, text))
        if spec.legend == "direct":
            look = {"type": "text", "align": "left", "dx": 6}
            layers.append(
                _layer("series_label", look, placed | {"text": {"field": "name"}}, "datum.last")
            )
        return layers

    def areas(self) -> list[Json]:
        return [_layer("area", {"type": "area"}, self.placed)]

    def points(self) -> list[Json]:
        look = {
            "type": "point",
            "filled": self.dice.chance(0.5),
            "size": self.dice.one_of(30, 30, 15, 60),
        }
        shapes = (
            {"shape": self.colour["color"] | {"scale": {"domain": self.spec.names}}}
            if self.colour and self.dice.chance(0.3)
            else {}
        )
        layers = [_layer("point", look, self.placed | shapes)]
        if self.spec.trend:
            trend = _layer("decoration", {"type": "line"}, self.placed)
            trend["transform"].insert(
                0, {"regression": "value", "on": "x", "groupby": ["index", "name"]}
            )
            layers.append(trend)
        return layers

    def boxes(self) -> list[Json]:
        size = self.dice.one_of(14, 14, 20)
        return [
            {"mark": "rule", "encoding": self._at("low", "high")},
            _layer("box", {"type": "bar", "size": size}, self._at("q1", "q3") | self.colour),
            {
                "mark": {"type": "tick", "color": "white", "size": size, "opacity": 1},
                "encoding": self._at("value"),
            },
        ]

    def pie(self) -> list[Json]:
        spec, radius = self.spec, self.spec.height * 0.33
        turns = {
            "theta": {"field": "value", "type": "quantitative", "stack": True},
            "order": {"field": "index"},
        }
        look = {"type": "arc", "outerRadius": radius, "innerRadius": radius * spec.hole}
        layers = [_layer("slice", look, turns | self.colour)]
        if spec.printed:
            inside = spec.legend == "direct" or self.dice.chance(0.4)
            text = {
                "type": "text",
                "radius": radius * max(0.72, (1 + spec.hole) / 2) if inside else radius + 20,
            }
            layers.append(_layer("value_label", text, turns | {"text": {"field": "label"}}))
        if spec.legend == "direct":
            text = {"type": "text", "radius": radius + 42, "lineBreak": "\n"}
            layers.append(_layer("slice_label", text, turns | {"text": {"field": "name"}}))
        return layers


def _chart(dice: Dice, spec: Spec) -> Json:
    maker = Layers(dice, spec)
    layers = {
        "bar": maker.bars, "line": maker.lines, "area": maker.areas, "scatter": maker.points,
        "box": maker.boxes, "pie": maker.pie,
    }[spec.kind]()  # fmt: skip
    rows = -(-len(spec.panels) // spec.columns)
    room = 60 + 6 * max(map(len, spec.names)) * (spec.legend == "right")
    chart: Json = {
        "layer": layers,
        "width": max(spec.width - room - 110 * spec.lying, 260) / spec.columns,
        "height": (spec.height - 70) / rows * (0.75 if spec.turn else 1),
    }
    if len(spec.panels) > 1:
        header = {"labelLimit": 0}
        facet = {
            "field": "panel",
            "title": None,
            "header": header,
            "sort": [p.name for p in spec.panels],
        }
        chart = {"facet": facet, "columns": spec.columns, "spec": chart}
    if spec.title:
        chart["title"] = {"text": spec.title.split("\n")} | (
            {"subtitle": spec.subtitle} if spec.subtitle else {}
        )
    fonts = {"labelFont": spec.font, "titleFont": spec.font}
    return chart | {
        "data": {"values": _records(spec)},
        "padding": 10,
        "config": {"font": spec.font, "axis": fonts, "legend": fonts, "title": {"font": spec.font}},
    }


def _marked(root: Element) -> Element:
    for group in root.iter(f"{SVG}g"):
        classes = group.get("class", "").split()
        for role in ROLES.keys() & classes:
            mark(group, ROLES[role])
        if "role-axis-label" in classes:
            said = group.xpath("string(ancestor::*[@aria-label][1]/@aria-label)")
            mark(group, "x_tick" if said.startswith("X") else "y_tick")
    for element in root.xpath("//*[starts-with(@aria-label, '@@')]"):
        part, series = element.get("aria-label")[2:].split()
        mark(element, part, int(series))
    views = root.xpath("//*[contains(@class, ' cell')]") or root.xpath(
        "//*[contains(@class, ' root')]"
    )
    for ground in views[0].xpath("*/*[@class='background']"):
        ground.attrib.pop("display", None)
        mark(ground, "plot")
    return root


def _draw(dice: Dice, spec: Spec) -> Element:
    chart: Any = _chart(dice, spec)
    return _marked(parse(vl_convert.vegalite_to_svg(chart, theme=dice.weighted(THEMES))))


PROGRAM = Program(
    lambda: nullcontext(_draw),
    frozenset({"boxes", "facets", "direct", "errors", "notes", "donut"}),
    "Liberation Sans",
)
