"""Results and query rows as text, CSV and JSON Lines."""

import csv
import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import chain, islice
from numbers import Number
from typing import TextIO

import msgspec

from unchart.terminal import inert
from unchart_pipeline.result import Chart, Result, Row

Rows = Iterable[Sequence[object]]

ROW_FIELDS = [field.name for field in fields(Row)]
CHART_FIELDS = ["kind", "title", "x_title", "y_title"]
CSV_COLUMNS = [
    "source", "status", "panel", "row_index", *CHART_FIELDS, *ROW_FIELDS,
    "alt_text", "reasons", "error", "location", "image_name", "caption", "approved",
]  # fmt: skip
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


def rows_as_jsonl(out: TextIO, columns: Sequence[str], rows: Rows) -> None:
    keys: list[str] = []
    for name in columns:  # a join may repeat a name, which must not hide a value
        while name in keys:
            name += "_"
        keys.append(name)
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


def results_as_csv(out: TextIO, results: Iterable[Result]) -> None:
    rows_as_csv(out, CSV_COLUMNS, chain.from_iterable(map(_csv_rows, results)))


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
ROW_FORMATS: dict[str, Callable[[TextIO, Sequence[str], Rows], None]] = {
    "table": rows_as_table,
    "jsonl": rows_as_jsonl,
    "csv": rows_as_csv,
}


def _csv_rows(result: Result) -> Iterator[list[object]]:
    """A line for each value, or one for a figure that has none, so that no figure goes unseen."""
    figure = {**vars(result), "reasons": " ".join(result.reasons)}
    values = [
        {**vars(chart), **vars(row), "panel": panel, "row_index": index}
        for panel, chart in enumerate(result.charts)
        for index, row in enumerate(chart.rows)
    ]
    for value in values or [{}]:
        cells = figure | value
        yield [cells.get(column) for column in CSV_COLUMNS]


def _chart_lines(chart: Chart) -> list[str]:
    if not chart.rows:
        return []
    shown = [
        n for n in ROW_FIELDS if n != "box" and any(vars(r)[n] is not None for r in chart.rows)
    ]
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
