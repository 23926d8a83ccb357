"""What becomes of the reviews that 0.1.0 stored when their PDF is cut again."""

from dataclasses import replace

import pytest
from sqlalchemy import select

import unchart_migrations as migrations
from tests.support import first_release
from unchart_db import recut
from unchart_db.decisions import review_state
from unchart_db.tables import reviewed_pages
from unchart_pipeline.books.bookmark import Bookmark
from unchart_pipeline.books.unpack import unpack
from unchart_pipeline.runs import carried_runs
from unchart_workers.storage import hash_of


@pytest.fixture
def upgraded(empty_database):
    first_release.load(empty_database)
    migrations.upgrade(empty_database)
    return empty_database


def test_a_review_follows_the_same_pixels_and_is_named_where_they_differ(upgraded):
    batch = unpack(first_release.LIBRARY / "report.pdf", "report.pdf", Bookmark())
    [figure] = batch.images
    assert carried_runs(figure.data)

    def outcome(connection, image):
        holder = connection.scalar(select(reviewed_pages.c.holder))
        now = recut.as_reviewed(connection, replace(batch, images=[image]))
        [key] = recut.keys_of(connection, holder, now, [name := hash_of(now.images[0].data)])
        decided = review_state(connection, key, name).decisions
        return decided.approved, decided.alt_text, recut.unmatched(connection, holder, {key})

    second_on_its_page = replace(figure, place=replace(figure.place, repeat=1))
    for same in (figure, second_on_its_page):
        assert upgraded.read(outcome, same) == (True, "Dogs lead.", None)
    on_another_page = replace(figure, place=replace(figure.place, location="page 2"))
    for other in (replace(figure, data=figure.data + b"\0"), on_another_page):
        *review, note = upgraded.read(outcome, other)
        assert (review, "page 1 match no figure" in note) == ([False, None], True)
