"""The random look of one figure: fonts, colours, fills and strokes."""

import colorsys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal

import matplotlib
from matplotlib import font_manager

from training.generator.dice import Dice

Colour = tuple[float, float, float]
WHITE: Colour = (1, 1, 1)
BLACK: Colour = (0, 0, 0)
FAMILIES = {
    "Liberation Sans": 9, "Open Sans": 7, "DejaVu Sans": 3, "Carlito": 4, "Nimbus Sans": 2,
    "Liberation Serif": 4, "Roboto": 1, "Lato": 1, "Liberation Sans Narrow": 0.5, "Caladea": 0.6,
    "Nimbus Sans Narrow": 0.6, "DejaVu Serif": 1, "STIXGeneral": 0.7, "CMU Serif": 0.4, "P052": 0.4,
    "URW Gothic": 0.4, "DejaVu Sans Mono": 1.3, "Liberation Mono": 0.9, "Comic Neue": 0.2,
    "PT Sans": 1.5, "Cabin": 1, "PT Serif": 0.4, "Roboto Condensed": 0.6, "EB Garamond": 0.3,
}  # fmt: skip
OLD_FAMILIES = {
    "Routed Gothic": 2, "Routed Gothic Wide": 1, "Old Standard TT": 3, "C059": 2, "Humor Sans": 1,
    "DkgHandwriting": 0.7, "Comic Neue": 1.5, "CMU Classical Serif": 0.5, "Nimbus Mono PS": 0.6,
    "Liberation Sans": 1, "Liberation Serif": 1,
}  # fmt: skip
Manner = Literal["plain", "illustrated", "editorial", "engraved"]
"""Whose habits a figure has: a program's, a textbook artist's, a newspaper's or an old press's."""
MANNERS: dict[Manner, float] = {"plain": 52, "illustrated": 19, "editorial": 17, "engraved": 12}
MARKERS = ["o", "s", "^", "D", "v", "x", "+", "*", "<", ">", "p", "_", "h"]
DOTS = (0.01, 2.1)  # drawn with round ends
DASHES = [
    (), (4, 2), (1, 1.5), DOTS, (6, 2, 1, 2), (2, 2), (8, 3), (7, 2, 1, 2, 1, 2), (10, 2, 3, 2),
]  # fmt: skip
HATCHES = ["/", "\\", "x", "-", "|", "+", ".", "o", "•", "#", "wide /", "wide \\"]
HATCHES += ["speckle", "bricks", "zigzag", "diamonds"]
GRADIENTS = ["along", "across", "tube", "gloss"]


@dataclass(frozen=True)
class Hand:
    """How lettering departs from its typeface."""

    slant: float = 0
    spacing: float = 0
    """Added between letters, in ems."""
    shake: float = 0
    """How far letters stray from their places, in ems."""
    capitals: bool = False
    blank: float = 0
    """Added to each space, in ems."""


@dataclass(frozen=True)
class Font:
    path: Path
    size: int
    colour: Colour
    hand: Hand = Hand()


@dataclass(frozen=True)
class Stroke:
    colour: Colour
    width: float
    dashes: tuple[float, ...] = ()
    alpha: float = 1


@dataclass(frozen=True)
class Paint:
    colour: Colour | None
    edge: Stroke | None = None
    pattern: str | None = None
    """One of HATCHES or GRADIENTS, in the `second` colour."""
    second: Colour = BLACK
    pitch: float = 6
    alpha: float = 1
    blur: float = 0


@dataclass(frozen=True)
class Marker:
    shape: str
    size: float
    paint: Paint


@dataclass(frozen=True)
class Pen:
    """How a series of a line or scatter chart is drawn."""

    stroke: Stroke | None
    marker: Marker | None


@dataclass(frozen=True)
class Look:
    paper: Colour
    plot: Colour
    ink: Colour
    font: Font
    strong: Font
    """For titles: often bold."""
    axis: Stroke
    manner: Manner = "plain"

    @property
    def em(self) -> int:
        return self.font.size


