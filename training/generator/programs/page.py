"""A program's SVG as pixels, with the outline of each marked element and of every line of text.

A program's module says what an element is with `mark`, and descendants inherit it. Texts are
taken out and set again in font files that we can measure, so their places are known exactly.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import cv2
import numpy as np
import resvg_py
from lxml import etree
from matplotlib import font_manager
from PIL import ImageFont

from training.generator.dice import Dice
from training.generator.programs.paths import matrix, numbers, outlines, placed, shift
from training.generator.programs.spec import UntrueError
from unchart_pipeline.geometry import Box, Floats, Picture

SVG = "{http://www.w3.org/2000/svg}"
HREF = "{http://www.w3.org/1999/xlink}href"
PART = "data-part"
INHERITED = (
    PART, "fill", "stroke", "stroke-width", "stroke-dasharray", "fill-opacity", "stroke-opacity",
    "opacity", "paint-order", "font-size", "font-weight", "font-style", "text-anchor",
    "dominant-baseline",
)  # fmt: skip
EM = 200  # the size at which fonts are measured
CAP_HEIGHTS = (7, 14)  # pixels
WIDTHS = (450, 900)
Element = Any
Style = dict[str, str]


@dataclass(frozen=True)
class Ink:
    """One element that is no text."""

    part: str
    series: int
    paths: tuple[Floats, ...]
    origin: Floats
    """Where its own coordinates start: most programs put a marker's centre there."""
    paint: tuple[str, ...]
    """Fill, stroke and dashes."""

    @property
    def box(self) -> Box:
        points = np.concatenate(self.paths)
        return Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


@dataclass(frozen=True)
class TextLine:
    part: str
    series: int
    text: str
    corners: Floats


@dataclass(frozen=True)
class Page:
    picture: Picture
    inks: tuple[Ink, ...]
    lines: tuple[TextLine, ...]

    def marked(self, *parts: str) -> list[Ink]:
        return [ink for ink in self.inks if ink.part in parts]


def parse(svg: str) -> Element:
    return etree.fromstring(svg.encode(), etree.XMLParser(resolve_entities=False))


def mark(element: Element, part: str, series: int = 0) -> None:
    """`part` is a text's role, or one of plot, bar, line, area, point, slice, box, outlier, key,
    ticks, leader and decoration. A slice's `series` is its category."""
    element.set(PART, f"{part} {series}")


def style_of(element: Element, inherited: Style) -> Style:
    own = dict(element.attrib) | dict(
        re.findall(r"([\w-]+)\s*:\s*([^;]+)", element.get("style", ""))
    )
    if font := own.get("font"):
        own["font-size"] = re.findall(r"([\d.]+)px", font)[0]
        own["font-weight"] = "bold" if re.search(r"bold|[6-9]00 ", font) else "normal"
    return inherited | {name: own[name].strip() for name in INHERITED if name in own}


def walk(
    element: Element, style: Style, transform: Floats
) -> Iterator[tuple[Element, Style, Floats]]:
    """Each drawn element in painting order, with its whole style and transform."""
    for child in element.iterchildren(etree.Element):
        if child.tag in (f"{SVG}defs", f"{SVG}clipPath") or child.get("display") == "none":
            continue
        own = child.get("transform")
        inner = style_of(child, style), transform @ matrix(own) if own else transform
        if child.tag in (f"{SVG}g", f"{SVG}a"):
            yield from walk(child, *inner)
        else:
            yield child, *inner


def draw_page(dice: Dice, root: Element, family: str) -> Page:
    inks: list[Ink] = []
    lines: list[TextLine] = []
    defined = {f"#{element.get('id')}": element for element in root.iterfind(".//*[@id]")}
    for element, style, transform in list(walk(root, style_of(root, {}), np.eye(3))):
        if element.tag == f"{SVG}text":
            lines += _set_again(root, element, style, transform, family)
        elif PART in style:
            inks += _ink(element, style, transform, defined)
    if not lines:
        raise UntrueError("no text")
    left, top, width, height = numbers(root.get("viewBox"))
    cap = np.median([np.hypot(*(line.corners[3] - line.corners[0])) for line in lines])
    least = max(CAP_HEIGHTS[0] / cap, WIDTHS[0] / width)
    zoom = dice.spread(least, max(least, min(CAP_HEIGHTS[1] / cap, WIDTHS[1] / width)))
    size = int(width * zoom), int(height * zoom)
    root.attrib.update({"width": str(size[0]), "height": str(size[1])})
    root.set("viewBox", f"{left} {top} {size[0] / zoom} {size[1] / zoom}")

    def pixels(points: Floats) -> Floats:
        return np.asarray((points - (left, top)) * zoom, np.float32)

    return Page(
        _rendered(root, family),
        tuple(replace(i, paths=tuple(map(pixels, i.paths)), origin=pixels(i.origin)) for i in inks),
        tuple(replace(line, corners=pixels(line.corners)) for line in lines),
    )


