"""The images in an EPUB's documents, with their captions and alt text."""

import base64
import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice
from urllib.parse import unquote_to_bytes

from unchart_pipeline.books import limits
from unchart_pipeline.books.archive import Archive, climbs_out
from unchart_pipeline.books.book import BookImage, Place, tidy
from unchart_pipeline.books.captions import is_caption, is_placeholder
from unchart_pipeline.books.epub.markup import Document, Element, escaped, with_attributes
from unchart_pipeline.books.epub.package import OUTSIDE, SVG, Item, Package
from unchart_pipeline.books.epub.seals import is_our_link, text_without_links
from unchart_pipeline.errors import UnreadableBookError

SHAPES = ("circle", "ellipse", "line", "path", "polygon", "polyline", "rect", "text", "use")
NOT_DRAWN = ("aria-details", "aria-hidden", "aria-label", "class", "lang", "role", "xml:lang")
"""What `describe` may change in an inline drawing, which must stay the same image."""

MAX_WRAPPERS = 3  # elements around an image, such as a link in a paragraph in a division
MIN_DESCRIPTION = 40  # characters; a shorter text is a credit or a label
DESCRIPTION = re.compile(r"(?i)descri[pzç]|beschreibung")
IMAGE_TAG = re.compile(r"(?i)<(?:\w+:)?(?:img|object|svg)\b")
NAMED_ENTITY = re.compile(r"&[A-Za-z][A-Za-z0-9]*;")


@dataclass(frozen=True)
class Image:
    element: Element
    place: Place
    href: str | None
    """None for a drawing that is written out in the document."""
    described: bool
    """Whether the book already leads from it to a long description by someone else."""

    @property
    def marked_decorative(self) -> bool:
        return _marked_decorative(self.element)


class EpubBook:
    def __init__(self, archive: Archive) -> None:
        self._package = Package(archive)
        self.facts, self.parts = self._package.facts, len(self._package.contents)

    def images(self, part: int, skip: int = 0) -> Iterator[BookImage]:
        if not (part or skip):
            self._check_count()
        item = self._package.contents[part]
        try:
            document = self._package.parse(item.name)
        except UnreadableBookError as error:
            if not skip:
                yield BookImage(Place(location=item.name), error=str(error))
            return
        for image in find_images(self._package, item, document)[skip:]:
            try:
                yield BookImage(image.place, self._content(image, document))
            except UnreadableBookError as error:
                yield BookImage(image.place, error=str(error))

    def _check_count(self) -> None:
        """Before any image is given. Only a book with that many tags is parsed for it."""
        package, items = self._package, self._package.contents
        for count in (_image_tags, _image_count):
            totals = accumulate(count(package, item) for item in items)
            if all(total <= limits.MAX_IMAGES for total in totals):
                return
        raise UnreadableBookError(f"It has more than {limits.MAX_IMAGES:,} images. Split it.")

    def _content(self, image: Image, document: Document) -> bytes:
        name = image.place.image_name
        if image.href is None:
            return _standing_alone(image.element, document)
        if image.href.startswith("data:"):
            return _embedded(image.href)
        if name in self._package.archive.entries:
            return self._package.archive.read(name, limits.MAX_IMAGE_BYTES)
        if name and (OUTSIDE.match(name) or climbs_out(name)):
            raise UnreadableBookError("The image is outside the book, so it is not fetched.")
        raise UnreadableBookError("The image is missing from the book. Add it, or remove its tag.")


def _image_tags(package: Package, item: Item) -> int:
    try:
        data = package.archive.read(item.name, limits.MAX_MARKUP_BYTES)
    except (KeyError, UnreadableBookError):  # that document will fail alone
        return 0
    return len(IMAGE_TAG.findall(data.replace(b"\0", b"").decode("latin-1")))  # UTF-16 too


def _image_count(package: Package, item: Item) -> int:
    try:
        return len(_image_elements(package.parse(item.name)))
    except UnreadableBookError:
        return 0


def _image_elements(document: Document) -> list[Element]:
    nodes = document.root.walk(closed=("svg", "head", "template"))
    return [node for node in nodes if isinstance(node, Element) and _is_image(node)]


def find_images(package: Package, item: Item, document: Document) -> list[Image]:
    images: list[Image] = []
    seen: Counter[str | None] = Counter()
    texts = _Texts(document)
    for element in _image_elements(document):
        href = _href(element)
        name = package.resolve(item.name, href) if href and href[:5] != "data:" else None
        if name not in package.archive.entries:
            name = tidy(name)
        alt_text = _alternative(element, texts)
        caption = None if item.media_type == SVG else tidy(_caption(element, texts))
        is_own = not is_placeholder(alt_text, name, caption)
        place = Place(
            location=item.name,
            image_name=name,
            repeat=seen[name],
            caption=caption,
            present_alt_text=alt_text and (tidy(alt_text) or ""),
            has_alternative=_marked_decorative(element) or is_own,
        )
        seen[name] += 1
        images.append(Image(element, place, href, _is_described(element, caption, texts)))
    return images


