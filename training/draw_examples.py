"""Draws the charts in examples/ from the made-up tables below: `python -m training.draw_examples`.

Tests use `EXAMPLES` as the truth for those pictures.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from unchart_pipeline.result import Chart, Row

FOLDER = Path(__file__).parent.parent / "examples"
COLOURS = ("#2a6f97", "#e9973e", "#5aa469", "#c4525b", "#8672b5", "#8d99a6")
STYLE = {
    "font.size": 11,
    "axes.titlesize": 14,
    "axes.titleweight": "bold",
    "axes.titlepad": 14,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e3e6ea",
    "figure.constrained_layout.h_pad": 0.15,
    "figure.constrained_layout.w_pad": 0.15,
    "legend.frameon": False,
}


def _rows(
    labels: Sequence[str], series: Mapping[str | None, Sequence[float]], unit: str | None = None
) -> tuple[Row, ...]:
    return tuple(
        Row(series=name, label=label, value=value, unit=unit, basis="printed")
        for name, values in series.items()
        for label, value in zip(labels, values, strict=True)
    )


EXAMPLES = {
    "bars.png": Chart(
        kind="bar",
        orientation="vertical",
        title="Library loans by subject",
        x_title="Subject",
        y_title="Loans",
        rows=_rows(
            ["Fiction", "History", "Science", "Travel", "Cooking", "Art"],
            {None: [840, 460, 520, 210, 330, 150]},
        ),
    ),
    "grouped-bars.png": Chart(
        kind="bar",
        orientation="vertical",
        title="How pupils get to school",
        x_title="Transport",
        y_title="Share of pupils (%)",
        rows=_rows(
            ["Walk", "Bicycle", "Bus", "Car"],
            {"Primary": [46, 9, 14, 31], "Secondary": [27, 21, 39, 13]},
            "%",
        ),
    ),
    "stacked-bars.png": Chart(
        kind="bar",
        orientation="horizontal",
        stacked=True,
        title="Fruit harvest by orchard",
        x_title="Harvest (tonnes)",
        y_title="Orchard",
        rows=_rows(
            ["Hillside", "Riverbank", "Old Mill", "Long Acre"],
            {"Apples": [64, 48, 35, 28], "Pears": [30, 36, 18, 12], "Plums": [16, 10, 22, 8]},
            "tonnes",
        ),
    ),
    "histogram.png": Chart(
        kind="bar",
        orientation="vertical",
        histogram=True,
        title="Length of the journey to work",
        x_title="Minutes",
        y_title="Workers",
        rows=_rows(
            [f"{low}-{low + 10}" for low in range(0, 80, 10)],
            {None: [22, 58, 74, 49, 27, 14, 8, 4]},
        ),
    ),
    "pie.png": Chart(
        kind="pie",
        title="Water use in the home",
        rows=_rows(
            ["Showers", "Toilets", "Laundry", "Kitchen", "Garden"], {None: [34, 26, 18, 13, 9]}, "%"
        ),
    ),
    "donut.png": Chart(
        kind="pie",
        title="Where the museum's income comes from",
        rows=_rows(["Tickets", "Grants", "Shop", "Gifts"], {None: [44, 29, 16, 11]}, "%"),
    ),
    "lines.png": Chart(
        kind="line",
        title="Birds nesting on the reserve",
        x_title="Year",
        y_title="Nesting pairs",
        rows=_rows(
            [str(year) for year in range(2016, 2024)],
            {
                "Terns": [40, 55, 75, 90, 130, 165, 150, 140],
                "Gulls": [150, 140, 135, 115, 100, 85, 80, 70],
            },
        ),
    ),
}


def _columns(chart: Chart) -> tuple[list[str], dict[str | None, list[float]]]:
    series: dict[str | None, list[float]] = {}
    for row in chart.rows:
        series.setdefault(row.series, []).append(row.value)
    return list(dict.fromkeys(row.label or "" for row in chart.rows)), series


def _bars(axes: Axes, chart: Chart) -> None:
    labels, series = _columns(chart)
    width = 0.72 / len(series)
    for index, (name, values) in enumerate(series.items()):
        centres = np.arange(len(labels)) + (index - (len(series) - 1) / 2) * width
        bars = axes.bar(centres, values, width, label=name, color=COLOURS[index])
        if len(series) == 1:
            axes.bar_label(bars, padding=3)
    axes.set_xticks(range(len(labels)), labels)
    axes.grid(axis="y")


def _stacked_bars(axes: Axes, chart: Chart) -> None:
    labels, series = _columns(chart)
    starts = np.zeros(len(labels))
    for (name, values), colour in zip(series.items(), COLOURS, strict=False):
        axes.barh(labels, values, 0.62, starts, label=name, color=colour)
        starts += values
    axes.invert_yaxis()
    axes.set_xlim(0, 120)
    axes.grid(axis="x")


def _histogram(axes: Axes, chart: Chart) -> None:
    labels, series = _columns(chart)
    edges = sorted({int(edge) for label in labels for edge in label.split("-")})
    axes.hist(edges[:-1], edges, weights=series[None], color=COLOURS[2], edgecolor="white")
    axes.grid(axis="y")


def _pie(axes: Axes, chart: Chart) -> None:
    labels = [f"{row.label}\n{row.value}%" for row in chart.rows]
    _slices(axes, chart, labels, ring_width=None)


def _donut(axes: Axes, chart: Chart) -> None:
    _slices(axes, chart, [f"{row.value}%" for row in chart.rows], ring_width=0.42)
    axes.legend(axes.patches, _columns(chart)[0], loc="center left", bbox_to_anchor=(1.12, 0.5))


def _slices(axes: Axes, chart: Chart, labels: list[str], ring_width: float | None) -> None:
    axes.pie(
        [row.value for row in chart.rows],
        labels=labels,
        colors=COLOURS,
        labeldistance=1.15,
        startangle=90,
        counterclock=False,
        wedgeprops={"edgecolor": "white", "linewidth": 1.5, "width": ring_width},
    )


def _lines(axes: Axes, chart: Chart) -> None:
    labels, series = _columns(chart)
    for (name, values), colour, marker in zip(series.items(), COLOURS, "os", strict=False):
        axes.plot(labels, values, label=name, color=colour, marker=marker, linewidth=2)
    axes.set_ylim(0, 200)
    axes.grid(axis="y")


DRAWERS: dict[str, Callable[[Axes, Chart], None]] = {
    "bars.png": _bars,
    "grouped-bars.png": _bars,
    "stacked-bars.png": _stacked_bars,
    "histogram.png": _histogram,
    "pie.png": _pie,
    "donut.png": _donut,
    "lines.png": _lines,
}


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    matplotlib.style.use(STYLE)
    for name, chart in EXAMPLES.items():
        figure = Figure(figsize=(7, 4.5), layout="constrained")
        axes = figure.subplots()
        DRAWERS[name](axes, chart)
        axes.set(title=chart.title, xlabel=chart.x_title, ylabel=chart.y_title)
        if chart.rows[0].series:
            figure.legend(loc="outside right center")
        figure.savefig(FOLDER / name, dpi=110, metadata={"Software": None})


if __name__ == "__main__":
    main()
