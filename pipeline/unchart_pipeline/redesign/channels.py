"""The encodings that several designs share."""

from typing import Any

import altair as alt

from unchart_pipeline.redesign.style import INK, WIDTH
from unchart_pipeline.redesign.table import Table, by

Drawing = alt.Chart | alt.LayerChart | alt.FacetChart
ROW = 26  # pixels for each label of a list
FACET_COLUMNS = 3


def label_axis(table: Table, *, grid: bool = False) -> alt.Y:
    return alt.Y("label:N", sort=by("rank"), title=table.place_title, axis=alt.Axis(grid=grid))


def value_axis(table: Table, *, zero: bool, field: str = "value") -> alt.X:
    """A length shows a value only from zero. A position can do without it."""
    scale = alt.Scale(zero=True) if zero else alt.Scale(zero=False, padding=16)
    return alt.X(f"{field}:Q", title=table.value_title, scale=scale)


def series_colour(table: Table, *, legend: bool = True) -> dict[str, Any]:
    if table.series == 1:
        return {}
    key = alt.Legend(title=None) if legend else None
    return {"color": alt.Color("series:N", sort=by("series_rank"), legend=key)}


def series_look(table: Table) -> dict[str, Any]:
    """Shape as well as colour, so that points can be told apart in print."""
    shape = alt.Shape("series:N", sort=by("series_rank"), legend=alt.Legend(title=None))
    return series_colour(table) | ({"shape": shape} if table.series > 1 else {})


def with_values(marks: alt.Chart) -> alt.LayerChart:
    """Each value printed past the end of its bar."""
    text = marks.mark_text(
        align=alt.ExprRef("datum.value < 0 ? 'right' : 'left'"),
        dx=alt.ExprRef("datum.value < 0 ? -5 : 5"),
        aria=False,
    )
    return marks + text.encode(text="text:N", color=alt.value(INK))


def facet_width(table: Table) -> int:
    return (WIDTH + 40) // min(table.series, FACET_COLUMNS)


def for_each_series(drawing: alt.Chart | alt.LayerChart) -> alt.FacetChart:
    series = alt.Facet("series:N", sort=by("series_rank"), title=None)
    return drawing.facet(series, columns=FACET_COLUMNS, spacing=28)
