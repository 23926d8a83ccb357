"""Files that may hold charts but are not read, and what to do with them."""

import re
from collections import Counter
from pathlib import PurePath

PICTURES = {
    "HEIC": "heic heif hif",
    "JPEG XL": "jxl",
    "EMF": "emf emz",
    "WMF": "wmf wmz",
    "EPS": "eps ps",
    "Photoshop": "psd psb",
    "GIMP": "xcf",
    "SVGZ": "svgz",
    "Netpbm": "pbm pgm ppm pnm",
    "TGA": "tga",
    "camera raw": "arw cr2 cr3 dng nef orf raf rw2",
}
OFFICE = "Office"
OFFICE_SUFFIXES = "doc docx docm ppt pptx pptm pps ppsx xls xlsx xlsm xlsb odt odp ods odg rtf"
BY_SUFFIX = {
    f".{suffix}": name
    for name, suffixes in (PICTURES | {OFFICE: OFFICE_SUFFIXES}).items()
    for suffix in suffixes.split()
}
SIGNATURES = {
    "HEIC": re.compile(rb".{4}ftyp(?:he[iv][cxms]|m[is]f1)", re.DOTALL),
    "JPEG XL": re.compile(rb"\xff\x0a|\0\0\0\x0cJXL "),
    "Photoshop": re.compile(rb"8BPS"),
    OFFICE: re.compile(rb"\xd0\xcf\x11\xe0"),
}
OFFICE_REFUSAL = "Office files are not read. Save it as a PDF, which keeps its charts."


def type_by_name(name: str) -> str | None:
    return BY_SUFFIX.get(PurePath(name).suffix.lower())


def refusal(name: str, head: bytes) -> str | None:
    """For a file that is known to be no image or book that can be read."""
    by_content = (kind for kind, signature in SIGNATURES.items() if signature.match(head))
    kind = next(by_content, None) or type_by_name(name)
    if kind == OFFICE:
        return OFFICE_REFUSAL
    return kind and f"{kind} pictures are not read. Save it as a PNG."


def advice(types: Counter[str]) -> str:
    """Sentences, each after a space, on the types among files that were passed over."""
    pictures = ", ".join(f"{kind}: {n:,}" for kind, n in sorted(types.items()) if kind != OFFICE)
    words = f" Save the pictures among them as PNG to have them read ({pictures})." * bool(pictures)
    if types[OFFICE]:
        words += f" Save the Office files among them as PDF to have them read ({types[OFFICE]:,})."
    return words
