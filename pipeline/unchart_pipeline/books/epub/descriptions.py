"""The document of long descriptions, as DAISY advises: a section for each, linked both ways."""

import posixpath
import re
from collections.abc import Iterator
from itertools import count

from unchart_pipeline.books.details import details, language_marks
from unchart_pipeline.books.epub.images import Image
from unchart_pipeline.books.epub.markup import Document, Element, Splice, escaped, with_attributes
from unchart_pipeline.books.epub.package import DESCRIPTIONS, Package, link_to
from unchart_pipeline.books.epub.seals import seal
from unchart_pipeline.books.wording import Wording
from unchart_pipeline.describe.words import shortened
from unchart_pipeline.languages import Language

PAGE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html{dtd}>
<html xmlns="http://www.w3.org/1999/xhtml"{marks} dir="ltr">
<head>
<title>{title}</title>
<style type="text/css">
img {{ max-width: 100%; }}
table {{ border-collapse: collapse; margin: 1em 0; }}
th, td {{ border: 1px solid; padding: 0.2em 0.5em; }}
</style>
</head>
<body>
<h1>{title}</h1>
</body>
</html>
"""
XHTML_11 = ' PUBLIC "-//W3C//DTD XHTML 1.1//EN" "http://www.w3.org/TR/xhtml11/DTD/xhtml11.dtd"'
SECTION_ID = re.compile(r"unchart-([0-9]{1,9})")
MAX_HEADING = 120


class Descriptions:
    """Sections are claimed by their figures one by one. Ours that nobody claims are dropped."""

    def __init__(self, package: Package, language: Language) -> None:
        self._package, self._language = package, language
        self._title = escaped(language.say("Descriptions of figures"))
        self.name = package.descriptions.name if package.descriptions else _free_name(package)
        self.original = None
        if self.name in package.archive.entries:
            self._document = package.parse(self.name)
            self.original = self._document.spliced([])
        else:
            dtd, marks = "" if package.is_epub3 else XHTML_11, language_marks(language.tag)
            self._document = Document(PAGE.format(dtd=dtd, marks=marks, title=self._title).encode())
        self._unclaimed = {
            int(found[1]): element
            for element in self._document.root.find_all("section", "div")
            if (found := SECTION_ID.fullmatch(element.attributes.get("id", "")))
        }
        self._numbers = count(max(self._unclaimed, default=0) + 1)
        self._splices: list[Splice] = []
        self._count = self._kept = 0

    def has(self, number: int) -> bool:
        return number in self._unclaimed

    def is_edited(self, number: int) -> bool:
        return not _is_sealed(self._unclaimed[number])

    def keep(self, number: int) -> None:
        del self._unclaimed[number]
        self._kept += 1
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
        if not self._kept:  # a section that stays as it is may rely on the page's language
            self._splices += self._retitling()
        return self._document.spliced(self._splices) if self._count else None

    def _retitling(self) -> Iterator[Splice]:
        tag, root = self._language.tag, self._document.root
        for page in root.find_all("html"):
            if page.attributes.get("xml:lang") != tag:
                start = self._document.start_tag(page)
                marked = with_attributes(start, {"lang": tag, "xml:lang": tag})
                yield Splice(page.start, page.inner_start, marked)
                for title in (*root.find_all("title")[:1], *root.find_all("h1")[:1]):
                    yield Splice(title.inner_start, title.inner_end, self._title)

    def _body(self) -> Element:
        return next(iter(self._document.root.find_all("body")), self._document.root)

    def _section(self, number: int, image: Image, wording: Wording) -> str:
        place, epub3 = image.place, self._package.is_epub3
        language, theirs = wording.language, self._package.facts.language
        subject = place.caption or (wording.trusted and wording.reading and wording.reading.title)
        heading = escaped(language.say("Description {number}", number=number))
        if subject:
            marks = language_marks(theirs) if theirs else ""
            named = f"<span{marks}>{escaped(shortened(subject, MAX_HEADING))}</span>"
            heading = language.say("{name}: {text}", name=heading, text=named)
            heading = heading.encode("ascii", "xmlcharrefreplace").decode()
        parts = [f"<h2>{heading}</h2>\n"]
        if place.image_name in self._package.archive.entries:
            source, role = link_to(place.image_name, self.name), ' role="presentation"' * epub3
            parts.append(f'<p><img src="{source}" alt=""{role}/></p>\n')
        back = f"{link_to(place.location, self.name)}#{link_id(number)}"
        role = ' role="doc-backlink"' * epub3
        words = escaped(language.say("Back to the figure"))
        parts += [details(wording), f'<p><a href="{back}"{role}>{words}</a></p>\n']
        inner, tag = "".join(parts), "section" if epub3 else "div"
        sealed = _seal_of(Document(inner.encode()).root)
        marks = f'id="unchart-{number}" class="{sealed}"{language_marks(language.tag)}'
        return f'<{tag} {marks} style="page-break-before: always">\n{inner}</{tag}>'


def link_id(number: int) -> str:
    return f"unchart-{number}-link"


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
