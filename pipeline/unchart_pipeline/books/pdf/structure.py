"""The elements of a tagged PDF that stand for figures and their captions.

They are read with pikepdf: PDFium gives only the role of Office's `Chart`, which is `Sect`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from pikepdf import Array, Dictionary, Name, NumberTree, Pdf, PdfError, String

FIGURES = frozenset({"/Figure", "/Chart"})
CAPTIONED_OTHERWISE = frozenset({"/Table", "/L", "/TOC"})
MAX_DEPTH = 100  # a damaged tree, or a map of roles, may be a circle


@dataclass(frozen=True)
class Tag:
    element: Dictionary
    content_ids: list[int]
    """The numbers of the page's marked content that it covers."""
    is_caption: bool

    @property
    def alt_text(self) -> str | None:
        return alt_text_of(self.element)


def alt_text_of(element: Dictionary) -> str | None:
    texts = (element.get(key) for key in (Name.Alt, Name.ActualText))
    return next(filter(None, (_text(text) for text in texts)), None)


def declared_language(pdf: Pdf) -> str | None:
    return _text(pdf.Root.get(Name.Lang)) or None


def is_tagged(pdf: Pdf) -> bool:
    root = pdf.Root.get(Name.StructTreeRoot)
    return isinstance(root, Dictionary) and isinstance(root.get(Name.ParentTree), Dictionary)


def tags_on(pdf: Pdf, page: int) -> list[Tag]:
    """None where the tree is damaged: the figures are then found by their looks alone."""
    try:
        return _tags_on(pdf, page)
    except PdfError:
        return []


def _tags_on(pdf: Pdf, page: int) -> list[Tag]:
    if not is_tagged(pdf) or page >= len(pdf.pages):
        return []
    root, key = pdf.Root.StructTreeRoot, pdf.pages[page].obj.get(Name.StructParents)
    owners = NumberTree(root.ParentTree).get(key) if isinstance(key, int) else None
    roles = root.get(Name.RoleMap)
    tags: dict[tuple[int, int], Tag] = {}
    listed: list[object] = [*owners.as_list()] if isinstance(owners, Array) else []
    for number, owner in enumerate(listed):
        if found := _holder(owner, roles if isinstance(roles, Dictionary) else Dictionary()):
            element, is_caption = found
            tags.setdefault(element.objgen, Tag(element, [], is_caption)).content_ids.append(number)
    return list(tags.values())


def _holder(owner: object, roles: Dictionary) -> tuple[Dictionary, bool] | None:
    """Of figures inside one another, the outermost with alt text is heard, else the outermost."""
    line = [(element, _types(element, roles)) for element in islice(_upwards(owner), MAX_DEPTH)]
    for (element, types), (_, above) in pairwise(line):
        if "/Caption" in types:
            return None if above & CAPTIONED_OTHERWISE else (element, True)
    figures = [element for element, types in reversed(line) if types & FIGURES]
    return (next(filter(alt_text_of, figures), figures[0]), False) if figures else None


def _upwards(element: object) -> Iterator[Dictionary]:
    while isinstance(element, Dictionary):
        yield element
        element = element.get(Name.P)


def _types(element: Dictionary, roles: Dictionary) -> set[str]:
    """Its own, and those that this is mapped to."""
    types, name = set(), element.get(Name.S)
    while isinstance(name, Name) and (text := name.unparse().decode()) not in types:
        types.add(text)
        name = roles.get(name)
    return types


def _text(value: object) -> str | None:
    return str(value).rstrip("\0") if isinstance(value, String) else None
