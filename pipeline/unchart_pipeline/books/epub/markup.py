"""XHTML and package files as trees that know their place in the source.

An edit replaces a stretch of the source, so every other byte stays as it was. The parser forgives
what reading systems forgive, and knows no DTD: it can neither fetch nor expand an entity.
"""

import codecs
import html
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import NamedTuple

from unchart_pipeline.books.limits import MAX_NESTING
from unchart_pipeline.errors import UnreadableBookError

VOID = frozenset({"area", "base", "br", "col", "embed", "hr", "img", "input", "source", "wbr"})
BREAKS = frozenset({"br", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "p", "td", "th"})
UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
ATTRIBUTE = re.compile(r"""\s+([^\s=/>]+)(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]*))?""")
NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(eq=False)
class Element:
    tag: str
    """In lower case and without its prefix."""
    attributes: dict[str, str]
    parent: "Element | None" = field(repr=False)
    start: int
    inner_start: int
    inner_end: int
    end: int
    index: int = 0
    """Among its parent's children."""
    children: "list[Element | str]" = field(default_factory=list, repr=False)

    @property
    def classes(self) -> list[str]:
        return self.attributes.get("class", "").split()

    @property
    def elements(self) -> "list[Element]":
        return [child for child in self.children if isinstance(child, Element)]

    def ancestors(self) -> "Iterator[Element]":
        element = self.parent
        while element:
            yield element
            element = element.parent

    def walk(self, closed: Iterable[str] = ()) -> "Iterator[Element | str]":
        """Everything below, in order, but for what is inside elements with a `closed` tag."""
        rest = self.children[::-1]
        while rest:
            yield (node := rest.pop())
            if isinstance(node, Element) and node.tag not in closed:
                rest += reversed(node.children)

    def find_all(self, *tags: str) -> "list[Element]":
        found = (node for node in self.walk() if isinstance(node, Element))
        return [element for element in found if element.tag in tags or not tags]

    def text(self) -> str:
        nodes = self.walk(closed=("annotation", "script", "style"))
        pieces = (n if isinstance(n, str) else " " * (n.tag in BREAKS) for n in nodes)
        return " ".join("".join(pieces).split())

    def neighbour(self, step: int) -> "Element | str | None":
        """The next (1) or previous (-1) sibling that is more than white space."""
        siblings = self.parent.children if self.parent else []
        for index in range(self.index + step, len(siblings) if step > 0 else -1, step):
            if isinstance(node := siblings[index], Element) or node.strip():
                return node
        return None


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class Document:
    def __init__(self, data: bytes) -> None:
        # EPUB allows UTF-8 and UTF-16. Bytes of any other encoding pass through unchanged.
        encoding = UTF_16.get(data[:2], "utf-8")
        self._codec = encoding, "surrogateescape" if encoding == "utf-8" else "replace"
        self.source = data.decode(*self._codec)
        self.root = _Builder(self.source).root

    def start_tag(self, element: Element) -> str:
        return self.source[element.start : element.inner_start]

    def removal(self, element: Element) -> Splice:
        """Of the element, and of the line's end if that follows it."""
        return Splice(element.start, element.end + self.source.startswith("\n", element.end), "")

    def spliced(self, splices: Iterable[Splice]) -> bytes:
        pieces, done = [], 0
        for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
            pieces += [self.source[done:start], text]
            done = end
        return "".join([*pieces, self.source[done:]]).encode(*self._codec)


def escaped(text: str) -> str:
    """As ASCII, for content or a quoted attribute, without the characters that XML forbids."""
    return html.escape(NOT_XML.sub("", text)).encode("ascii", "xmlcharrefreplace").decode()


def with_attributes(start_tag: str, changes: Mapping[str, str | None]) -> str:
    """The tag with these attributes set or, for None, removed. The others keep their spelling."""
    missing = {name: value for name, value in changes.items() if value is not None}

    def changed(found: re.Match[str]) -> str:
        name = found[1].lower()
        if name not in changes:
            return found[0]
        value = missing.pop(name, None)
        space = found[0][: found.start(1) - found.start()]
        return "" if value is None else f'{space}{name}="{escaped(value)}"'

    body = start_tag.removesuffix(">").removesuffix("/").rstrip()
    kept = ATTRIBUTE.sub(changed, body)
    added = "".join(f' {name}="{escaped(value)}"' for name, value in missing.items())
    return kept + added + start_tag[len(body) :]


class _Builder(HTMLParser):
    def __init__(self, source: str) -> None:
        super().__init__()
        self._source = source
        self._lines = [0, *(found.end() for found in re.finditer("\n", source))]
        self.root = Element("", {}, None, 0, 0, len(source), len(source))
        self._open = [self.root]
        try:
            self.feed(source)  # what is unfinished at the end holds no element, so no `close`
        except AssertionError as error:  # the parser's word for an unknown declaration
            raise UnreadableBookError(f"Its markup is damaged ({error}).") from error
        for element in self._open:
            element.inner_end = element.end = len(source)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add(tag, attrs)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = self._add(tag, attrs)
        if element.tag not in VOID:
            self._open.append(element)
        if len(self._open) > MAX_NESTING:
            raise UnreadableBookError(f"Its elements nest more than {MAX_NESTING:,} deep.")

    def handle_endtag(self, tag: str) -> None:
        name, start = tag.rpartition(":")[2], self._offset()
        end = self._source.index(">", start) + 1
        if name in VOID:
            earlier = reversed(self._open[-1].children)
            last = next((child for child in earlier if isinstance(child, Element)), None)
            if last and last.tag == name:  # `<img></img>`
                last.end = end
        elif any(element.tag == name for element in self._open[:0:-1]):
            while (element := self._open.pop()).tag != name:
                element.inner_end = element.end = start
            element.inner_end, element.end = start, end

    def handle_data(self, data: str) -> None:
        self._open[-1].children.append(data)

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))

    def _add(self, tag: str, attrs: list[tuple[str, str | None]]) -> Element:
        parent, start = self._open[-1], self._offset()
        end = start + len(self.get_starttag_text() or "")
        attributes = {name: value or "" for name, value in reversed(attrs)}
        element = Element(tag.rpartition(":")[2], attributes, parent, start, end, end, end)
        element.index = len(parent.children)
        parent.children.append(element)
        return element

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column