@cache
def font_files() -> dict[str, dict[tuple[bool, bool], Path]]:
    """For each installed family, its file by (bold, italic)."""
    files: dict[str, dict[tuple[bool, bool], Path]] = {}
    for entry in sorted(font_manager.fontManager.ttflist, key=lambda e: e.fname):
        if entry.name in FAMILIES | OLD_FAMILIES and entry.weight in (400, 500, 700):
            style = (entry.weight == 700, entry.style != "normal")
            files.setdefault(entry.name, {})[style] = Path(entry.fname)
    return {name: styles for name, styles in files.items() if (False, False) in styles}


def font_family(dice: Dice, families: dict[str, float] = FAMILIES) -> str:
    return dice.weighted({name: families[name] for name in font_files() if name in families})


def grey(level: float) -> Colour:
    return level, level, level


def mix(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue = (x + (y - x) * share for x, y in zip(a, b, strict=True))
    return red, green, blue


def lightness(colour: Colour) -> float:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]


def any_colour(dice: Dice) -> Colour:
    hue = dice.gauss(0.57, 0.05) % 1 if dice.chance(0.25) else dice.random()
    return colorsys.hsv_to_rgb(hue, dice.uniform(0.25, 1), dice.uniform(0.35, 1))


def random_look(dice: Dice) -> Look:
    manner = dice.weighted(MANNERS)
    if manner == "engraved":
        return _engraved_look(dice)
    tint = mix(any_colour(dice), WHITE, dice.uniform(0.75, 0.96))
    dark = mix(any_colour(dice), BLACK, dice.one_of(1, dice.uniform(0.6, 0.95)))
    paper = dice.weighted({WHITE: 40, tint: 4, grey(dice.uniform(0.85, 0.98)): 2, dark: 2.5})
    if lightness(paper) < 0.5:
        ink, plot = grey(dice.uniform(0.8, 1)), mix(paper, WHITE, dice.one_of(0, 0, 0.15))
    else:
        coloured = mix(any_colour(dice), BLACK, dice.uniform(0.1, 0.35))
        coloured = mix(coloured, BLACK, 0.4 * (lightness(coloured) > 0.55))
        ink = dice.weighted({BLACK: 5, grey(dice.uniform(0.1, 0.55)): 4, coloured: 1.5})
        plot = dice.one_of(tint, WHITE, grey(dice.uniform(0.72, 0.97)), *[paper] * 12)
        if manner == "illustrated":
            warm = colorsys.hsv_to_rgb(dice.uniform(0.05, 0.2), dice.uniform(0.08, 0.3), 1)
            plot = dice.one_of(tint, tint, warm, warm, WHITE, grey(dice.uniform(0.72, 0.97)))
            paper = dice.one_of(WHITE, WHITE, paper, mix(any_colour(dice), WHITE, 0.65))
    styles = font_files()[font_family(dice)]
    regular, size = styles[False, False], round(dice.spread(9, 23))
    font = Font(styles.get((dice.chance(0.2), dice.chance(0.03)), regular), size, ink)
    strong = Font(styles.get((dice.chance(0.6), dice.chance(0.1)), regular), size, ink)
    axis_colour = dice.one_of(ink, ink, mix(ink, paper, dice.uniform(0.3, 0.9)))
    axis = Stroke(axis_colour, dice.spread(0.6, 1 + size / 10))
    if dice.chance(0.12):  # as on screens, where each letter takes whole pixels
        hand = Hand(spacing=dice.uniform(0, 0.08), blank=dice.uniform(-0.08, 0.22))
        font, strong = replace(font, hand=hand), replace(strong, hand=hand)
    if manner == "editorial" and dice.chance(0.1):
        strong = replace(strong, hand=Hand(spacing=dice.uniform(0, 0.15), capitals=True))
    return Look(paper, plot, ink, font, strong, axis, manner)


def _engraved_look(dice: Dice) -> Look:
    paper = mix(WHITE, (0.87, 0.8, 0.63), dice.one_of(0, 0, dice.random()))
    ink, size = grey(dice.one_of(0, dice.uniform(0, 0.25))), round(dice.spread(10, 20))
    styles = font_files()[font_family(dice, OLD_FAMILIES | {"DejaVu Serif": 0.3})]
    hand = Hand(
        slant=dice.one_of(0, dice.uniform(0.15, 0.65)),
        spacing=dice.one_of(0, dice.uniform(0, 0.18)),
        shake=dice.one_of(0, dice.uniform(0.01, 0.04)),
        capitals=dice.chance(0.55),
    )
    font, strong = (
        Font(styles.get((dice.chance(bold), False), styles[False, False]), size, ink, hand)
        for bold in (0.5, 0.8)
    )
    return Look(paper, paper, ink, font, strong, Stroke(ink, dice.uniform(1, 2.8)), "engraved")


