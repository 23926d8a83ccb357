"""Palettes and fonts. Each is a few top-level keys of a specification's `config`."""

from dataclasses import dataclass
from typing import Any, Literal

from unchart_pipeline.redesign.text import SIZE

PaletteName = Literal["okabe-ito", "tol-muted", "tableau", "greys"]
FontName = Literal["sans", "humanist", "serif", "mono"]
Order = Literal["original", "value"]
Json = dict[str, Any]

COLOURS = 8  # in each palette; a design that needs more to be read is not offered
WIDTH, HEIGHT = 400, 240  # pixels of a plot
MAX_WIDTH = 760  # with all its texts
TITLE_SIZE = 15
INK, QUIET, GRID, WARNING = "#1c2530", "#566270", "#e4e8ec", "#9a3d00"


@dataclass(frozen=True)
class Choice:
    label: str
    config: Json


def _palette(label: str, colours: str) -> Choice:
    listed = [f"#{colour}" for colour in colours.split()]
    ranges = {"category": listed, "heatmap": ["#f4f6f8", listed[0]]}
    return Choice(label, {"range": ranges, "mark": {"color": listed[0]}})


PALETTES: dict[PaletteName, Choice] = {
    "okabe-ito": _palette(
        "Okabe–Ito, colour-blind safe", "0072b2 e69f00 009e73 d55e00 56b4e9 cc79a7 f0e442 000000"
    ),
    "tol-muted": _palette(
        "Tol muted, colour-blind safe", "332288 cc6677 44aa99 ddcc77 117733 88ccee 882255 999933"
    ),
    "tableau": _palette("Tableau", "4e79a7 f28e2b e15759 76b7b2 59a14f edc948 b07aa1 ff9da7"),
    "greys": _palette(
        "Greys, for print", "404040 b0b0b0 787878 d8d8d8 101010 949494 5c5c5c c4c4c4"
    ),
}
FONTS: dict[FontName, Choice] = {
    "sans": Choice("Sans serif", {"font": "Helvetica, Arial, Liberation Sans, sans-serif"}),
    "humanist": Choice("Humanist", {"font": "Verdana, DejaVu Sans, sans-serif"}),
    "serif": Choice("Serif", {"font": "Georgia, DejaVu Serif, serif"}),
    "mono": Choice("Monospace", {"font": "Menlo, Consolas, DejaVu Sans Mono, monospace"}),
}
_TITLES = {"titleColor": QUIET, "titleFontSize": SIZE, "titleFontWeight": "normal", "titleLimit": 0}
_LABELS = {"labelColor": INK, "labelFontSize": SIZE, "labelLimit": 0, "labelSeparation": 6}
BASE: Json = {
    "padding": 12,
    "lineBreak": "\n",
    "view": {"stroke": None},
    "title": {"anchor": "start", "color": INK, "fontSize": TITLE_SIZE, "offset": 14},
    "axis": {**_TITLES, **_LABELS, "gridColor": GRID, "domainColor": QUIET, "tickColor": QUIET},
    "axisQuantitative": {
        "tickCount": 5,
        "ticks": False,
        "domain": False,
        "labelColor": QUIET,
        "labelPadding": 6,
        "labelOverlap": "parity",
        "labelFlush": False,
    },
    "axisDiscrete": {"ticks": False, "domain": False, "labelPadding": 8},
    "legend": {
        **_TITLES,
        **_LABELS,
        "orient": "top",
        "symbolLimit": 0,
        "columnPadding": 16,
        "gradientLength": 240,
    },
    "header": {
        "labelColor": INK,
        "labelFontSize": SIZE,
        "labelFontWeight": "bold",
        "labelAnchor": "start",
    },
    "text": {"color": INK, "fontSize": SIZE},
}


@dataclass(frozen=True, kw_only=True)
class Look:
    """What a person may choose for every design."""

    palette: PaletteName = "okabe-ito"
    font: FontName = "sans"
    order: Order = "original"


def styled(spec: Json, palette: PaletteName = "okabe-ito", font: FontName = "sans") -> Json:
    return spec | {"config": BASE | PALETTES[palette].config | FONTS[font].config}
