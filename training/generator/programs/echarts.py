"""Apache ECharts, in its own themes. `echarts.mjs` draws."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from training.generator.dice import Dice
from training.generator.programs.page import SVG, Element, mark, parse
from training.generator.programs.process import NODE_MODULES, SCRIPTS, running
from training.generator.programs.program import Draw, Program
from training.generator.programs.spec import Series, Spec

Json = dict[str, Any]
THEMES = {
    "": 5, "v5": 5, "macarons": 1, "vintage": 1, "shine": 1, "roma": 0.7, "infographic": 0.7,
    "dark": 0.6, "royal": 0.3, "london": 0.3, "tech-blue": 0.3, "inspired": 0.3,
}  # fmt: skip
DAY = 86_400_000  # milliseconds
LETTER = 7.5  # pixels


def _format(spec: Spec, decimals: int | None, joint: str = "") -> list[Any]:
    return [spec.prefix, spec.suffix, decimals, spec.unsigned, joint]


def _series(spec: Spec, series: Series) -> Json:
    common: Json = {"name": series.name, "yAxisIndex": int(series.second), "data": series.values}
    if series.xs:
        scale = DAY if spec.axis == "dates" else 1
        common["data"] = [[x * scale, y] for x, y in zip(series.xs, series.values, strict=True)]
    side = "inside" if spec.stacked else "right" if spec.lying else "top"
    common["label"] = {
        "show": spec.printed,
        "position": side,
        "formatter": _format(spec, spec.decimals),
    }
    if series.mark == "bar":
        gap = {"barWidth": "96%"} if spec.histogram else {}
        return (
            common
            | gap
            | {
                "type": "bar",
                "stack": "all" if spec.stacked else None,
                "colorBy": "data" if spec.varied else "series",
            }
        )
    if series.mark == "point":
        return common | {"type": "scatter", "symbolSize": 10 if len(series.values) < 30 else 6}
    if series.mark == "box":
        return common | {"type": "boxplot", "data": [box[:5] for box in series.boxes]}
    if series.mark == "area":
        return common | {"type": "line", "stack": "all", "areaStyle": {}, "showSymbol": False}
    return common | {
        "type": "line",
        "showSymbol": spec.markers,
        "showAllSymbol": True,
        "label": common["label"] | {"position": "top"},
        "endLabel": {"show": spec.legend == "direct", "formatter": "{a}"},
    }


def _pie(dice: Dice, spec: Spec) -> Json:
    named, radius = spec.legend == "direct", dice.uniform(48, 62)
    label: Json = {
        "show": named or spec.printed,
        "overflow": "none",
        "position": "outside" if named or dice.chance(0.5) else "inside",
    }
    if spec.printed:
        label["formatter"] = _format(spec, spec.decimals, dice.one_of("\n", ": ", " ") * named)
    return {
        "type": "pie",
        "radius": [f"{radius * spec.hole}%", f"{radius}%"],
        "center": ["40%" if spec.legend == "right" else "50%", "55%"],
        "label": label,
        "itemStyle": {"borderColor": "#fff", "borderWidth": 2 * dice.chance(0.4)},
        "data": [
            {"name": n, "value": v}
            for n, v in zip(spec.categories, spec.series[0].values, strict=True)
        ],
    }


def _axes(dice: Dice, spec: Spec) -> Json:
    def named(title: str, middle: bool) -> Json:
        return {"name": title, "nameLocation": "middle" if middle else "end"}

    along = named(spec.along_title, True) | {
        "type": {"dates": "time", "numbers": "value"}.get(spec.axis, "category")
    }
    if spec.categories:
        labels = {"interval": 0, "rotate": spec.turn} if spec.axis == "names" else {}
        along |= {
            "data": spec.categories,
            "axisLabel": labels,
            "inverse": spec.lying and dice.chance(0.5),
        }
        along["boundaryGap"] = spec.kind != "area" and (spec.kind != "line" or dice.chance(0.5))
    elif spec.axis == "numbers":
        along |= {"scale": True, "axisLabel": {"formatter": "{value}"}}
    upright = spec.lying or len(spec.value_title) > 12 or dice.chance(0.5)
    value = named(spec.value_title, upright) | {
        "type": "log" if spec.log else "value",
        "scale": spec.kind not in ("bar", "area") and dice.chance(0.5),
        "axisLabel": {"formatter": _format(spec, None), "hideOverlap": True},
    }
    second = [
        named(spec.second_title, upright) | {"type": "value", "alignTicks": True}
    ] * spec.series[-1].second
    room = max(map(len, spec.names)) * LETTER + 45
    top = (
        25
        + 24 * len(spec.title.splitlines())
        + 20 * bool(spec.subtitle)
        + 25 * (spec.legend == "top")
    )
    return {
        "xAxis": value if spec.lying else along,
        "yAxis": along if spec.lying else [value, *second],
        "grid": {
            "left": 15,
            "right": room if spec.legend in ("right", "direct") else 35,
            "top": top + 15 * (not upright),
            "bottom": 15 + 35 * (spec.legend == "bottom"),
            "outerBoundsMode": "same",
        },
    }


def _option(dice: Dice, spec: Spec) -> Json:
    below_title = 14 + 24 * len(spec.title.splitlines()) + 20 * bool(spec.subtitle)
    places: dict[str, Json] = {
        "right": {"orient": "vertical", "right": 5, "top": "middle"},
        "inside": {"orient": "vertical", "left": 90, "top": below_title + 20},
        "top": {"top": below_title},
    }
    legend = places.get(spec.legend, {"top": "bottom"})
    names = spec.names if not spec.varied else ()
    option = {
        "animation": False,
        "useUTC": True,
        "title": {
            "text": spec.title,
            "subtext": spec.subtitle,
            "top": 8,
            "left": dice.one_of("center", "left"),
        },
        "legend": legend | {"show": spec.keyed, "data": names},
    }
    if spec.kind == "pie":
        return option | {"series": _pie(dice, spec)}
    series = [_series(spec, series) for series in spec.series]
    smooth = (
        dice.chance(0.3)
        and len(spec.series[0].values) < 30
        and spec.kind == "line"
        and not spec.printed
    )
    return option | _axes(dice, spec) | {"series": [one | {"smooth": smooth} for one in series]}


def _part(spec: Spec, element: Element) -> str:
    owner, shape, name = (element.get(f"ecmeta_{key}") for key in ("owner", "shape", "name"))
    text = element.text if element.tag == f"{SVG}text" else None
    if owner in ("xAxis", "yAxis"):
        return {"label": f"{owner[0]}_tick", "name": "axis_title", "ticks": "ticks"}.get(name, "")
    if owner == "title" and text:
        return "other" if text == spec.subtitle else "title"
    if owner == "legend":
        return "legend_entry" if text else "key"
    if owner != "series":
        return ""
    if text:
        if spec.legend == "direct" and (spec.kind == "pie" or text in spec.names):
            return "slice_label" if spec.kind == "pie" else "series_label"
        return "value_label"
    return {
        "rect": "bar", "ec-polyline": "line", "ec-polygon": "area", "sector": "slice",
        "polyline": "leader", "boxplotBoxPath": "box",
    }.get(shape, "point")  # fmt: skip


def _marked(spec: Spec, root: Element) -> Element:
    slices = 0
    for element in root.xpath("//*[@ecmeta_owner]"):
        part = _part(spec, element)
        mark(element, part, slices if part == "slice" else int(element.get("ecmeta_index")))
        slices += part == "slice"
    return root


@contextmanager
def _start() -> Iterator[Draw]:
    with running("node", SCRIPTS / "echarts.mjs", NODE_MODULES) as (ask, _):

        def draw(dice: Dice, spec: Spec) -> Element:
            request = {"option": _option(dice, spec), "theme": dice.weighted(THEMES)}
            size = {"width": round(spec.width * 1.15), "height": round(spec.height * 1.15)}
            return _marked(spec, parse(ask(json.dumps(request | size))))

        yield draw


PROGRAM = Program(
    _start, frozenset({"boxes", "second axis", "direct", "donut", "notes"}), "Liberation Sans"
)