class _Texts:
    """Many images may share a caption or a label, so each is looked for once."""

    def __init__(self, document: Document) -> None:
        elements = document.root.find_all()
        self._by_id = {e.attributes["id"]: e for e in elements if "id" in e.attributes}
        self._captions = {e.parent: e for e in elements if e.tag == "figcaption"}
        self._folded: dict[Element, list[Element]] = {}
        self._known: dict[Element | None, str] = {None: ""}

    def of(self, element: Element | None) -> str:
        if element and element not in self._known:
            self._known[element] = text_without_links(element)
        return self._known[element]

    def by_ids(self, ids: str) -> str:
        return " ".join(self.of(self._by_id.get(name)) for name in ids.split()).strip()

    def figcaption(self, parent: Element) -> str:
        """Without a description that is folded into it."""
        text = self.of(self._captions.get(parent))
        for folded in self.folded(parent):
            text = text.replace(self.of(folded), "")
        return text.strip()

    def folded(self, parent: Element) -> list[Element]:
        if parent not in self._folded:
            caption = self._captions.get(parent)
            self._folded[parent] = caption.find_all("details") if caption else []
        return self._folded[parent]


def _is_image(element: Element) -> bool:
    if element.tag == "object":
        return element.attributes.get("type", "").startswith("image/")
    if element.tag == "svg":  # one with only definitions draws nothing
        drawn = (n for n in element.walk(closed=("defs", "symbol")) if isinstance(n, Element))
        return any(node.tag in (*SHAPES, "image") for node in drawn)
    return element.tag == "img"


def _href(element: Element) -> str | None:
    if element.tag != "svg":
        return element.attributes.get("src" if element.tag == "img" else "data", "").strip()
    inside = element.find_all("image", *SHAPES)
    if [part.tag for part in inside] != ["image"]:
        return None
    wrapped = inside[0].attributes  # the usual way to fit a picture to the screen
    return (wrapped.get("href") or wrapped.get("xlink:href", "")).strip()


def _marked_decorative(element: Element) -> bool:
    """An empty alt is not enough: converters give that to every image."""
    marks = element.attributes
    own = marks.get("role") in ("presentation", "none") or marks.get("aria-hidden") == "true"
    return own or is_in_hidden_part(element)


def is_in_hidden_part(element: Element) -> bool:
    return any(holder.attributes.get("aria-hidden") == "true" for holder in element.ancestors())


def _is_described(element: Element, caption: str | None, texts: _Texts) -> bool:
    figure = [holder for holder in element.ancestors() if holder.tag == "figure"][:1]
    for holder in [element, *figure]:
        marks = holder.attributes
        details, named = marks.get("aria-details", ""), marks.get("aria-describedby", "")
        if "longdesc" in marks or (details and not details.startswith("unchart-")):
            return True
        text = texts.by_ids(named).replace(caption or "", "")  # many point at their caption
        if len(text) >= MIN_DESCRIPTION or texts.folded(holder):
            return True
    for follower in (_beside(holder, 1) for holder in [element, *figure]):
        if isinstance(follower, Element) and follower.tag in ("a", "details"):
            return bool(DESCRIPTION.search(follower.text()))
    return False


def _alternative(element: Element, texts: _Texts) -> str | None:
    marks = element.attributes
    if label := texts.by_ids(marks.get("aria-labelledby", "")) or marks.get("aria-label"):
        return label
    if element.tag == "img":
        return marks.get("alt")
    if element.tag == "object":
        return element.text() or None
    return " ".join(e.text() for e in element.elements if e.tag in ("title", "desc")) or None


def _caption(image: Element, texts: _Texts) -> str | None:
    if caption := next(filter(None, map(texts.figcaption, image.ancestors())), None):
        return caption
    for wrapper in [image, *islice(image.ancestors(), MAX_WRAPPERS)]:
        below, above = (_beside(wrapper, step) for step in (1, -1))
        if isinstance(below, Element) and _reads_as_caption(below, texts):
            return texts.of(below)
        if isinstance(above, Element) and _reads_as_caption(above, texts):
            earlier = _beside(above, -1)  # whose caption it is, if that is an image
            if not (isinstance(earlier, Element) and _shows_image(earlier)):
                return texts.of(above)
        if any(isinstance(node, str) or (node and texts.of(node)) for node in (below, above)):
            break  # the next wrapper holds more than pictures
    return None


def _beside(element: Element, step: int) -> Element | str | None:
    node = element.neighbour(step)
    while isinstance(node, Element) and (node.tag == "br" or is_our_link(node)):
        node = node.neighbour(step)
    return node


def _reads_as_caption(element: Element, texts: _Texts) -> bool:
    if element.tag in ("table", "figure", "section") or _shows_image(element):
        return False
    styled = re.search("caption|figcap", element.attributes.get("class", ""), re.IGNORECASE)
    return bool(texts.of(element) and (styled or is_caption(texts.of(element))))


def _shows_image(element: Element) -> bool:
    return element.tag in ("img", "svg") or bool(element.find_all("img", "svg"))


def _standing_alone(svg: Element, document: Document) -> bytes:
    """An inline drawing as a file: with its namespaces, and HTML's entities as numbers."""
    changes: dict[str, str | None] = dict.fromkeys(NOT_DRAWN)
    for holder in [svg, *svg.ancestors()][::-1]:
        changes |= {k: v for k, v in holder.attributes.items() if k.startswith("xmlns:")}
    changes["xmlns"] = "http://www.w3.org/2000/svg"
    start = with_attributes(document.start_tag(svg), changes)
    source = start + document.source[svg.inner_start : svg.end]
    source = NAMED_ENTITY.sub(lambda found: escaped(html.unescape(found[0])), source)
    return source.encode(errors="replace")


def _embedded(url: str) -> bytes:
    kind, _, content = url.partition(",")
    try:
        data = unquote_to_bytes(content)
        return base64.b64decode(data) if kind.endswith(";base64") else data
    except ValueError as error:
        raise UnreadableBookError("The image's data: URL is damaged.") from error
