"""The catalogues, each language's numbers and dates, and telling which language a text is in."""

import ast
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from unchart_pipeline.describe import data_tables, describe
from unchart_pipeline.describe.wording.amounts import amount
from unchart_pipeline.errors import SetupError
from unchart_pipeline.languages import CODES, chosen_language, language_for, real_language
from unchart_pipeline.languages.language import FOLDER
from unchart_pipeline.result import Chart, Reading, Row

PROSE = {
    "en": "The mean of the sample is not that of the town, and it varies with each draw.",
    "de": "Wir sehen, dass der Mittelwert mit jeder Stichprobe etwas von dem der Stadt abweicht.",
    "fr": "La moyenne des tirages est proche de celle du village, et nous la notons ici.",
    "es": "La media de las muestras y el valor de los pueblos son parecidos, pero no iguales.",
    "it": "La media dei campioni non è quella della città, anche se gli scarti sono piccoli.",
    "pt": "A média das amostras não é a mesma da cidade, mas os desvios são pequenos em um ano.",
}
DUTCH = "Het gemiddelde van de steekproef is niet dat van de stad, en het wisselt per trekking. "
GALICIAN = "A media das mostras non é a mesma da cidade, pero os desvíos dos anos son pequenos. "


@pytest.fixture(scope="module")
def messages():
    """All that the code asks a language to say. Each must be a literal."""
    found = set()
    for path in FOLDER.parent.rglob("*.py"):
        source = path.read_text()
        for node in ast.walk(ast.parse(source if "say" in source else "")):
            function = getattr(node, "func", None)
            name = getattr(function, "attr", None) or getattr(function, "id", None)
            if name in ("say", "say_count", "gettext") and not isinstance(node.args[0], ast.Name):
                texts = tuple(map(ast.literal_eval, node.args[: 1 + (name == "say_count")]))
                found.add(texts if name == "say_count" else texts[0])
    return found


def slots(text):
    return {name.lower() for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("code", CODES[1:])
def test_a_catalogue_has_every_message_with_its_slots(code, messages):
    with (FOLDER / f"{code}.po").open("rb") as file:
        catalogue = [message for message in read_po(file, abort_invalid=True) if message.id]
    assert {message.id for message in catalogue} == messages
    for message in catalogue:
        forms = (message.id, message.string)
        for english, translated in zip(*forms, strict=True) if message.pluralizable else [forms]:
            assert translated and slots(translated) == slots(english), english


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en-GB", "Line chart titled “X”. Values rise from about 1,200.5% in March 2020 to about"),
        ("de", "Liniendiagramm „X“. Die Werte steigen von etwa 1.200,5 % im März 2020 auf etwa"),
        ("fr", "Graphique en courbes « X ». Les valeurs montent d’environ 1 200,5 % en mars 2020"),
        ("es", "Gráfico de líneas «X». Los valores suben de cerca de 1.200,5 % en marzo de 2020"),
        ("it", "Grafico a linee «X». I valori salgono da circa 1.200,5% a marzo 2020 a circa"),
        ("pt", "Gráfico de linhas “X”. Os valores sobem de cerca de 1.200,5% em março de 2020"),
    ],
)
def test_sentences_numbers_and_dates_are_the_language_s_own(code, text):
    rows = (
        Row(label="Mar 2020", value=1200.5, unit="%"),
        Row(label="Apr 2020", value=1201, unit="%"),
    )
    reading = Reading(
        kind="line", status="read", charts=(Chart(kind="line", title="X", rows=rows),)
    )
    words = describe(reading, language=language_for(code))
    assert (" ".join(words.alt_text.split())[: len(text)], words.written_in) == (text, code)


def test_a_table_is_in_the_language_too():
    chart = Chart(kind="bar", rows=(Row(label="Hunde", value=2.5),))
    [table] = data_tables(Reading(kind="bar", status="read", charts=(chart,)), language_for("de"))
    assert (table.caption, *table.headings, *table.rows[0]) == (
        "Werte", "Kategorie", "Wert", "Hunde", "etwa 2,5",
    )  # fmt: skip


@pytest.mark.parametrize(
    ("code", "value", "unit", "text"),
    [
        ("de", 3, "billion $", "3 Milliarden $"),
        ("en", 3, "Mrd. €", "€3 billion"),
        ("es", 3, "billion tonnes", "3 mil millones de tonnes"),
        ("fr", -1.5, "€", "−1,50 €"),
        ("de-CH", 1200.5, None, "1'200.5"),
    ],
)
def test_amounts(code, value, unit, text):
    said = amount(language_for(code), value, unit)
    assert " ".join(said.split()).replace("’", "'") == text


@pytest.mark.parametrize("code", PROSE)
@pytest.mark.parametrize("declared", ["en-US", "fr", None, "not a tag"])
def test_the_text_outweighs_what_is_declared(code, declared):
    assert real_language(PROSE[code], declared).partition("-")[0] == code


@pytest.mark.parametrize(
    ("text", "declared", "tag"),
    [
        (PROSE["de"], "de-CH", "de-CH"),
        ("Kapitel 1", "de", "de"),
        ("", None, None),
        (DUTCH * 9, "nl", "nl"),
        (DUTCH * 9, "en-US", "und"),
        (GALICIAN * 9, "gl", "gl"),
        (PROSE["en"], "nl", "en"),
    ],
)
def test_a_declaration_stands_unless_the_text_contradicts_it(text, declared, tag):
    assert real_language(text, declared) == tag


def test_other_books_get_english_and_other_requests_are_refused():
    tags = [
        language_for(tag).tag for tag in ("he", "und", None, "del", "PT_br", "de-ZZ", "de-1996")
    ]
    assert tags == ["en", "en", "en", "en", "pt-BR", "de", "de"]
    for code in ("nl", "", "de fr", "../de"):
        with pytest.raises(SetupError, match="Choose from en, de, es, fr, it, pt"):
            chosen_language(code)


def test_french_has_a_space_before_every_semicolon():
    listed = language_for("fr").listed(["a", "b", "c"], apart=True)
    assert listed.split() == ["a", ";", "b", ";", "et", "c"]


@pytest.mark.parametrize("code", CODES)
def test_a_place_on_an_axis_does_not_sound_like_the_end_of_a_range(code):
    say = language_for(code).say
    assert say("at {number}", number=2) not in say("{start} to {end}", start=1, end=2)
