"""What the gallery's script draws from, and the gallery as one file."""

import base64
import hashlib
import html
import io
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template

import msgspec
import vl_convert

from unchart.formats import BYTE_ORDER_MARK, EXPORT_COLUMNS, results_as_csv
from unchart.web.attachments import stem
from unchart_pipeline.redesign.gallery import Section, sections
from unchart_pipeline.redesign.style import FONTS, PALETTES, Choice, FontName, Look, PaletteName
from unchart_pipeline.result import Reading, Result

FOLDER = Path(__file__).parent
STATIC = FOLDER / "static"


@dataclass(frozen=True, kw_only=True)
class Gallery:
    """A palette's or a font's `config` replaces those keys of a specification's."""

    name: str
    title: str
    alt_text: str | None
    needs_review: bool
    reasons: tuple[str, ...]
    csv: str
    sections: list[Section]
    palettes: dict[PaletteName, Choice]
    fonts: dict[FontName, Choice]


def gallery_of(result: Result, reading: Reading) -> Gallery:
    name = stem(result.image_name or result.source)
    return Gallery(
        name=name,
        title=reading.title or name,
        alt_text=result.alt_text,
        needs_review=not (result.approved or reading.status == "read"),
        reasons=reading.reasons,
        csv=table_as_csv(result),
        sections=sections(reading, approved=result.approved),
        palettes=PALETTES,
        fonts=FONTS,
    )


def table_as_csv(result: Result) -> str:
    out = io.StringIO(newline="")
    out.write(BYTE_ORDER_MARK)
    results_as_csv(out, [result], EXPORT_COLUMNS)
    return out.getvalue()


@cache
def vega_script() -> str:
    """Vega, Vega-Lite and Vega-Embed, out of the installed vl-convert package."""
    return vl_convert.javascript_bundle()  # type: ignore[call-arg]  # its stub lacks the default


def standalone(gallery: Gallery, jpeg: bytes, look: Look) -> str:
    modules = "\n".join(_read(f"js/{name}.js") for name in ("dom", "gallery", "standalone"))
    parts = {
        "vega": vega_script().replace("</script", "<\\/script").replace("<!--", "\\x3c!--"),
        "script": re.sub(r"(?m)^import .*\n", "", modules),
        "style": _read("css/base.css") + _read("css/gallery.css"),
    }
    hashes = {
        f"{name}_hash": base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
        for name, text in parts.items()
    }
    image = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
    data = msgspec.json.encode({"gallery": gallery, "image": image, "look": look}).decode()
    return Template((FOLDER / "standalone.html").read_text(encoding="utf-8")).substitute(
        parts | hashes, title=html.escape(gallery.title), data=data.replace("<", "\\u003c")
    )


def _read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")
