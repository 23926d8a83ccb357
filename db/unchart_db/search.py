"""Figures by their words, from the database's full-text index: FTS5, or GIN on a tsvector.

Words are cut and folded here, so that both databases find and rank the same figures. Each is
indexed once for every tier that it belongs to, behind that tier's digit, because neither index can
otherwise tell a title's word from another without reading each match.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, cast, column, delete, func, select, table
from sqlalchemy import Row as Record
from sqlalchemy.dialects.postgresql import TSQUERY

from unchart_db.tables import appearances, documents, figure_words, files, readings
from unchart_pipeline.progress import decode_reading

TIERS = HEADING, TABLE, ANYWHERE = "123"  # each holds the words of those before it
MAX_WORDS = 8  # of a query
MAX_LETTERS = 24  # of a word; the rest is not compared
MAX_INDEXED = 8000  # words in a tier, which keeps a tsvector under PostgreSQL's megabyte
MIN_PREFIX = 3  # letters; a shorter word must match whole
RANKED = 1000
NEWEST = 10_000  # figures that PostgreSQL reads one by one before it turns to the index

# Chinese and Japanese have no spaces, so each of their characters is a word.
WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
STROKED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
OWN_TEXTS = ("location", "image_name", "present_alt_text", "alt_text", "long_description", "error")

fts = table("figure_index", column("rowid"), column("words"))
indexed = figure_words.c


def words_of(text: str) -> list[str]:
    """Distinct, in lower case and without accents."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(c for c in letters if not unicodedata.category(c).startswith("M"))
    words = WORD.findall(text.casefold().translate(STROKED))
    return list(dict.fromkeys(word[:MAX_LETTERS] for word in words))


def index(connection: Connection, figure_ids: Collection[int]) -> None:
    """Bring the index up to date with what the views show for these figures."""
    rows = connection.execute(
        select(*appearances.c["id", "caption", *OWN_TEXTS], files.c.source, readings.c.reading)
        .add_columns(documents.c.title.label("book"))
        .join_from(appearances, files)
        .outerjoin(documents)
        .outerjoin(readings, readings.c.id == appearances.c.reading_id)
        .where(appearances.c.id.in_(figure_ids))
    )
    entries = [{"figure_id": row.id, "words": _entry(row)} for row in rows]
    connection.execute(delete(figure_words).where(indexed.figure_id.in_(figure_ids)))
    if entries:
        connection.execute(figure_words.insert(), entries)


def _entry(figure: Record[Any]) -> str:
    heading: list[str | None] = [figure.caption]
    in_table: list[str | None] = []
    rest = [figure.source, figure.book, *(getattr(figure, name) for name in OWN_TEXTS)]
    if figure.reading:
        reading = decode_reading(figure.reading)
        heading += [reading.title, reading.subtitle, *(chart.title for chart in reading.charts)]
        in_table += [*reading.labels, *(cell for line in reading.cells for cell in line)]
        in_table += [curve.name for sketch in reading.sketches for curve in sketch.curves]
        for chart in reading.charts:
            in_table += [chart.x_title, chart.y_title]
            for row in chart.rows:
                in_table += [row.series, row.label, row.group, row.unit, row.value_title]
        rest += reading.notes
    tiers = zip(TIERS, (heading, heading + in_table, heading + rest + in_table), strict=True)
    return " ".join(tier + word for tier, texts in tiers for word in _words_in(texts))


def _words_in(texts: Iterable[str | None]) -> list[str]:
    return words_of(" ".join(dict.fromkeys(filter(None, texts))))[:MAX_INDEXED]


def best(connection: Connection, query: str, among: Select[Any], limit: int = RANKED) -> list[int]:
    """The ids of up to `limit` figures that have a word beginning with each of the query's.

    `among` selects `appearances.id`. Figures with all the words in their title or caption come
    first, then those with them in their table, then the rest. Where a tier has more than `limit`,
    only some of it is ranked, so that a common word takes no longer than a rare one.
    """
    words = words_of(query)[:MAX_WORDS]
    found: dict[int, str] = {}
    for tier in TIERS if words else ():
        if len(found) < limit:
            found |= _some(connection, [tier + word for word in words], among, limit)
    return sorted(found, key=lambda id: (_score(found[id], words), id), reverse=True)[:limit]