def lettering_on(colour: Colour | None, font: Font) -> Font:
    """The font in black or white, whichever shows on a fill."""
    return replace(font, colour=WHITE if lightness(colour or WHITE) < 0.55 else BLACK)


def resized(font: Font, factor: float) -> Font:
    return replace(font, size=max(8, round(font.size * factor)))


def for_values(dice: Dice, look: Look) -> Font:
    """The font of printed values, which an infographic may set far larger than its labels."""
    loud = dice.chance(0.3 if look.manner in ("editorial", "illustrated") else 0.06)
    size = dice.uniform(1.3, 2.4) if loud else dice.uniform(0.78, 1.1)
    return resized(dice.one_of(look.font, look.strong), size)


def palette(dice: Dice, count: int) -> list[Colour]:
    scheme = dice.weighted({"free": 5, "named": 3, "shades": 1.2, "greys": 2, "primary": 0.8})
    if scheme == "named":
        name = dice.one_of("tab10", "tab10", "Set1", "Set2", "Set3", "Dark2", "Paired", "Pastel1")
        table, start = matplotlib.colormaps[name], dice.one_of(0, 0, dice.randrange(8))
        picked = [table((start + i) % table.N) for i in range(count)]
        return [(float(c[0]), float(c[1]), float(c[2])) for c in picked]
    if scheme in ("shades", "greys"):
        base = grey(dice.uniform(0, 0.3)) if scheme == "greys" else any_colour(dice)
        top = dice.uniform(0.55, 0.9)
        shades = [mix(base, WHITE, top * i / max(count - 1, 1)) for i in range(count + 1)]
        return dice.sample(shades[:count], count) if dice.chance(0.5) else shades[:count]
    pure: list[Colour] = [BLACK, (1, 0, 0), (0, 0, 1), (0, 0.7, 0), (1, 0, 1), (0, 0.9, 0.9)]
    start_with = dice.sample(pure, len(pure)) if scheme == "primary" else []
    return (start_with + [any_colour(dice) for _ in range(count)])[:count]


def visible(colour: Colour, look: Look) -> Colour:
    """The colour, moved towards the ink where it would vanish on the plot."""
    faint = max(abs(a - b) for a, b in zip(colour, look.plot, strict=True)) < 0.11
    return mix(colour, look.ink, 0.4) if faint else colour


def standing_out(colour: Colour, look: Look, least: float) -> Colour:
    """The colour, moved towards the ink until its lightness differs from the plot's by `least`.

    Thin strokes that differ by hue alone do not survive JPEG or a grey print.
    """
    shades = (mix(colour, look.ink, share) for share in (0, 0.2, 0.4, 0.6))
    return next((s for s in shades if abs(lightness(s) - lightness(look.plot)) > least), look.ink)


def tinted(font: Font, colour: Colour | None, look: Look) -> Font:
    """The font in a series' colour, as far as it stays legible."""
    return replace(font, colour=standing_out(colour or look.ink, look, 0.25))