def _rendered(root: Element, family: str) -> Picture:
    # Unclipped, each outline is what is seen, and drawing takes a third of the time.
    etree.strip_attributes(root, "clip-path")
    png = resvg_py.svg_to_bytes(
        etree.tostring(root, encoding="unicode"),
        background="white",
        dpi=96,
        skip_system_fonts=True,
        font_files=[_font_file(family, bold, italic) for bold in (0, 1) for italic in (0, 1)],
    )
    return np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR_RGB), np.uint8)


def _part(style: Style) -> tuple[str, int]:
    part, _, series = style.get(PART, "").partition(" ")
    return part, int(series or 0)


def _colour(style: Style, name: str, default: str) -> str:
    colour = style.get(name, default)
    clear = 0 in (float(style.get(f"{name}-opacity", 1)), float(style.get("opacity", 1)))
    return "none" if clear or colour in ("transparent", "rgba(0,0,0,0)") else colour


def _ink(
    element: Element, style: Style, transform: Floats, defined: dict[str, Element]
) -> list[Ink]:
    if element.tag == f"{SVG}use":
        transform = transform @ shift(float(element.get("x", 0)), float(element.get("y", 0)))
        element = defined[element.get(HREF)]
        style = style_of(element, style)
    part, series = _part(style)
    fill, stroke = _colour(style, "fill", "black"), _colour(style, "stroke", "none")
    if numbers(style.get("stroke-width", "1")) == [0]:
        stroke = "none"
    if not part or (fill == stroke == "none" and part != "plot"):
        return []
    paths = [placed(path, transform) for path in outlines(element.tag[len(SVG) :], element.attrib)]
    paint = fill, stroke, style.get("stroke-dasharray", "")
    return [Ink(part, series, tuple(paths), transform[:2, 2], paint)] if paths else []


@cache
def _font_file(family: str, bold: int, italic: int) -> str:
    wanted = font_manager.FontProperties(
        family=[family], style="italic" if italic else "normal", weight=700 if bold else 400
    )
    return str(font_manager.findfont(wanted, fallback_to_default=False))


@cache
def _face(path: str) -> tuple[ImageFont.FreeTypeFont, float, set[int]]:
    """A font, the height of its capitals in ems, and its characters."""
    face = ImageFont.truetype(path, EM)
    letters = set(font_manager.get_font(path).get_charmap())
    return face, -face.getbbox("H", anchor="ls")[1] / EM, letters


def _runs(element: Element, style: Style, pen: list[float]) -> Iterator[tuple[str, Style, Floats]]:
    size = numbers(style.get("font-size", "12"))[0]
    for i, name in enumerate("xy"):
        pen[i] = numbers(element.get(name, str(pen[i])))[0]
        step = element.get(f"d{name}", "0")
        pen[i] += numbers(step)[0] * (size if step.endswith("em") else 1)
    if (element.text or "").strip():
        yield " ".join(element.text.split()), style, np.array(pen)
    for child in element.iterchildren(f"{SVG}tspan"):
        yield from _runs(child, style_of(child, style), pen)


def _set_again(
    root: Element, element: Element, style: Style, transform: Floats, family: str
) -> list[TextLine]:
    """Move a text to the top of the drawing, as plain runs, and return its lines."""
    found: list[tuple[str, Style, Box]] = []
    for text, own, (x, y) in _runs(element, style, [0, 0]):
        if _colour(own, "fill", "black") == "none":
            continue
        box = _set_run(root, text, own, (x, y), transform, family)
        if found and abs(box.bottom - found[-1][2].bottom) < found[-1][2].height:
            before, first, line = found.pop()
            text = before + (f"^{{{text}}}" if box.height < 0.9 * line.height else text)
            found.append((text.replace("}^{", ""), first, line._replace(right=box.right)))
        else:
            found.append((text, own, box))
    element.getparent().remove(element)
    return [
        TextLine(*_part(own), text, placed(np.array(box.corners), transform))
        for text, own, box in found
    ]


def _set_run(
    root: Element, text: str, style: Style, at: tuple[float, float], transform: Floats, family: str
) -> Box:
    bold = style.get("font-weight") in ("bold", "bolder", "600", "700", "800", "900")
    italic = style.get("font-style") in ("italic", "oblique")
    face, cap, letters = _face(_font_file(family, bold, italic))
    if not letters.issuperset(map(ord, text)):
        raise UntrueError("a letter that the font lacks")
    size = numbers(style.get("font-size", "12"))[0]
    back = {"middle": 0.5, "end": 1}.get(style.get("text-anchor", ""), 0)
    x = at[0] - back * face.getlength(text) * size / EM
    y = at[1] + cap * size / 2 * (style.get("dominant-baseline") == "central")
    kept = ("fill", "fill-opacity", "opacity", "stroke", "stroke-width", "paint-order")
    attributes = {name: style[name] for name in kept if name in style} | {
        "x": str(x),
        "y": str(y),
        "font-family": f"'{family}'",
        "font-size": str(size),
        "font-weight": "bold" if bold else "normal",
        "font-style": "italic" if italic else "normal",
        "transform": "matrix({} {} {} {} {} {})".format(*transform[:2].T.ravel()),
    }
    etree.SubElement(root, f"{SVG}text", attributes).text = text
    left, _, right, _ = face.getbbox(text, anchor="ls")
    return Box(x + left * size / EM, y - cap * size, x + right * size / EM, y)
