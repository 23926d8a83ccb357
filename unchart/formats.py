"""Results and query rows as text, CSV and JSON Lines."""

import csv
import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields
from functools import partial
from itertools import chain, islice
from numbers import Number
from typing import TextIO

import msgspec

from unchart.terminal import inert
from unchart_pipeline.result import Chart, Result, Row

Rows = Iterable[Sequence[object]]

# People's programs count columns, so a new one goes last.
CSV_COLUMNS = [
    "source", "status", "panel", "row_index", "kind", "title", "x_title", "y_title",
    "series", "label", "group", "x", "date", "value", "unit", "basis", "uncertainty", "measured",
    "min", "q1", "median", "q3", "max", "size", "low", "high", "box",
    "alt_text", "reasons", "error", "location", "image_name", "caption", "approved",
    "period", "full_value", "base_unit", "value_title", "confidence",
]  # fmt: skip
EXPORT_COLUMNS = [*CSV_COLUMNS, "figure_id", "book", "page", "image_hash"]
NOT_IN_TEXT = ("box", "period", "full_value", "base_unit", "value_title")
BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel opens a CSV file in the system's old code page."""

FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
PLAIN_NUMBER = re.compile(r"[+-]?[0-9]+([.,][0-9]+)?%?")
ROWS_FOR_WIDTHS = 1000  # a longer table streams, and its later rows may be ragged
MAX_PADDING = 80

_json = msgspec.json.Encoder(enc_hook=str, decimal_format="number")


def json_line(value: object) -> str:
    """JSON escapes the C0 controls itself, and terminals obey the C1 range too."""
    text = _json.encode(value).decode()
    return re.sub("[\x7f-\x9f\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", text) + "\n"


def csv_cell(value: object) -> str:
    """A cell that no spreadsheet takes for a formula."""
    text = inert(_text(value), keep="\t\r\n")
    risky = not _is_number(value) and FORMULA.match(text) and not PLAIN_NUMBER.fullmatch(text)
    return f"'{text}" if risky else text


def rows_as_csv(out: TextIO, columns: Sequence[str], rows: Rows) -> None:
    csv.writer(out).writerows(map(csv_cell, row) for row in chain([columns], rows))


def distinct_names(columns: Sequence[str]) -> list[str]:
    """A join may repeat a name, which must not hide a value."""
    keys: list[str] = []
    for name in columns:
        while name in keys:
            name += "_"
        keys.append(name)
    return keys


def rows_as_jsonl(out: TextIO, columns: Sequence[str], rows: Rows) -> None:
    keys = distinct_names(columns)
    out.writelines(json_line(dict(zip(keys, row, strict=True))) for row in rows)


def rows_as_table(out: TextIO, columns: Sequence[str], rows: Rows) -> None:
    out.writelines(f"{line}\n" for line in table_lines(columns, rows))


def table_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    rest = iter(rows)
    first = list(islice(rest, ROWS_FOR_WIDTHS))
    samples = list(zip(columns, *first, strict=True))
    widths = [min(max(_width(inert(_text(v))) for v in sample), MAX_PADDING) for sample in samples]
    numeric = [any(map(_is_number, sample)) for sample in samples]
    for row in chain([columns, ["-" * width for width in widths]], first, rest):
        cells = []
        for value, width, right in zip(row, widths, numeric, strict=True):
            text = inert(_text(value))
            padding = " " * (width - _width(text))
            cells.append(padding + text if right else text + padding)
        yield "  ".join(cells).rstrip()


def results_as_jsonl(out: TextIO, results: Iterable[Result]) -> None:
    for result in results:
        out.write(json_line(result))
        out.flush()


def results_as_csv(
    out: TextIO, results: Iterable[Result], columns: Sequence[str] = CSV_COLUMNS
) -> None:
    lines = chain.from_iterable(map(lines_of, results))
    rows_as_csv(out, columns, ([line.get(name) for name in columns] for line in lines))


def results_as_text(out: TextIO, results: Iterable[Result]) -> None:
    for result in results:
        verdict = ", ".join(filter(None, [result.kind, result.status.replace("_", " ")]))
        lines = [result.error, result.alt_text, *(f"Check: {reason}" for reason in result.reasons)]
        body = [inert(line) for line in lines if line]
        for chart in result.charts:
            body += _chart_lines(chart)
        where = ", ".join(filter(None, [result.source, result.location, result.image_name]))
        out.write(f"{inert(where)}: {verdict}\n")
        out.write(textwrap.indent("".join(f"{line}\n" for line in body), "  ") + "\n")
        out.flush()


RESULT_FORMATS: dict[str, Callable[[TextIO, Iterable[Result]], None]] = {
    "text": results_as_text,
    "jsonl": results_as_jsonl,
    "csv": results_as_csv,
}
EXPORT_FORMATS: dict[str, Callable[[TextIO, Iterable[Result]], None]] = {
    "jsonl": results_as_jsonl,
    "csv": partial(results_as_csv, columns=EXPORT_COLUMNS),
}
ROW_FORMATS: dict[str, Callable[[TextIO, Sequence[str], Rows], None]] = {
    "table": rows_as_table,
    "jsonl": rows_as_jsonl,
    "csv": rows_as_csv,
}


def lines_of(result: Result) -> Iterator[dict[str, object]]:
    """A line for each value, or one for a figure that has none, so that no figure goes unseen."""
    figure = {**vars(result), "reasons": " ".join(result.reasons) or None}
    values = [
        {**vars(chart), **vars(row), "panel": panel, "row_index": index}
        for panel, chart in enumerate(result.charts)
        for index, row in enumerate(chart.rows)
    ]
    return (figure | value for value in values or [{}])


def _chart_lines(chart: Chart) -> list[str]:
    if not chart.rows:
        return []
    names = [field.name for field in fields(Row) if field.name not in NOT_IN_TEXT]
    shown = [name for name in names if any(vars(row)[name] is not None for row in chart.rows)]
    table = table_lines(shown, ([vars(row)[name] for name in shown] for row in chart.rows))
    return ["", *([inert(chart.title)] if chart.title else []), *table]


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, tuple | list | dict):
        return _json.encode(value).decode()
    if isinstance(value, bytes | memoryview):
        return value.hex()
    return str(value)


def _is_number(value: object) -> bool:
    return isinstance(value, Number)


def _width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(letter) in "WF" else not unicodedata.combining(letter)
        for letter in text
    )
