"""A table's numbers in words and figures, for those who cannot see the designs."""

from unchart_pipeline.redesign.table import Table
from unchart_pipeline.redesign.text import number

BOX = {
    "min": "Minimum",
    "q1": "Lower quartile",
    "median": "Median",
    "q3": "Upper quartile",
    "max": "Maximum",
}
PLACES = {"time": "Time", "numbers": "x", "categories": "Label"}


def values_of(table: Table) -> tuple[list[str], list[list[str]]]:
    """The headings, and a line for each row, with every column that any row has."""
    dimension, is_box = table.dimension, table.all_have(*BOX)
    value = table.value_title or "Value"
    headings = {
        "series": "Series",
        "point": "Label",
        "label": dimension.title or PLACES[dimension.scale],
        **({} if is_box else {"text": value}),
        **{field: f"{name}, {value}" if table.value_title else name for field, name in BOX.items()},
        "low": "From" if table.floating else "Low",
        "high": "To" if table.floating else "High",
        "size": "Size",
    }
    if not dimension.continuous:
        del headings["point"]
    fields = [f for f in headings if any(record.get(f, "") != "" for record in table.records)]
    lines = []
    for record in sorted(table.records, key=lambda record: record["series_rank"]):
        if dimension.continuous and dimension.scale == "numbers":
            record = record | {"label": record["x"]}
        cells = (record.get(field, "") for field in fields)
        lines.append([cell if isinstance(cell, str) else number(cell) for cell in cells])
    return [headings[field] for field in fields], lines
