"""Figures by their words, from the database's full-text index: FTS5, or GIN on a tsvector.

Words are cut and folded here, so that both databases find and rank the same figures. Each is
indexed once for every tier that it belongs to, behind that tier's digit, because neither index can
otherwise tell a title's word from another without reading each match.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, cast, column, delete, func, select, table
from sqlalchemy import Row as Record
from sqlalchemy.dialects.postgresql import TSQUERY

from unchart_db.tables import appearances, documents, figure_words, files, readings
from unchart_pipeline.progress import decode_reading

TIERS = HEADING, TABLE, ANYWHERE = "123"  # each holds the words of those before it
MAX_WORDS = 8  # of a query
MAX_LETTERS = 24  # of a word; the rest is not compared
MAX_INDEXED = 250_000  # bytes of a tier, which keeps a tsvector under PostgreSQL's megabyte
MIN_PREFIX = 3  # letters; a shorter word must match whole
RANKED = 1200  # figures: more than a page and the thousand that are counted beyond it
SAMPLE = 200  # of the newest figures, which show what words are common
COMMON = 0.1  # of the figures
NEWEST = 15_000  # figures that are read in turn for common words, before the index is asked

# Chinese and Japanese have no spaces, so each of their characters is a word.
WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
STROKED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
OWN_TEXTS = ("location", "image_name", "present_alt_text", "alt_text", "long_description", "error")

Score = tuple[int, int, int, int]
Ranked = tuple[Score, int]

fts = table("figure_index", column("rowid"), column("figure_index"))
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
    words = " ".join(words_of(" ".join(dict.fromkeys(filter(None, texts)))))
    return words.encode()[:MAX_INDEXED].decode(errors="ignore").split()


def best(connection: Connection, query: str, among: Select[Any]) -> list[int]:
    """The ids of up to `RANKED` figures that have a word beginning with each of the query's.

    `among` selects `appearances.id`. Figures with all the words in their title or caption come
    first, then those with them in their table, then the rest. Where a tier has too many, only some
    of it is ranked, so that a common word takes no longer than a rare one.
    """
    return [id for _, id in _ranked(connection, _query_words(query), among)]


def following(
    connection: Connection, query: str, among: Select[Any], count: int, after: int = 0
) -> list[int]:
    """The matches after this figure: the `best`, and behind them all others by id."""
    words = _query_words(query)
    ranked = _ranked(connection, words, among)
    ids = [id for _, id in ranked]
    start = _place(connection, words, among, ranked, after) if after else 0
    if start is None:
        return _unranked(connection, words, among.where(appearances.c.id > after), ids, count)
    found = [id for id in ids[start:] if id != after][:count]
    return found + _unranked(connection, words, among, ids, count - len(found))


def preceding(
    connection: Connection, query: str, among: Select[Any], count: int, before: int
) -> list[int]:
    """The same backwards, the nearest first."""
    words = _query_words(query)
    ranked = _ranked(connection, words, among)
    ids = [id for _, id in ranked]
    end = _place(connection, words, among, ranked, before)
    earlier = among.where(appearances.c.id < before)
    found = _unranked(connection, words, earlier, ids, count, True) if end is None else []
    return (found + ids[:end][::-1])[:count]


def _query_words(query: str) -> list[str]:
    return words_of(query)[:MAX_WORDS]


def _ranked(connection: Connection, words: Sequence[str], among: Select[Any]) -> list[Ranked]:
    newest = select(figure_words).order_by(indexed.figure_id.desc()).limit(SAMPLE)
    sample = {id: _spaced(entry) for id, entry in connection.execute(newest)}
    found: dict[int, str] = {}
    for tier in TIERS if words else ():
        if len(found) < RANKED:
            found |= _some(connection, [tier + word for word in words], among, sample)
    scored = ((_score(entry, words), id) for id, entry in found.items())
    return sorted(scored, reverse=True)[:RANKED]


def _place(
    connection: Connection,
    words: Sequence[str],
    among: Select[Any],
    ranked: Sequence[Ranked],
    figure_id: int,
) -> int | None:
    """How many rank above a figure, which may have left the list, as an approved one leaves the
    queue. None where it is behind them all."""
    entry = connection.scalar(select(indexed.words).where(indexed.figure_id == figure_id))
    own = _score(entry or "", words), figure_id
    listed = connection.scalar(among.where(appearances.c.id == figure_id))
    above = sum(other > own for other in ranked)
    return None if above == RANKED or (listed and own not in ranked and own[0][0]) else above


def _unranked(
    connection: Connection,
    words: Sequence[str],
    among: Select[Any],
    ranked: Sequence[int],
    count: int,
    backwards: bool = False,
) -> list[int]:
    if len(ranked) < RANKED or count <= 0:
        return []
    chosen, key = _having(connection, [ANYWHERE + word for word in words], among)
    chosen = chosen.where(appearances.c.id.not_in(ranked))
    return list(connection.scalars(chosen.order_by(key.desc() if backwards else key).limit(count)))


def _score(entry: str, words: Sequence[str]) -> Score:
    """By the worst tier that a word is in, then all their tiers, whole words, and a short title."""
    entry = _spaced(entry)
    tiers = [sum([_needle(tier + word) in entry for tier in TIERS]) for word in words]
    whole = sum([f" {tier}{word} " in entry for tier in TIERS for word in words])
    return min(tiers), sum(tiers), whole, -entry.count(f" {HEADING}")


def _spaced(entry: str) -> str:
    return " " + entry.replace("'", "") + " "  # PostgreSQL quotes each word


def _needle(term: str) -> str:
    return f" {term}" if _is_prefix(term) else f" {term} "


def _is_prefix(term: str) -> bool:
    return len(term) > MIN_PREFIX  # with its tier's digit


def _having(
    connection: Connection, terms: Sequence[str], among: Select[Any]
) -> tuple[Select[Any], ColumnElement[int]]:
    """Also the column of ids whose order the index gives. Terms hold only letters and digits."""
    if connection.dialect.name == "sqlite":
        wanted = " ".join(f'"{term}"' + "*" * _is_prefix(term) for term in terms)
        # With `+ 0`, SQLite cannot start from a job's figures and ask the index about each.
        chosen = among.join(fts, appearances.c.id == fts.c.rowid + 0)
        return chosen.where(fts.c.figure_index.match(wanted)), fts.c.rowid
    chosen = among.join(figure_words, indexed.figure_id == appearances.c.id)
    return chosen.where(indexed.words.bool_op("@@")(_tsquery(terms))), indexed.figure_id


def _tsquery(terms: Sequence[str]) -> ColumnElement[str]:
    return cast(" & ".join(f"'{term}'" + ":*" * _is_prefix(term) for term in terms), TSQUERY)


def _some(
    connection: Connection, terms: Sequence[str], among: Select[Any], sample: Mapping[int, str]
) -> dict[int, str]:
    """Up to `RANKED` matches, with their entries.

    Either index gathers every figure that has a prefix before it gives one. So it is asked only
    for the words that the sample shows to be rare, and for common ones the newest are read in turn.
    """
    key = indexed.figure_id
    rare = [t for t in terms if sum(_needle(t) in e for e in sample.values()) < COMMON * SAMPLE]
    chosen, order = _having(connection, rare or terms, among)
    if connection.dialect.name == "sqlite":
        chosen = chosen.join(figure_words, key == order + 0).order_by(order.desc())
    found: dict[int, str] = {}
    if not rare:
        first = max(sample) - NEWEST
        newest = among.join(figure_words, key + 0 == appearances.c.id).where(key > first)
        found = _with_all(connection, terms, newest.order_by(key.desc()).limit(RANKED))
        chosen = chosen.where(key + 0 <= first)
    if len(found) < RANKED:
        found |= _with_all(connection, terms, chosen.limit(RANKED - len(found)))
    return found


def _with_all(connection: Connection, terms: Sequence[str], chosen: Select[Any]) -> dict[int, str]:
    """Checks each entry itself, which no index serves."""
    chosen = chosen.add_columns(indexed.words)
    if connection.dialect.name == "sqlite":
        entry = " " + indexed.words + " "
        there = (func.instr(entry, _needle(term)) > 0 for term in terms)
        return {row.id: row.words for row in connection.execute(chosen.where(*there))}
    # The planner may hope to meet a rare word by reading everything.
    plans = ("enable_seqscan", "enable_mergejoin", "enable_hashjoin", "jit")
    connection.exec_driver_sql("".join(f"SET LOCAL {plan} = off;" for plan in plans))
    rows = connection.execute(chosen.where(func.ts_match_vq(indexed.words, _tsquery(terms)))).all()
    connection.exec_driver_sql("".join(f"SET LOCAL {plan} = DEFAULT;" for plan in plans))
    return {row.id: row.words for row in rows}
