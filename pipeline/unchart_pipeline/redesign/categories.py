"""Designs for a value, or several, for each of some categories."""

import altair as alt
import numpy as np

from unchart_pipeline.redesign.channels import (
    ROW,
    Drawing,
    facet_width,
    for_each_series,
    label_axis,
    series_colour,
    series_look,
    value_axis,
    with_values,
)
from unchart_pipeline.redesign.style import HEIGHT, INK, WIDTH
from unchart_pipeline.redesign.table import Table, by, plot, shown

ROOM_FOR_A_VALUE = 0.2  # of the range, so that a negative bar's value clears the labels


def bars(table: Table) -> Drawing:
    return _labelled_bars(table).properties(width=WIDTH, height=alt.Step(ROW))


def bar_multiples(table: Table) -> Drawing:
    size = {"width": facet_width(table), "height": alt.Step(ROW)}
    return for_each_series(_labelled_bars(table).properties(**size))


def grouped_bars(table: Table) -> Drawing:
    marks = _bars(table).encode(
        yOffset=alt.YOffset("series:N", sort=by("series_rank")), **series_colour(table)
    )
    return with_values(marks).properties(width=WIDTH, height=alt.Step(15))


def stacked_bars(table: Table) -> Drawing:
    return _stack(table, value_axis(table, zero=True).stack("zero"))


def shares(table: Table) -> Drawing:
    return _stack(table, alt.X("value:Q", stack="normalize", title="Share of each total"))


def histogram(table: Table) -> Drawing:
    bins = alt.X("label:N", sort=by("place"), title=table.place_title)
    return (
        table.plot()
        .mark_bar()
        .encode(
            bins.scale(paddingInner=0.04).axis(labelAngle=0, labelOverlap=True),
            alt.Y("value:Q", title=table.value_title, scale=alt.Scale(zero=True)),
        )
        .properties(width=WIDTH, height=HEIGHT)
    )


def labelled_dots(table: Table) -> Drawing:
    dots = _dots(table, 90)
    values = dots.mark_text(align="left", dx=10, aria=False).encode(text="text:N")
    return (dots + values).properties(width=WIDTH, height=alt.Step(ROW))


def small_dots(table: Table) -> Drawing:
    return _dots(table, 36).properties(width=WIDTH // 2, height=alt.Step(15))


def series_dots(table: Table) -> Drawing:
    dots = _dots(table, 90).encode(**series_look(table))
    return dots.properties(width=WIDTH, height=alt.Step(ROW))


def heatmap(table: Table) -> Drawing:
    series = alt.X("series:N", sort=by("series_rank"), title=None)
    shade = alt.Color("value:Q", title=table.value_title).legend(orient="right")
    return (
        table.plot()
        .mark_rect(stroke="white", strokeWidth=2)
        .encode(series.axis(orient="top", labelAngle=-30), label_axis(table), shade)
        .properties(width=alt.Step(max(WIDTH // 2 // table.series, ROW)), height=alt.Step(ROW))
    )


def summary_box(table: Table) -> Drawing:
    """The five numbers of all the values, with each value beneath as a tick."""
    names, numbers = ("min", "q1", "median", "q3", "max"), np.linspace(0, 100, 5)
    five = dict(zip(names, np.percentile(table.values, numbers).tolist(), strict=True))
    words = ", ".join(f"{name} {shown(number)}" for name, number in five.items())
    box = _box(table, plot([five | {"description": words}]).encode(y=alt.value(30)))
    ticks = table.plot().mark_tick(size=14, thickness=2)
    ticks = ticks.encode(value_axis(table, zero=False), y=alt.value(66))
    return (box + ticks).properties(width=WIDTH, height=84)


def boxes(table: Table) -> Drawing:
    """A row for each of the original's boxes."""
    rows = [
        record | {"label": ", ".join(filter(None, [record["label"], record["series"]]))}
        for record in table.records
    ]
    drawn = _box(table, plot(rows).encode(label_axis(table)), **series_colour(table, legend=False))
    return drawn.properties(width=WIDTH, height=alt.Step(ROW + 8))


def _box(table: Table, rows: alt.Chart, **colour: alt.Color) -> alt.LayerChart:
    def at(field: str) -> alt.X:
        return value_axis(table, zero=False, field=field)

    whiskers = rows.mark_rule(color=INK, aria=False).encode(at("min"), x2="max:Q")
    body = rows.mark_bar(size=20).encode(at("q1"), x2="q3:Q", **colour)
    median = rows.mark_tick(color="white", size=20, thickness=2, opacity=1, aria=False)
    return whiskers + body + median.encode(at("median"))


def _bars(table: Table) -> alt.Chart:
    length = value_axis(table, zero=True).stack(None)
    if (lowest := min(table.values)) < 0:
        room = ROOM_FOR_A_VALUE * (max(0, *table.values) - lowest)
        length = length.scale(zero=True, domainMin=lowest - room)
    return table.plot().mark_bar().encode(length, label_axis(table).scale(paddingInner=0.25))


def _labelled_bars(table: Table) -> alt.LayerChart:
    return with_values(_bars(table).encode(**series_colour(table, legend=False)))


def _stack(table: Table, length: alt.X) -> Drawing:
    return (
        table.plot()
        .mark_bar(stroke="white", strokeWidth=1)
        .encode(length, label_axis(table), order="series_rank:Q", **series_colour(table))
        .properties(width=WIDTH, height=alt.Step(ROW + 4))
    )


def _dots(table: Table, size: int) -> alt.Chart:
    dots = table.plot().mark_point(filled=True, size=size, opacity=1)
    position = value_axis(table, zero=False).axis(grid=False)
    return dots.encode(position, label_axis(table, grid=True))
