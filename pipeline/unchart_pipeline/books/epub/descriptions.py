"""The document of long descriptions, as DAISY advises: a section for each, linked both ways."""

import posixpath
import re
from itertools import count

from unchart_pipeline.books.epub.images import Image
from unchart_pipeline.books.epub.markup import Document, Element, Splice, escaped
from unchart_pipeline.books.epub.package import DESCRIPTIONS, Package, link_to
from unchart_pipeline.books.epub.tables import table
from unchart_pipeline.books.epub.wording import Wording, seal
from unchart_pipeline.describe import listing
from unchart_pipeline.describe.words import shortened

PAGE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html{dtd}>
<html xmlns="http://www.w3.org/1999/xhtml" lang="en" xml:lang="en" dir="ltr">
<head>
<title>Descriptions of figures</title>
<style type="text/css">
img {{ max-width: 100%; }}
table {{ border-collapse: collapse; margin: 1em 0; }}
th, td {{ border: 1px solid; padding: 0.2em 0.5em; }}
</style>
</head>
<body>
<h1>Descriptions of figures</h1>
</body>
</html>
"""
XHTML_11 = ' PUBLIC "-//W3C//DTD XHTML 1.1//EN" "http://www.w3.org/TR/xhtml11/DTD/xhtml11.dtd"'
SECTION_ID = re.compile(r"unchart-([0-9]{1,9})")
LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8})*")
MAX_HEADING = 120


class Descriptions:
    """Sections are claimed by their figures one by one. Ours that nobody claims are dropped."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self.name = package.descriptions.name if package.descriptions else _free_name(package)
        self.original = None
        if self.name in package.archive.entries:
            self._document = package.parse(self.name)
            self.original = self._document.spliced([])
        else:
            self._document = Document(
                PAGE.format(dtd="" if package.is_epub3 else XHTML_11).encode()
            )
        self._unclaimed = {
            int(found[1]): element
            for element in self._document.root.find_all("section", "div")
            if (found := SECTION_ID.fullmatch(element.attributes.get("id", "")))
        }
        self._numbers = count(max(self._unclaimed, default=0) + 1)
        self._splices: list[Splice] = []
        self._count = 0

    def has(self, number: int) -> bool:
        return number in self._unclaimed

    def is_edited(self, number: int) -> bool:
        return not _is_sealed(self._unclaimed[number])

    def keep(self, number: int) -> None:
        del self._unclaimed[number]
        self._count += 1

    def drop(self, number: int) -> None:
        self._splices.append(self._document.removal(self._unclaimed.pop(number)))

    def write(self, number: int | None, image: Image, wording: Wording) -> int:
        """Write a section anew, or add one. Returns its number."""
        self._count += 1
        if number:
            old, text = self._unclaimed.pop(number), self._section(number, image, wording)
            if Document(text.encode()).root.elements[0].classes != old.classes or not _is_sealed(
                old
            ):
                self._splices.append(Splice(old.start, old.end, text))
            return number
        number, end = next(self._numbers), self._body().inner_end
        self._splices.append(Splice(end, end, self._section(number, image, wording) + "\n"))
        return number

    def finish(self) -> bytes | None:
        """The document, or None where it has nothing to say."""
        for number in list(self._unclaimed):
            (self.keep if self.is_edited(number) else self.drop)(number)
        return self._document.spliced(self._splices) if self._count else None

    def _body(self) -> Element:
        return next(iter(self._document.root.find_all("body")), self._document.root)

    def _section(self, number: int, image: Image, wording: Wording) -> str:
        place, epub3 = image.place, self._package.is_epub3
        language = self._package.facts.language or ""
        theirs = f' lang="{language}" xml:lang="{language}"' * bool(
            LANGUAGE_TAG.fullmatch(language)
        )
        subject = place.caption or (wording.reading and wording.reading.title)
        heading = f"Description {number}"
        if subject:
            heading += f": <span{theirs}>{escaped(shortened(subject, MAX_HEADING))}</span>"
        parts = [f"<h2>{heading}</h2>\n"]
        if place.image_name in self._package.archive.entries:
            source, role = link_to(place.image_name, self.name), ' role="presentation"' * epub3
            parts.append(f'<p><img src="{source}" alt=""{role}/></p>\n')
        paragraphs, tables = _content(wording)
        parts += [f"<p{theirs * wording.own_long_description}>{p}</p>\n" for p in paragraphs]
        back = f"{link_to(place.location, self.name)}#{link_id(number)}"
        role = ' role="doc-backlink"' * epub3
        parts += [*tables, f'<p><a href="{back}"{role}>Back to the figure</a></p>\n']
        inner, tag = "".join(parts), "section" if epub3 else "div"
        sealed = _seal_of(Document(inner.encode()).root)
        start = f'<{tag} id="unchart-{number}" class="{sealed}" style="page-break-before: always">'
        return f"{start}\n{inner}</{tag}>"


def link_id(number: int) -> str:
    return f"unchart-{number}-link"


def _content(wording: Wording) -> tuple[list[str], list[str]]:
    """Paragraphs and tables. The generated lists of values are left to the tables."""
    charts = wording.reading.charts if wording.reading and wording.trusted else ()
    tables = []
    for number, chart in enumerate(charts, start=1):
        name = "Data" if len(charts) == 1 else f"Data of chart {number}"
        if chart.rows:
            tables.append(table(chart, f"{name}: {chart.title}" if chart.title else name))
    listed = {text for chart in charts if chart.rows for text in listing.values(chart)}
    lines = (line.strip() for line in (wording.long_description or "").splitlines())
    return [escaped(line) for line in lines if line and line not in listed], tables


def _seal_of(section: Element) -> str:
    """Of the words alone, since editing programs lay the markup out anew."""
    return seal("text", "".join(section.text().split()))


def _is_sealed(section: Element) -> bool:
    return _seal_of(section) in section.classes


def _free_name(package: Package) -> str:
    taken = {name.lower() for name in package.archive.entries}
    folder = posixpath.dirname(package.name)
    names = (posixpath.join(folder, f"{DESCRIPTIONS}{-n or ''}.xhtml") for n in count())
    return next(name for name in names if name.lower() not in taken)
