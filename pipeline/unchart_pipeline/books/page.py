"""Any book's charts on one HTML page that needs nothing else: their places, words and tables."""

import base64
import io
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import IO

from PIL import Image

from unchart_pipeline.books.book import BookImage, Facts, Place, page_number
from unchart_pipeline.books.details import details
from unchart_pipeline.books.epub.markup import escaped
from unchart_pipeline.books.rules import NOT_APPROVED, Decision, Present, report_on
from unchart_pipeline.books.wording import Choices, ImageReport, Report, Wording, language_notes
from unchart_pipeline.errors import UnreadableImageError
from unchart_pipeline.languages import Language
from unchart_pipeline.load import load_picture

START = """<!DOCTYPE html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; font: 100%/1.5 system-ui, sans-serif; }}
body {{ max-width: 50rem; margin: auto; padding: 1rem; overflow-wrap: break-word; }}
section {{ margin-top: 2rem; border-top: 1px solid; }}
h2 {{ font-size: 1.25rem; }}
img {{ max-width: 100%; max-height: 40rem; }}
table {{ margin: 1rem 0; border-collapse: collapse; }}
caption {{ font-weight: bold; }}
caption, th {{ text-align: start; }}
th, td {{ padding: 0.2rem 0.5rem; border: 1px solid; }}
nav a {{ display: inline-block; padding: 0.15rem 0; }}
@media print {{ nav {{ display: none; }} section {{ break-before: page; }} }}
</style>
</head>
<body>
<main>
<h1>{title}</h1>
"""
END = "</main>\n</body>\n</html>\n"
SIDE = 1400  # pixels at most


def write_page(
    out: IO[bytes],
    name: str,
    facts: Facts,
    images: Iterable[BookImage],
    wordings: Mapping[Place, Wording],
    choices: Choices,
) -> Report:
    """`images` are all of the book's, of which one at a time is held."""
    language = choices.language(facts)
    wanted = {p: w for p, w in wordings.items() if w.is_worth_words or (w.error and not w.reviewed)}
    outcomes = [_outcome(place, wording, choices) for place, wording in wanted.items()]
    shown = (outcome.place for outcome in outcomes if outcome.alt == "written")
    numbers = {place: number for number, place in enumerate(shown, start=1)}
    title = escaped(language.say("Charts in {title}", title=facts.title or name))
    out.write(START.format(language=escaped(language.tag), title=title).encode())
    out.write("".join(_contents(numbers, wanted, facts, language)).encode())
    for image in images:
        if number := numbers.get(image.place):
            out.write("".join(_section(number, image, wanted[image.place], facts)).encode())
    out.write(END.encode())
    return Report(outcomes, [], language_notes(facts, None, choices), changed=True)


def _outcome(place: Place, wording: Wording, choices: Choices) -> ImageReport:
    left_out = choices.approved_only and not wording.approved
    text = None if left_out else wording.alt_text or None
    decision = Decision(write=True, text=text, to_do=NOT_APPROVED if left_out else None)
    linked = bool(text and wording.long_description)
    return report_on(Present(place=place), wording, choices, decision, linked=linked)


def _contents(
    numbers: Mapping[Place, int],
    wordings: Mapping[Place, Wording],
    facts: Facts,
    language: Language,
) -> Iterator[str]:
    if not numbers:
        yield f"<p>{escaped(language.say('This book has no charts.'))}</p>\n"
        return
    yield '<nav aria-labelledby="contents">\n'
    yield f'<h2 id="contents">{escaped(language.say("Contents"))}</h2>\n<ul>\n'
    for place, number in numbers.items():
        reading = wordings[place].reading
        name = place.caption or (reading.title if reading else None)
        caption = f" {_in_book(_shortened(name), facts)}" if name else ""
        heading = _heading(number, place, facts, language)
        yield f'<li><a href="#chart-{number}">{heading}</a>{caption}</li>\n'
    yield "</ul>\n</nav>\n"


def _section(number: int, image: BookImage, wording: Wording, facts: Facts) -> Iterator[str]:
    place, words = image.place, escaped(wording.alt_text or "")
    marks = f'lang="{escaped(wording.alt_language)}"'
    yield f'<section id="chart-{number}">\n'
    yield f"<h2>{_heading(number, place, facts, wording.language)}</h2>\n"
    if place.caption:
        yield f"<p>{_in_book(place.caption, facts)}</p>\n"
    try:
        yield f'<img src="{_data_url(image.data)}" alt="{words}" {marks}>\n'
        marks += ' aria-hidden="true"'  # for the eye only, since the image says the same
    except UnreadableImageError:  # an editor may have words for an image that the book lacks
        pass
    yield f"<p {marks}><strong>{words}</strong></p>\n{details(wording)}</section>\n"


def _heading(number: int, place: Place, facts: Facts, language: Language) -> str:
    if facts.format in ("pdf", "tiff"):
        where = language.say("Page {number}", number=page_number(place))
    else:
        where = language.say("In {file}", file=place.location)
    return escaped(f"{language.say('Chart {number}', number=number)} ({where})")


def _in_book(text: str, facts: Facts) -> str:
    marks = f' lang="{escaped(facts.language)}"' if facts.language else ""
    return f'<span{marks} dir="auto">{escaped(text)}</span>'


def _shortened(caption: str) -> str:
    return textwrap.shorten(caption, 120, placeholder="…")


def _data_url(data: bytes) -> str:
    """In one format that every browser shows, and as the reader saw it."""
    image, out = Image.fromarray(load_picture(data)), io.BytesIO()
    image.thumbnail((SIDE, SIDE))
    image.save(out, "WEBP", quality=90, method=2)
    return f"data:image/webp;base64,{base64.b64encode(out.getvalue()).decode()}"
