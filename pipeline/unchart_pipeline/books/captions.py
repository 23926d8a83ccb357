"""Telling captions from body text, and alt text from what only stands in its place."""

import re
from pathlib import PurePosixPath

FIGURE_WORDS = (
    "fig|figure|figura|figuur|figur|abb|abbildung|schaubild|darstellung|bild|chart|exhibit|"
    "graph|graphique|gr[aá]f|gr[aá]fic[oa]|grafik|graphik|diagramm?[ae]?|sch[eé]ma|esquema|"
    "illustration|illustrazione|ilustraci[oó]n|ilustração|plate|wykres|рис|рисунок|図|图"
)
NUMBER = re.compile(
    rf"(?i:(?:supplementa(?:ry|l) |appendix |annex |extended data )?(?:{FIGURE_WORDS})"
    r"(?:\. ?| |(?=\d))(?:n(?:\.?[°º]|[ro]\.?|\.) ?)?)"
    r"(?:(?:[A-Z]{1,4}[.-]?)?\d+|[IVX]{1,6}|[A-Z])(?:[.–-](?:[A-Z]?\d+|[A-Z](?=[.-]\d)))*"
    r"(?:(?<=\d)[A-Za-z])?"
    r"(?:$| ?[.:|–—-](?!\d)[ .:|–—-]*|(?P<space> )(?=\D))"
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
    return without_number(text) != text


def without_number(caption: str) -> str:
    """What follows "Figure 3:". "Figure 3 shows…" begins a paragraph, and is left whole."""
    found = NUMBER.match(caption)
    rest = caption[found.end() :] if found else caption
    return caption if found and found["space"] and rest[0].islower() else rest


def is_placeholder(
    alt_text: str | None, image_name: str | None = None, caption: str | None = None
) -> bool:
    """Whether it is empty, a file name, "image 3" or the like, a tool's, or the caption again."""
    text = " ".join((alt_text or "").lower().split())
    file = PurePosixPath((image_name or "").lower())
    # A stem that is a plain word may be all there is to say: `lighthouse` for lighthouse.jpg.
    own_name = text.rpartition("/")[2] == file.name or (text == file.stem and not text.isalpha())
    return (
        (own_name and bool(image_name))
        or bool(MADE_BY_A_TOOL.search(text))
        or (len(text) <= MAX_GENERIC and bool(GENERIC.fullmatch(text)))
        or bool(caption and _letters(caption) == _letters(alt_text or ""))
    )


def _letters(caption: str) -> str:
    return re.sub(r"\W", "", without_number(" ".join(caption.split()))).casefold()
