"""SVG drawn as pixels, by resvg, from nothing but the file itself and this machine's fonts."""

import io
import re
from functools import cache
from typing import Any

import resvg_py
from lxml import etree
from PIL import Image

from unchart_pipeline.errors import UnreadableImageError

NAMESPACE = "http://www.w3.org/2000/svg"
MAX_BYTES = 50_000_000
SIDE = 1200  # pixels of the longer side; a drawing has no resolution of its own
FAMILIES = ("Liberation Sans", "Arial", "DejaVu Sans", "Noto Sans")
GENERIC = ("font", "serif", "sans_serif", "cursive", "fantasy", "monospace")
# A nested SVG could name files in its turn.
OWN_PICTURE = re.compile(r"\s*data:image/(?:png|jpe?g|gif|webp)[;,]")


def svg_to_png(data: bytes) -> bytes:
    if len(data) > MAX_BYTES:
        raise UnreadableImageError(f"The SVG is larger than {MAX_BYTES // 10**6} MB. Use a PNG.")
    try:
        root = _self_contained(data)
        has_text = root.find(f".//{{{NAMESPACE}}}text") is not None
        return _draw(etree.tostring(root, encoding="unicode"), _family() if has_text else None)
    except UnreadableImageError:
        raise
    except (etree.XMLSyntaxError, ValueError) as error:
        raise UnreadableImageError(
            f"The SVG image is cut off or damaged ({error}). Copy or export it again."
        ) from error


def _self_contained(data: bytes) -> etree._Element:
    """The drawing without its DTD, its entities and every reference to a file or URL."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    root = etree.fromstring(data, parser)
    etree.strip_elements(root, etree.Entity, with_tail=False)
    for element in root.iter(etree.Element):
        is_picture = etree.QName(element).localname in ("image", "feImage")
        for name, value in [(str(key), str(text)) for key, text in element.items()]:
            # Setting a value again makes plain text of any entity in it.
            element.set(name, value)
            if name.rpartition("}")[2] == "href" and not (
                OWN_PICTURE.match(value) if is_picture else value.startswith("#")
            ):
                del element.attrib[name]
    return root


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