def paints(dice: Dice, look: Look, count: int, outlined: float = 0.4) -> list[Paint]:
    """Fills for the series of bars, boxes, slices or areas."""
    if look.manner == "engraved":
        return _engraved_paints(dice, look, count)
    fancy = 0.25 if look.manner == "editorial" else 1
    style = dice.weighted({"flat": 14, "hatched": 4 * fancy, "gradient": 2, "open": 3 * fancy})
    edge = None
    if style == "open" or dice.chance(0.7 if style == "hatched" else outlined):
        edge = Stroke(dice.one_of(look.ink, look.ink, BLACK), dice.spread(0.6, 1.8 + look.em / 7))
    elif dice.chance(0.25):
        edge = Stroke(look.plot, dice.uniform(0.5, 2))
    colours = [visible(colour, look) for colour in palette(dice, count)]
    if style == "gradient":
        pattern, towards = dice.choice(GRADIENTS), dice.one_of(WHITE, WHITE, BLACK)
        share = dice.uniform(0.2, 0.7)
        return [Paint(c, edge, pattern, mix(c, towards, share)) for c in colours]
    fills = [Paint(c, edge) for c in colours]
    if style == "open":
        fills[dice.randrange(count)] = Paint(dice.one_of(look.plot, WHITE), edge)
    if style == "hatched":
        ground, pitch = dice.one_of("paper", "paper", "colour"), dice.spread(2.8, 12)
        ink = dice.one_of(look.ink, look.ink, mix(look.ink, look.plot, 0.5), None)
        for i, hatch in enumerate(dice.sample(HATCHES, min(count, len(HATCHES)))):
            if dice.chance(0.8) and ground == "paper":
                both = (look.plot, ink or colours[i])[:: dice.one_of(1, 1, 1, -1)]
                fills[i] = Paint(both[0], edge, hatch, both[1], pitch * dice.spread(0.75, 1.3))
            elif dice.chance(0.7):
                fills[i] = Paint(colours[i], edge, hatch, ink or WHITE, pitch)
    return fills


def _engraved_paints(dice: Dice, look: Look, count: int) -> list[Paint]:
    edge, pitch = Stroke(look.ink, dice.uniform(0.9, 2.4)), dice.spread(2.6, 7)
    plain = [Paint(look.ink, edge), Paint(look.paper, edge)][:: dice.one_of(1, 1, -1)]
    hatched = [Paint(look.paper, edge, h, look.ink, pitch) for h in dice.sample(HATCHES, 12)]
    fills = (
        dice.sample(plain + hatched[:2], 4) + hatched[2:] if dice.chance(0.6) else plain + hatched
    )
    return [fills[i % len(fills)] for i in range(count)]


def pens(dice: Dice, look: Look, count: int, lines: bool, markers: bool) -> list[Pen]:
    """Strokes and markers for series that differ by colour, dash, shape or not at all."""
    colours = [standing_out(colour, look, 0.13) for colour in palette(dice, count)]
    one_colour = look.manner == "engraved" or dice.chance(0.15)
    if one_colour:
        inked = look.manner == "engraved" or dice.chance(0.65)
        colours = [look.ink if inked else colours[0]] * count
    elif look.manner == "editorial" and count > 2 and dice.chance(0.2):  # one line stands out
        colours = [*[mix(look.plot, look.ink, dice.uniform(0.25, 0.5))] * (count - 1), colours[0]]
    width = dice.spread(0.6 if markers else 0.8, 1.8 + look.em / 8)
    width = max(width, look.axis.width) if look.manner == "engraved" else width
    size = max(dice.spread(4, 8 + look.em * dice.one_of(0.5, 0.7, 0.7, 1.2)), 1.9 * width)
    dashed = dice.chance(0.85 if one_colour and not markers else 0.22)
    dashes = dice.sample(DASHES, len(DASHES)) if dashed else [()]
    if dashed and dice.chance(0.6):
        dashes.sort(key=bool)
    varied = dice.chance(0.85 if one_colour else 0.5)
    choice = MARKERS[: max(count + 1, dice.one_of(5, 5, 13))]
    shapes = dice.sample(choice, max(count, 4)) if varied else [dice.choice("ooosD")]
    hollow, rim = dice.one_of(0, 0, 0.5, 0.5, 1), dice.one_of(None, None, None, look.ink, look.plot)
    heavy = dice.one_of(0.8, 0.8, 1.4)
    made = []
    for i, colour in enumerate(colours):
        shape = shapes[i % len(shapes)]
        paint = Paint(colour, Stroke(rim, heavy) if rim else None)
        if dice.chance(hollow) or shape in "x+_":
            edge = Stroke(colour, min(size / 8 + 0.3, dice.one_of(1, 3)))
            paint = Paint(dice.one_of(look.plot, WHITE, None), edge)
        elif dice.chance(
            0.25 if one_colour and rim else 0.04
        ):  # markers that differ from their line
            paint = Paint(visible(any_colour(dice), look), paint.edge)
        own = dashes[i % len(dashes)]
        stroke = Stroke(colour, width * (1.4 if own == DOTS else 1), own) if lines else None
        made.append(Pen(stroke, Marker(shape, size, paint) if markers else None))
    return made