def matching(connection: Connection, query: str, among: Select[Any], after: int) -> Select[Any]:
    """All that `best` chooses from, in the order of their ids."""
    terms = [ANYWHERE + word for word in words_of(query)[:MAX_WORDS]] or [ANYWHERE]
    chosen, key = _having(connection, terms, among)
    return chosen.where(key > after).order_by(key)


def _score(entry: str, words: Sequence[str]) -> tuple[int, int, int, int]:
    """By the worst tier that a word is in, then all their tiers, whole words, and a short title."""
    entry = " " + entry.replace("'", "") + " "  # PostgreSQL quotes each word
    tiers = [sum(f" {t}{word}{_end(t + word)}" in entry for t in TIERS) for word in words]
    whole = sum(f" {tier}{word} " in entry for tier in TIERS for word in words)
    return min(tiers), sum(tiers), whole, -entry.count(f" {HEADING}")


def _end(term: str) -> str:
    return "" if len(term) > MIN_PREFIX else " "


def _having(
    connection: Connection, terms: Sequence[str], among: Select[Any]
) -> tuple[Select[Any], ColumnElement[int]]:
    """Also the column of ids whose order the index gives. Terms hold only letters and digits."""
    if connection.dialect.name == "sqlite":
        wanted = " ".join(f'"{term}"' + ("" if _end(term) else "*") for term in terms)
        # With `+ 0`, SQLite cannot start from a job's figures and ask the index about each.
        chosen = among.join(fts, appearances.c.id == fts.c.rowid + 0)
        return chosen.where(fts.c.words.match(wanted)), fts.c.rowid
    wanted = " & ".join(f"'{term}'" + ("" if _end(term) else ":*") for term in terms)
    chosen = among.join(figure_words, indexed.figure_id == appearances.c.id)
    return chosen.where(indexed.words.bool_op("@@")(cast(wanted, TSQUERY))), indexed.figure_id


def _some(
    connection: Connection, terms: Sequence[str], among: Select[Any], limit: int
) -> dict[int, str]:
    chosen, key = _having(connection, terms, among)
    if connection.dialect.name == "sqlite":
        ids = connection.scalars(chosen.order_by(key.desc()).limit(limit)).all()
    else:
        ids = _some_from_postgres(connection, chosen, limit)
    entries = select(indexed.figure_id, indexed.words).where(indexed.figure_id.in_(ids))
    return dict(connection.execute(entries).all()) if ids else {}


def _some_from_postgres(connection: Connection, chosen: Select[Any], limit: int) -> Sequence[int]:
    """GIN gathers every match before it gives one, which is slow for a common word, and the
    planner may hope to meet a rare word by reading everything. So each gets its own way."""
    key = indexed.figure_id
    last = connection.scalar(select(func.max(key))) or 0
    _plan(connection, by_index=False)
    newest = chosen.where(key > last - NEWEST).order_by(key.desc()).limit(limit)
    ids = connection.scalars(newest).all()
    if len(ids) < limit and last > NEWEST:
        _plan(connection, by_index=True)
        older = chosen.where(key + 0 <= last - NEWEST).limit(limit - len(ids))
        ids = [*ids, *connection.scalars(older)]
    _plan(connection, by_index=None)
    return ids


def _plan(connection: Connection, by_index: bool | None) -> None:
    def switch(on: bool) -> str:
        return "DEFAULT" if on or by_index is None else "off"

    connection.exec_driver_sql(
        f"SET LOCAL enable_bitmapscan = {switch(bool(by_index))};"
        + "".join(
            f"SET LOCAL {name} = {switch(False)};"
            for name in ("enable_seqscan", "enable_mergejoin", "enable_hashjoin", "jit")
        )
    )
