"""Writes a set of Plotly charts of open tables, in its stock themes.

No network learns from Plotly, so the set shows how the reader does on a maker that it has not seen.
"""

import argparse
import base64
import json
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import plotly.io
from playwright.sync_api import sync_playwright
from plotly.offline import get_plotlyjs

from training.generator.cache import save_truth
from training.generator.dice import Dice
from training.generator.programs.open_tables import Table, open_tables, records
from training.generator.programs.spec import EPOCH, Mark, Panel, Series, Spec, day
from training.generator.programs.table import true_charts

Json = dict[str, Any]
THEMES = {
    "plotly": 4, "plotly_white": 2, "simple_white": 1.5, "ggplot2": 1, "seaborn": 1, "none": 1,
    "plotly_dark": 0.7, "presentation": 0.5,
}  # fmt: skip
MEASURES = {
    ("penguins.json", "Species"): [
        "Beak Length (mm)", "Beak Depth (mm)", "Flipper Length (mm)", "Body Mass (g)",
    ],
    ("weather.csv", "location"): ["temp_max", "temp_min", "wind"],
    ("gapminder-health-income.csv", "region"): ["income", "health"],
}  # fmt: skip
"""By file and the field that groups its records."""


def _cut(dice: Dice, table: Table, count: int, length: int) -> Table:
    """Some series, and a run of times or some names."""
    rows = dice.sample(range(len(table.names)), min(count, len(table.names)))
    length = min(length, len(table.labels))
    start = dice.randint(0, len(table.labels) - length)
    columns = list(range(start, start + length))
    if not table.in_time:
        columns = dice.sample(range(len(table.labels)), length)
    names = tuple(table.names[i] for i in rows)
    return replace(
        table,
        title=f"{table.title}: {names[0]}" if len(rows) == 1 < len(table.names) else table.title,
        names=names,
        labels=tuple(table.labels[i] for i in columns),
        values=table.values[np.ix_(rows, columns)],
    )


def _spec(table: Table, mark: Mark, xs: Sequence[float] = (), **fields: Any) -> Spec:
    series = [
        Series(name=name, mark=mark, values=tuple(row.tolist()), xs=tuple(xs))
        for name, row in zip(table.names, table.values, strict=True)
    ]
    return Spec(
        panels=(Panel(series=tuple(series)),),
        categories=() if xs else table.labels,
        title=table.title,
        along_title=table.along_title,
        value_title=table.value_title,
        legend="right" if len(series) > 1 else "none",
        **fields,
    )


def _bars(dice: Dice, tables: Sequence[Table]) -> Spec:
    table = dice.choice([table for table in tables if "-" not in table.labels[0][:5]])
    table = _cut(dice, table, dice.one_of(1, 1, 2, 3, 4), dice.randint(3, 10))
    decimals = 0 if table.values.max() > 100 or not (table.values % 1).any() else 2
    return _spec(
        replace(table, values=table.values.round(decimals)),
        "bar",
        kind="bar",
        lying=not table.in_time and dice.chance(0.45),
        stacked=len(table.names) > 1 and dice.chance(0.45),
        printed=table.values.size < 16 and dice.chance(0.4),
        decimals=decimals,
    )


def _lines(dice: Dice, tables: Sequence[Table]) -> Spec:
    table = dice.choice([table for table in tables if table.in_time])
    table = _cut(dice, table, dice.randint(1, 5), round(dice.spread(8, 150)))
    if not np.ptp(table.values):  # a week without rain
        return _lines(dice, tables)
    dated = "-" in table.labels[0]
    xs = [date.fromisoformat(x).toordinal() - EPOCH if dated else int(x) for x in table.labels]
    mark: Mark = "area" if table.values.min() > 0 and dice.chance(0.2) else "line"
    return _spec(
        table,
        mark,
        xs,
        kind=mark,
        axis="dates" if dated else "numbers",
        stacked=mark == "area" and len(table.names) > 1,
        markers=mark == "line" and len(xs) < 30 and dice.chance(0.5),
    )


def _pie(dice: Dice, tables: Sequence[Table]) -> Spec:
    counts = [t for t in tables if not t.in_time and t.value_title in ("People", "Strikes", "Days")]
    spec = _spec(_cut(dice, dice.choice(counts), 1, dice.randint(3, 7)), "slice", kind="pie")
    return replace(
        spec, along_title="", value_title="", hole=dice.one_of(0, 0, 0.4), legend="right"
    )


def _samples(dice: Dice) -> tuple[str, list[str], dict[str, Any]]:
    """A grouping field, two measures, and for each group its records' pairs of them."""
    file, field = dice.choice(list(MEASURES))
    measures, groups = dice.sample(MEASURES[file, field], 2), defaultdict(list)
    for record in records(file):
        if all(record[measure] for measure in measures):
            groups[record[field]].append([float(record[measure]) for measure in measures])
    return field, measures, {name: np.array(pairs) for name, pairs in groups.items()}


