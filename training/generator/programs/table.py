"""The table that a spec's chart shows, as a reading would give it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from training.generator.programs.spec import Mark, Series, Spec, day
from training.generator.truth import Lettering, Ties
from unchart_pipeline.result import Chart, Kind, Row

KINDS: dict[Mark, Kind] = {
    "bar": "bar", "line": "line", "area": "area", "point": "scatter", "slice": "pie", "box": "box",
}  # fmt: skip


def true_charts(spec: Spec, texts: Sequence[Lettering] = ()) -> tuple[Chart, ...]:
    """One for each panel and kind of mark."""
    printed = {text.ties for text in texts if text.role == "value_label"}
    printed |= {
        Ties(0, 0, text.ties.category)
        for text in texts
        if spec.printed and text.role == "slice_label"
    }
    charts = []
    for p, panel in enumerate(spec.panels):
        for mark in dict.fromkeys(series.mark for series in panel.series):
            rows = [
                replace(row, basis="printed" if Ties(p, s, c) in printed else "measured")
                for s, series in enumerate(panel.series)
                for c, row in enumerate(_rows(spec, series))
                if series.mark == mark and (row.value or mark != "bar")
            ]
            x_title, y_title = spec.titles
            chart = Chart(
                kind=KINDS[mark],
                stacked=spec.stacked and mark != "line",
                histogram=spec.histogram,
                title=_one_line(panel.name or spec.title),
                x_title=_one_line(x_title),
                y_title=_one_line(y_title),
                rows=tuple(rows),
            )
            if mark in ("bar", "box"):
                chart = replace(chart, orientation="horizontal" if spec.lying else "vertical")
            charts.append(chart)
    return tuple(charts)


def _one_line(text: str) -> str | None:
    return " ".join(text.split()) or None


def _rows(spec: Spec, series: Series) -> Iterator[Row]:
    named = spec.legend != "none" and spec.kind != "pie" and not spec.varied
    for i, value in enumerate(series.values):
        row = Row(
            series=_one_line(series.name) if named else None,
            value=abs(value) if spec.unsigned else value,
            unit=None if series.second else (spec.prefix + spec.suffix).strip() or None,
        )
        if spec.kind == "pie" and not spec.printed:
            row = replace(row, value=100 * value / sum(series.values), unit="%")
        if series.errors:
            row = replace(row, low=value - series.errors[i], high=value + series.errors[i])
        if series.boxes:
            low, q1, median, q3, high = series.boxes[i][:5]
            row = replace(row, min=low, q1=q1, median=median, q3=q3, max=high)
        yield _placed(spec, series, i, row)


def _placed(spec: Spec, series: Series, i: int, row: Row) -> Row:
    if spec.histogram:
        half = (series.xs[1] - series.xs[0]) / 2
        low, high = (round(series.xs[i] + side, 8) + 0 for side in (-half, half))
        return replace(row, label=f"{low:.10g}-{high:.10g}")
    if spec.axis == "numbers":
        return replace(row, x=series.xs[i])
    if spec.axis == "dates":
        when = day(series.xs[i])
        start, end = date(when.year, 1, 1), date(when.year + 1, 1, 1)
        return replace(row, x=when.year + (when - start) / (end - start), date=when.isoformat())
    label = spec.categories[i]
    if spec.groups:
        row = replace(row, group=spec.groups[i * len(spec.groups) // len(spec.categories)])
    if spec.axis == "periods" and label.isdigit() and series.mark != "bar":
        row = replace(row, x=float(label))
    return replace(row, label=_one_line(label))
