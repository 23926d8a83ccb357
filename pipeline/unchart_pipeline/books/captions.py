"""Telling captions from body text, and alt text from what only stands in its place."""

import re
from pathlib import PurePosixPath

FIGURE_WORDS = (
    "fig|figure|figura|figuur|figur|abb|abbildung|chart|exhibit|graph|gr[aá]fico|graphique|"
    "grafik|diagram|diagramm|plate|рис|рисунок|図|图"
)
# "Figure 3 shows…" begins a paragraph; a caption goes on with a mark, a capital or nothing.
CAPTION = re.compile(
    rf"(?i:{FIGURE_WORDS})\.? ?(?:[A-Z]\.?)?\d+(?:[.-]\d+)*[a-z]?(?:$| ?[.:|–—-](?!\d)| [^a-z\d])"
)
GENERIC = re.compile(
    rf"(?:(?:{FIGURE_WORDS}|an?|the|image[nm]?|img|pic|picture|photo|foto|photograph|graphics?|"
    r"illustration|bild|plot|bar|pie|line|inline|alt|alternative|text|description|placeholder|"
    r"untitled|unnamed|none|null|no|todo|tbd|missing|screenshot|file|png|jpe?g|svg|gif|dsc|"
    r"goes|here|[a-z])(?![^\W\d_])|[\W\d_])*+"
)
MADE_BY_A_TOOL = re.compile(
    r"^plot of chunk |description automatically generated|ai-generated content may be incorrect"
    r"|^no description has been provided|^\S+\.(?:png|jpe?g|gif|svg|tiff?|bmp|webp|eps|pdf|[ew]mf)$"
    r"|^(?:[a-z]:\\|https?://\S+$)"
)
MAX_GENERIC = 60  # characters


def is_caption(text: str) -> bool:
    return bool(CAPTION.match(text))


def is_placeholder(alt_text: str | None, image_name: str | None = None) -> bool:
    """Whether it is empty, a file name, a word such as "image" with numbers, or a tool's."""
    text = " ".join((alt_text or "").lower().split())
    file = PurePosixPath((image_name or "").lower())
    # A stem that is a plain word may be all there is to say: `lighthouse` for lighthouse.jpg.
    own_name = text.rpartition("/")[2] == file.name or (text == file.stem and not text.isalpha())
    return (
        (own_name and bool(image_name))
        or bool(MADE_BY_A_TOOL.search(text))
        or (len(text) <= MAX_GENERIC and bool(GENERIC.fullmatch(text)))
    )