def _points(dice: Dice, _: Sequence[Table]) -> Spec:
    __, (x, y), groups = _samples(dice)
    series = []
    for name in dice.sample(list(groups), dice.randint(1, min(3, len(groups)))):
        pairs = np.unique(dice.arrays.permutation(groups[name])[: dice.randint(10, 40)], axis=0)
        xs, ys = map(tuple, pairs.T.tolist())
        series.append(Series(name=name, mark="point", values=ys, xs=xs))
    return Spec(
        kind="scatter", axis="numbers", panels=(Panel(series=tuple(series)),), along_title=x,
        value_title=y, legend="right" if len(series) > 1 else "none",
    )  # fmt: skip


def _boxes(dice: Dice, _: Sequence[Table]) -> Spec:
    field, (measure, __), groups = _samples(dice)
    boxes = [np.percentile(pairs[:, 0], (0, 25, 50, 75, 100)).tolist() for pairs in groups.values()]
    medians = tuple(box[2] for box in boxes)
    series = Series(name=measure, mark="box", values=medians, boxes=tuple(map(tuple, boxes)))
    return Spec(
        kind="box", panels=(Panel(series=(series,)),), categories=tuple(groups), along_title=field,
        value_title=measure,
    )  # fmt: skip


def _histogram(dice: Dice, _: Sequence[Table]) -> Spec:
    __, (measure, __), groups = _samples(dice)
    sample = np.concatenate([pairs[:, 0] for pairs in groups.values()])
    rough = np.ptp(sample) / dice.randint(10, 25)
    power = 10 ** np.floor(np.log10(rough))
    step = float(next(power * digit for digit in (1, 2, 5, 10) if power * digit >= rough))
    edges = np.arange(sample.min() // step, sample.max() // step + 2) * step
    counts = np.histogram(sample, edges)[0][None].astype(float)
    table = Table("", measure, "count", (), (measure,), counts)
    centres = (edges[:-1] + step / 2).tolist()
    return _spec(table, "bar", centres, kind="bar", axis="numbers", histogram=True)


FORMS = {_bars: 0.36, _lines: 0.33, _pie: 0.1, _points: 0.11, _boxes: 0.05, _histogram: 0.05}


def _trace(spec: Spec, series: Series) -> Json:
    along: Any = spec.categories or series.xs
    along = [day(x).isoformat() for x in along] if spec.axis == "dates" else along
    x, y = (series.values, along) if spec.lying else (along, series.values)
    if series.mark == "slice":
        return {"type": "pie", "labels": x, "values": y, "hole": spec.hole}
    if series.mark == "box":
        names = ("lowerfence", "q1", "median", "q3", "upperfence")
        return {"type": "box", "x": x} | dict(
            zip(names, zip(*series.boxes, strict=True), strict=True)
        )
    looks: dict[Mark, Json] = {
        "bar": {
            "type": "bar",
            "orientation": "h" if spec.lying else "v",
            "text": list(map(spec.shown, series.values)) if spec.printed else None,
        },
        "line": {"mode": "lines+markers" if spec.markers else "lines"},
        "area": {"mode": "lines", "stackgroup": "all"},
        "point": {"mode": "markers"},
    }
    return {"name": series.name, "x": x, "y": y} | looks[series.mark]


def _figure(dice: Dice, spec: Spec) -> Json:
    axes = [{"title": {"text": title}, "automargin": True} for title in spec.titles]
    if spec.categories:
        axes[spec.lying]["type"] = "category"
    layout = {
        "template": plotly.io.templates[dice.weighted(THEMES)].to_plotly_json(),
        "title": {"text": spec.title},
        "xaxis": axes[0],
        "yaxis": axes[1],
        "barmode": "relative" if spec.stacked else "group",
        "showlegend": spec.keyed,
    }
    if spec.histogram:
        layout["bargap"] = 0
    return {"data": [_trace(spec, series) for series in spec.series], "layout": layout}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.plotly_set", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=300)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    tables = open_tables()
    with sync_playwright() as playwright:
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        page = browser.new_page()
        page.add_script_tag(content=get_plotlyjs())
        for seed in range(args.count):
            dice, path = Dice(seed), args.folder / f"plotly-{seed:03}.png"
            spec = dice.weighted(FORMS)(dice, tables)
            size = {"width": dice.one_of(700, 700, 800, 900), "height": dice.one_of(450, 500)}
            request = json.dumps([_figure(dice, spec), size])
            url = page.evaluate("request => Plotly.toImage(...JSON.parse(request))", request)
            path.write_bytes(base64.b64decode(url.partition(",")[2]))
            save_truth(spec.kind, true_charts(spec), path)


if __name__ == "__main__":
    main()
