"""Every word that goes into an EPUB is marked with the language that it is in."""

import re

import pytest

from tests.support.books import CHAPTER, described, entries_of, epub, images_of, pets
from unchart_pipeline.books.wording import Wording
from unchart_pipeline.describe import describe
from unchart_pipeline.languages import language_for

CHART = '<figure><figcaption>Hunde<img src="../chart.png" alt=""/></figcaption></figure>'
GERMAN = "<p>Wir sehen, dass der Mittelwert mit jeder Stichprobe etwas abweicht.</p>"
DESCRIPTIONS = "book/unchart-descriptions.xhtml"


def in_language(tag, **more):
    words = describe(pets(), language=language_for(tag), tabled=True)
    return Wording(**vars(words) | more, reading=pets())


def marks(book, name):
    return re.findall(r'<(\w+)[^>]* xml:lang="([^"]*)"', entries_of(book)[name].decode())


def test_a_book_that_declares_english_gets_german_and_nothing_else():
    book = epub(GERMAN + CHART, language="en-US")
    copy, report = described(book, in_language("de"))
    assert marks(copy, CHAPTER) == [("html", "en-US"), ("img", "de"), ("a", "de")]
    assert {tag for _, tag in marks(copy, DESCRIPTIONS)} == {"de"}
    page = entries_of(copy)[DESCRIPTIONS].decode()
    assert "Beschreibungen der" in page and not re.search("Description |Back to|Values", page)
    assert report.notes[0] == "The book declares the language en-US, but its text is in de."
    assert images_of(copy)[0].place.caption == "Hunde"
    assert described(copy, in_language("de"))[0] == copy


def test_another_language_takes_the_place_of_every_earlier_word():
    book = epub(GERMAN + CHART, language="de")
    english, _ = described(book, in_language("en"), write_in="en")
    again, fresh = (
        described(start, in_language("fr"), write_in="fr")[0] for start in (english, book)
    )
    for name in (CHAPTER, DESCRIPTIONS):
        assert entries_of(again)[name] == entries_of(fresh)[name]


@pytest.mark.parametrize(("text", "tag"), [("כלבים וחתולים", "he"), ("The dogs of the town", "en")])
def test_an_editor_s_words_are_marked_as_what_they_are(text, tag):
    own = {"own_alt_text": True, "own_long_description": True, "book_language": "he"}
    wording = in_language("en", alt_text=text, long_description=text, reviewed=True, **own)
    copy, report = described(epub(CHART, language="he"), wording)
    assert marks(copy, CHAPTER)[1:] == [("img", tag), ("a", "en")]
    assert (("p", "he") in marks(copy, DESCRIPTIONS)) == (tag == "he")
    assert "its words are English, and marked so" in report.notes[0]
