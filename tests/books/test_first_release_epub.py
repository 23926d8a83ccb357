"""Books that version 0.1.0 described are described again."""

import pytest

from tests.support import first_release
from tests.support.books import (
    CHAPTER,
    DESCRIPTIONS,
    described,
    entries_of,
    images_of,
    pets,
    wording,
    zipped,
)

NEW = wording(pets(77))


def old(name):
    return (first_release.FOLDER / "described" / f"{name}.epub").read_bytes()


def alt_texts(book):
    return [image.place.present_alt_text for image in images_of(book)]


@pytest.mark.parametrize("name", ["epub2", "epub3"])
def test_its_words_are_brought_up_to_date_and_nothing_is_doubled(name):
    copy, _ = described(old(name), NEW)
    before, after = entries_of(old(name)), entries_of(copy)
    assert alt_texts(copy) == [NEW.alt_text, "Dogs lead"]
    assert b"<td>48</td>" in before[DESCRIPTIONS]
    assert after[DESCRIPTIONS].count(b"<td>77</td>") == 2
    assert b"<td>48</td>" not in after[DESCRIPTIONS]
    assert after[CHAPTER].count(b"<a ") == before[CHAPTER].count(b"<a ") == 2
    for mark in (b"unchart-descriptions.xhtml", b">alternativeText<"):
        assert after["book/package.opf"].count(mark) == before["book/package.opf"].count(mark)
    assert after.keys() == before.keys()
    assert described(copy, NEW)[0] == copy


def test_what_a_person_edited_since_stays():
    entries = entries_of(old("epub3"))
    entries[CHAPTER] = entries[CHAPTER].replace(b'alt="Bar chart', b'alt="My chart')
    entries[DESCRIPTIONS] = entries[DESCRIPTIONS].replace(b"<td>48</td>", b"<td>49</td>")
    copy, _ = described(zipped(entries), NEW)
    assert alt_texts(copy)[0].startswith("My chart")
    assert entries_of(copy)[DESCRIPTIONS].count(b"<td>49</td>") == 2


def test_its_reviewed_words_outlast_an_unchecked_reading():
    copy, _ = described(old("reviewed"), wording(pets(status="needs_review")))
    assert alt_texts(copy) == alt_texts(old("reviewed"))
    assert entries_of(copy)[DESCRIPTIONS].count(b"<td>50</td>") == 2
