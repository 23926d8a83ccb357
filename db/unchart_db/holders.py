"""Reviews follow a file that is renamed or moved.

A figure's key is made from its file's holder, which is the file's address unless the same bytes
were reviewed under another. Those files are remembered here, whatever becomes of their jobs.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from sqlalchemy import ColumnElement, Connection, exists, func, select, update

from unchart_db.engine import insert
from unchart_db.records import address, figure_key
from unchart_db.tables import appearances, corrections, documents, files, jobs, reviewed_files
from unchart_pipeline.books.book import Place

MAX_COPIES = 1000  # of one file, that are told apart when one of them is reviewed

known = reviewed_files.c


@dataclass(frozen=True)
class ReviewedFile:
    address: str
    content: str
    holder: str


def holder_of(connection: Connection, file_address: str, content: str | None) -> str:
    """`content` is the SHA-256 of the image or the book."""
    return holders_of(connection, [(file_address, content)])[0]


def holders_of(connection: Connection, wanted: Sequence[tuple[str, str | None]]) -> list[str]:
    """That of the same bytes, else that of an earlier edition at the address, else the address."""
    addresses, contents = {a for a, _ in wanted}, {c for _, c in wanted if c}
    related = known.address.in_(addresses) | known.content.in_(contents)
    by_content: dict[str | None, list[ReviewedFile]] = defaultdict(list)
    by_address: dict[str, str] = {}
    for row in connection.execute(select(reviewed_files).where(related).order_by(known.id)):
        by_content[row.content].append(ReviewedFile(row.address, row.content, row.holder))
        by_address[row.address] = row.holder

    def holder(path: str, content: str | None) -> str:
        same = by_content.get(content)
        return most_alike(same, path).holder if same else by_address.get(path, path)

    return [holder(*file) for file in wanted]


def most_alike(copies: Sequence[ReviewedFile], path: str) -> ReviewedFile:
    """The one whose path shares most of its last names with this; of equals, the latest."""

    def shared(copy: ReviewedFile) -> int:
        names = zip(reversed(copy.address.split("/")), reversed(path.split("/")), strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], names)))

    return max(reversed(copies), key=shared)


def adopt(connection: Connection, found: Mapping[int, tuple[str, str | None]]) -> dict[int, str]:
    """Give files their holders. They come by id, each with its address and content."""
    holders = dict(zip(found, holders_of(connection, list(found.values())), strict=True))
    for file_id, holder in holders.items():
        if holder != found[file_id][0]:
            connection.execute(update(files).where(files.c.id == file_id).values(holder=holder))
    return holders


def remember(connection: Connection, file_id: int) -> None:
    """Note a file that has a reviewed figure. The copies that jobs have of it now are noted too,
    so that each stays a file of its own."""
    for own in stored(connection, files.c.id == file_id).values():
        noted = exists().where(known.content == own.content)
        copies = {} if connection.scalar(select(noted)) else copies_of(connection, own.content)
        note(connection, [*(copy for copy in copies.values() if copy.address != own.address), own])


def note(connection: Connection, reviewed: Sequence[ReviewedFile]) -> None:
    statement = insert(connection, reviewed_files).on_conflict_do_nothing()
    connection.execute(statement, [vars(file) for file in reviewed])


def copies_of(connection: Connection, content: str) -> dict[int, ReviewedFile]:
    whole = appearances.c.image_hash == content, appearances.c.position.is_(None)
    images = select(appearances.c.file_id).where(*whole)
    books = select(documents.c.file_id).where(documents.c.book_hash == content)
    ids = connection.scalars(images.limit(MAX_COPIES)).all() or connection.scalars(books).all()
    return stored(connection, files.c.id.in_(ids))


def stored(connection: Connection, chosen: ColumnElement[bool]) -> dict[int, ReviewedFile]:
    whole = (appearances.c.file_id == files.c.id) & appearances.c.position.is_(None)
    content = func.coalesce(documents.c.book_hash, appearances.c.image_hash)
    rows = connection.execute(
        select(files.c.id, jobs.c.name, files.c.name, files.c.source, content, files.c.holder)
        .join_from(files, jobs)
        .outerjoin(documents, documents.c.file_id == files.c.id)
        .outerjoin(appearances, whole)
        .where(chosen, content.is_not(None))
    )
    return {
        id: ReviewedFile(address(*names), content, holder or address(*names))
        for id, *names, content, holder in rows
    }


def is_reviewed(connection: Connection, file_id: int) -> bool:
    keys = select(appearances.c.figure_key).where(appearances.c.file_id == file_id)
    return bool(connection.scalar(select(exists().where(corrections.c.figure_key.in_(keys)))))


def new_keys(connection: Connection, file_id: int, old: str, new: str) -> dict[int, str]:
    """The keys that a file's figures would have under another holder. An EPUB's need none."""
    figures = select(appearances).where(appearances.c.file_id == file_id)
    seen: Counter[tuple[str, str | None]] = Counter()
    keys = {}
    for figure in connection.execute(figures.order_by(appearances.c.position)):
        where, place = (figure.location, figure.image_name), None
        if figure.position:
            place = Place(location=where[0], image_name=where[1], repeat=seen[where])
            seen[where] += 1
        if figure.figure_key == figure_key(old, figure.image_hash, place):
            keys[figure.id] = figure_key(new, figure.image_hash, place)
    return keys
