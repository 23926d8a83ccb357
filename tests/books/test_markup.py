from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unchart_pipeline.books.captions import is_caption, is_placeholder, without_number
from unchart_pipeline.books.epub.markup import NOT_XML, Document, Splice, escaped, with_attributes
from unchart_pipeline.errors import UnreadableBookError

PIECES = ["<p>", "</p>", "<img src='a'", "/>", ">", "<", "</", "&amp;", "&x;", "é\n", "<!--", "-->"]
PIECES += ["<![CDATA[", "]]>", "<svg:svg>", "</svg:svg>", "</img>", '"', "<script>", "\r\n", "<![x"]


@given(st.lists(st.sampled_from(PIECES)), st.sampled_from(["utf-8", "utf-16", "cp1252"]))
def test_any_markup_comes_back_byte_for_byte_and_elements_know_their_place(pieces, encoding):
    data = "".join(pieces).encode(encoding)
    try:
        document = Document(data)
    except UnreadableBookError:
        return
    assert document.spliced([]) == data
    for element in document.root.find_all():
        tag = document.start_tag(element)
        assert (tag[0], tag[-1], element.tag in tag.lower()) == ("<", ">", True)
        assert element.parent.inner_start <= element.start < element.end <= element.parent.end


@given(
    st.text(), st.sampled_from(["<img/>", "<img alt='' />", '<img title="alt=\'>\'"\n ALT="a"/>'])
)
def test_any_text_stays_text_in_an_attribute(text, tag):
    element = ElementTree.fromstring(with_attributes(tag, {"alt": " ".join(text.split())}))
    assert element.get("alt") == NOT_XML.sub("", " ".join(text.split()))
    assert element.get("title") == ("alt='>'" if "title" in tag else None)
    assert escaped(text).isascii()


def test_an_edit_keeps_the_spelling_and_the_encoding_of_the_rest():
    source = "\ufeff<p  a='é'>&nbsp;<img  src='x' alt=''></img></p>"
    document = Document(source.encode("utf-16-be"))
    [image] = document.root.find_all("img")
    edited = document.spliced([Splice(image.end, image.end, "!")]).decode("utf-16-be")
    assert edited == source.replace("</img>", "</img>!")


@pytest.mark.parametrize(
    "text",
    [None, " ", "image", "Image 12", "img_004", "Figure 2.1", "../img/a.PNG", "Bar chart",
     "plot of chunk unnamed-chunk-3", "Chart, line chart\n\nDescription automatically generated",
     "my chart.png", "alt text goes here"],
)  # fmt: skip
def test_placeholders_are_known(text):
    assert is_placeholder(text, "book/my chart.png")


@pytest.mark.parametrize(
    "text", ["Lighthouse", "Chart of rainfall", "Figure skater", "סירה", "図表の例"]
)
def test_a_person_s_words_are_no_placeholder(text):
    assert not is_placeholder(text, "lighthouse.jpg")


def test_a_caption_is_told_from_a_sentence_about_a_figure():
    captions = ["Figure 1: Pets", "FIG. 2.3 Pets", "Abb. 4", "Figure A1. Pets", "Chart 3 — pets"]
    sentences = [
        "Figure 1 shows pets.",
        "Figure 2.3 shows pets",
        "Figures 1 and 2",
        "Figure it out",
    ]
    assert (list(filter(is_caption, captions)), any(map(is_caption, sentences))) == (
        captions,
        False,
    )


@pytest.mark.parametrize(
    "number",
    ["Figure CA3. |", "Schaubild 2:", "Graphique n° 3 :", "Gráfica II.3", "Grafico 4 -", "Fig.S1"],
)
def test_a_captions_number_is_known_in_each_language(number):
    assert without_number(f"{number} Pets") == "Pets"


@pytest.mark.parametrize("text", ["Figure 3 à gauche", "Figure It Out", "Chart Types"])
def test_a_text_that_only_begins_like_a_caption_stays_whole(text):
    assert without_number(text) == text
