"""Designs for values along an axis: lines, areas and points."""

import altair as alt
import numpy as np

from unchart_pipeline.redesign.channels import (
    Drawing,
    facet_width,
    for_each_series,
    series_colour,
    series_look,
)
from unchart_pipeline.redesign.layout import spread
from unchart_pipeline.redesign.style import HEIGHT, INK, QUIET, WIDTH, Json
from unchart_pipeline.redesign.table import Table, by, plot

MAX_MARKED_POINTS = 24  # in a series; more would hide the line
MARGIN = 0.06  # of the range of values, above and below them
LOG_SPAN = 1000  # values that differ by more would lie flat on a linear scale


def lines(table: Table) -> Drawing:
    """Each line is named at its end."""
    scale = _value_scale(table)
    drawn = _lines(table).encode(**series_colour(table, legend=False))
    if table.series == 1:
        return drawn.properties(width=WIDTH, height=HEIGHT)
    along = "x" if _numeric(table) else "place"
    ends = list({r["series"]: r for r in sorted(table.records, key=lambda r: r[along])}.values())
    level = np.log10 if _logarithmic(table) else np.asarray
    low, high = level(scale.domain)
    wanted = HEIGHT * (high - level([end["value"] for end in ends])) / (high - low)
    placed = zip(ends, spread(wanted.tolist(), 0, HEIGHT), strict=True)
    names = plot([end | {"level": y} for end, y in placed]).encode(
        y=alt.Y("level:Q", scale=None, axis=None)
    )
    keys = names.mark_square(size=60, opacity=1, aria=False).encode(
        x=alt.value(WIDTH + 14), **series_colour(table, legend=False)
    )
    texts = names.mark_text(align="left", limit=180, aria=False)
    texts = texts.encode(x=alt.value(WIDTH + 24), text="series:N")
    return (drawn + keys + texts).properties(width=WIDTH, height=HEIGHT)


def line_multiples(table: Table) -> Drawing:
    drawn = _lines(table).encode(**series_colour(table, legend=False))
    return for_each_series(drawn.properties(width=facet_width(table), height=HEIGHT // 2))


def areas(table: Table) -> Drawing:
    height = alt.Y("value:Q", stack="zero", title=table.value_title)
    # A field that describes each point would be stacked by, as if it were a series.
    drawn = alt.Chart({"values": list(table.records)}).mark_area(opacity=0.85, aria=False)
    drawn = drawn.encode(_along(table), height, order="series_rank:Q", **series_colour(table))
    return drawn.properties(width=WIDTH, height=HEIGHT)


def points(table: Table) -> Drawing:
    return _points(table).encode(**series_look(table)).properties(width=WIDTH, height=HEIGHT)


def point_multiples(table: Table) -> Drawing:
    drawn = _points(table).encode(**series_colour(table, legend=False))
    return for_each_series(drawn.properties(width=facet_width(table), height=HEIGHT // 2))


def fitted_points(table: Table) -> Drawing:
    """With each series' least-squares line."""
    ends: list[Json] = []
    for name in dict.fromkeys(record["series"] for record in table.records):
        own = [record for record in table.records if record["series"] == name]
        xs = [record["x"] for record in own]
        if len(set(xs)) > 2:
            line = np.polynomial.Polynomial.fit(xs, [record["value"] for record in own], 1)
            fitted = own[0] | {"description": f"{name} least-squares line".strip()}
            ends += [fitted | {"x": x, "value": float(line(x))} for x in (min(xs), max(xs))]
    fits = plot(ends).mark_line(color=INK, strokeDash=[6, 3], clip=True)
    fits = fits.encode(_along(table), _height(table), detail="series:N")
    drawn = _points(table).encode(**series_look(table)) + fits
    return drawn.properties(width=WIDTH, height=HEIGHT)


def is_linear(table: Table) -> bool:
    return not _logarithmic(table)


def _numeric(table: Table) -> bool:
    return table.all_have("x")


def _logarithmic(table: Table) -> bool:
    return 0 < LOG_SPAN * min(table.values) < max(table.values)


def _along(table: Table) -> alt.X:
    if not _numeric(table):
        axis = alt.Axis(labelAngle=0, labelOverlap="greedy", labelSeparation=8, labelColor=QUIET)
        return alt.X("label:O", sort=by("place"), title=table.place_title, axis=axis).scale(
            type="point", padding=0.1
        )
    xs = [record["x"] for record in table.records]
    whole = all(x == round(x) for x in xs)
    plain = alt.Axis(format="~f" if max(map(abs, xs)) < 10_000 else alt.Undefined, grid=False)
    plain.tickMinStep = 1 if whole else alt.Undefined  # years have no halves and no commas
    scale = alt.Scale(zero=False, nice=False, padding=8)
    return alt.X("x:Q", title=table.place_title, axis=plain, scale=scale)


def _value_scale(table: Table) -> alt.Scale:
    low, high = min(table.values), max(table.values)
    if _logarithmic(table):
        return alt.Scale(type="log", domain=[low / 1.5, high * 1.5], nice=False)
    margin = MARGIN * ((high - low) or abs(high) or 1)
    start = 0 if 0 <= low < high / 3 else low - margin
    return alt.Scale(domain=[start, high + margin], nice=False, zero=False)


def _height(table: Table) -> alt.Y:
    title = table.value_title
    if _logarithmic(table):
        title = f"{title}, logarithmic" if title else "Logarithmic scale"
    return alt.Y("value:Q", title=title, scale=_value_scale(table))


def _lines(table: Table) -> alt.Chart:
    marked = len(table.records) <= MAX_MARKED_POINTS * table.series
    return table.plot().mark_line(point=marked, strokeWidth=2).encode(_along(table), _height(table))


def _points(table: Table) -> alt.Chart:
    drawn = table.plot().mark_point(filled=True, size=50, opacity=0.8)
    if table.all_have("size"):
        drawn = drawn.encode(alt.Size("size:Q", legend=None).scale(zero=True, rangeMax=700))
    return drawn.encode(_along(table), _height(table))
