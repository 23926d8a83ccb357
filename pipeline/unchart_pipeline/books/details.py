"""A figure's long description as XHTML: its paragraphs, then its tables."""

from collections.abc import Sequence

from unchart_pipeline.books.epub.markup import escaped
from unchart_pipeline.books.wording import Wording
from unchart_pipeline.describe import DataTable, data_tables


def details(wording: Wording) -> str:
    """For a place that is marked as being in `wording.language`."""
    marks = ""
    if wording.description_language != wording.language.tag:
        marks = language_marks(wording.description_language)
    lines = (line.strip() for line in (wording.long_description or "").splitlines())
    parts = [f"<p{marks}>{escaped(line)}</p>\n" for line in lines if line]
    if wording.reading:
        tables = data_tables(wording.reading, wording.language, approved=wording.approved)
        parts += map(_table, tables)
    return "".join(parts)


def language_marks(tag: str) -> str:
    return f' lang="{escaped(tag)}" xml:lang="{escaped(tag)}"'


def _table(table: DataTable) -> str:
    body = "".join(_line(cells, "row") for cells in table.rows)
    return (
        f"<table>\n<caption>{escaped(table.caption)}</caption>\n"
        f"<thead>\n{_line(table.headings, 'col')}</thead>\n<tbody>\n{body}</tbody>\n</table>\n"
    )


def _line(cells: Sequence[str], scope: str) -> str:
    header, *rest = map(escaped, cells)
    cell = '<th scope="col">{}</th>' if scope == "col" else "<td>{}</td>"
    return f'<tr><th scope="{scope}">{header}</th>{"".join(map(cell.format, rest))}</tr>\n'
