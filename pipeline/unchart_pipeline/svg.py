"""SVG drawn as pixels, by resvg, from nothing but the file itself and this machine's fonts."""

import io
from functools import cache
from typing import Any

import resvg_py
from PIL import Image

from unchart_pipeline.errors import UnreadableImageError
from unchart_pipeline.svg_markup import Rewriter, damaged

NAMESPACE = "http://www.w3.org/2000/svg"
SIDE = 1200  # pixels of the longer side; a drawing has no resolution of its own
FAMILIES = ("Liberation Sans", "Arial", "DejaVu Sans", "Noto Sans")
GENERIC = ("font", "serif", "sans_serif", "cursive", "fantasy", "monospace")


def svg_to_png(data: bytes) -> bytes:
    source = (rewriter := Rewriter(data)).written()
    return drawn(source, with_text=rewriter.has_text)


def drawn(source: str, *, with_text: bool) -> bytes:
    """`source` is what a Rewriter has written."""
    family = _family() if with_text else None
    try:
        return _draw(source, family)
    except ValueError as error:
        raise damaged(error) from error


def _draw(source: str, family: str | None, side: int = SIDE) -> bytes:
    fonts: dict[str, Any] = {f"{generic}_family": family for generic in GENERIC}
    return resvg_py.svg_to_bytes(
        source, width=side, height=side, dpi=96, skip_system_fonts=not family, **fonts
    )


@cache
def _family() -> str:
    """For text in a font that is not installed, which resvg would leave out in silence."""
    sample = f'<svg xmlns="{NAMESPACE}" viewBox="0 0 20 20"><text y="18">8</text></svg>'
    for family in FAMILIES:
        if Image.open(io.BytesIO(_draw(sample, family, side=20))).getbbox():
            return family
    raise UnreadableImageError(
        f"There is no font to draw this SVG's text. Install one of {', '.join(FAMILIES)}."
    )
