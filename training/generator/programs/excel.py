"""How charts look in three ages of Excel, and in LibreOffice itself."""

from dataclasses import dataclass, replace
from typing import Any

from training.generator.dice import Dice

OFFICE_2013 = "5b9bd5 ed7d31 a5a5a5 ffc000 4472c4 70ad47 255e91 9e480e 636363 997300"
OFFICE_2016 = "4472c4 ed7d31 a5a5a5 ffc000 5b9bd5 70ad47 264478 9e480e 636363 997300"
OFFICE_2023 = "156082 e97132 196b24 0f9ed5 a02b93 4ea72e 0d3a4e 994010 0f4016 095f80"
OFFICE_2007 = "4f81bd c0504d 9bbb59 8064a2 4bacc6 f79646 2c4d75 772c2a 5f7530 4d3b62"
FILLS_2003 = "9999ff 993366 ffffcc ccffff 660066 ff8080 0066cc ccccff 000080 ff00ff"
LINES_2003 = "000080 ff00ff ffff00 00ffff 800080 800000 008080 0000ff 00ccff ccffff"
LIBREOFFICE = "004586 ff420e ffd320 579d1c 7e0021 83caff 314004 aecf00 4b1f6f ff950e"
GREYS = "5f5f5f b3b3b3 898989 212121 dadada 444444 9e9e9e 000000 c6c6c6 747474"
BLUES = "1f3864 8faadc 2f5597 b4c7e7 4472c4 0b1a33 dae3f3 6a8ed0 27447c a0b7e1"


@dataclass(frozen=True, kw_only=True)
class Theme:
    colours: tuple[str, ...]
    paper: str = "#ffffff"
    frame: str = "#d9d9d9"
    plot: str = "none"
    plot_edge: str = "none"
    ink: str = "#000000"
    axis: str = "#868686"
    value_axis: str = "#868686"
    grid: str = "#868686"
    edge: str = "none"
    """Of bars, areas and slices."""
    legend_edge: str = "none"
    bold: bool = True
    """Titles."""
    title_size: float = 14
    size: float = 10
    ticks: str = "outside"
    line_width: float = 2.25
    marker_size: int = 7
    markers: tuple[str, ...] = ("diamond", "square", "triangle", "x", "star", "circle", "plus")
    gap: int = 150
    overlap: int = 0
    """In hundredths of a bar's width."""
    texture: str = "flat"
    smooth: bool = False
    thousands: bool = False
    """Whether commas part them."""
    bold_values: bool = False
    values_inside: bool = False


def _colours(palette: str) -> tuple[str, ...]:
    return tuple(f"#{colour}" for colour in palette.split())


def random_theme(dice: Dice, lines: bool) -> Theme:
    modern = Theme(
        colours=_colours(dice.one_of(OFFICE_2013, OFFICE_2016, OFFICE_2016, OFFICE_2023)),
        ink="#595959", axis="#d9d9d9", value_axis="#bfbfbf" if lines else "none", grid="#d9d9d9",
        bold=False, size=9, ticks="none", marker_size=5, markers=("circle",), gap=219, overlap=-27,
    )  # fmt: skip
    old = Theme(
        colours=_colours(LINES_2003 if lines else FILLS_2003), frame="#000000",
        plot=dice.one_of("#c0c0c0", "none"), plot_edge="#808080", axis="#000000",
        value_axis="#000000", grid="#000000", edge="#000000", legend_edge="#000000", title_size=12,
        line_width=1, marker_size=5,
    )  # fmt: skip
    libre = Theme(
        colours=_colours(LIBREOFFICE), frame="none", plot_edge="#b3b3b3", axis="#b3b3b3",
        value_axis="#b3b3b3", grid="#b3b3b3", bold=False, title_size=13, gap=100,
        markers=("square", "diamond", "triangle", "circle"),
    )  # fmt: skip
    dark = replace(modern, paper="#404040", ink="#d9d9d9", grid="#595959", axis="#8c8c8c")
    themes = {modern: 9, Theme(colours=_colours(OFFICE_2007)): 6, old: 3.5, libre: 1.2, dark: 0.4}
    return _restyled(dice, dice.weighted(themes), lines)


def _restyled(dice: Dice, theme: Theme, lines: bool) -> Theme:
    """With the changes that authors make by hand."""
    own = [
        f"#{dice.randrange(230):02x}{dice.randrange(230):02x}{dice.randrange(230):02x}"
        for _ in range(10)
    ]
    colours = dice.weighted({
        theme.colours: 10, tuple(dice.sample(theme.colours, 10)): 2.5, tuple(own): 2,
        _colours(GREYS): 1.5, _colours(BLUES): 1,
    })  # fmt: skip
    changes: list[tuple[float, dict[str, Any]]] = [
        (0.3, {"grid": "none"}),
        (0.4, {"frame": "none"}),
        (0.4, {"gap": dice.randint(15, 120), "overlap": dice.one_of(0, 0, -10)}),
        (0.35, {"line_width": dice.uniform(0.75, 3), "marker_size": dice.randint(4, 8)}),
        (0.3, {"size": dice.one_of(8, 9, 10, 11), "title_size": dice.one_of(10, 11, 12, 16)}),
        (0.12, {"ticks": dice.one_of("inside", "cross", "outside")}),
        (0.1 * (not lines), {"texture": "gradient"}),
        (0.15, {"smooth": True}),
        (0.5, {"thousands": True}),
        (0.2, {"bold_values": True}),
        (0.12, {"values_inside": True}),
    ]
    if theme.paper == "#ffffff":
        changes += [
            (0.2, {"ink": "#000000", "axis": "#000000", "value_axis": "#000000"}),
            (0.07, {"paper": dice.one_of("#f2f2f2", "#dce6f2", "#fdf5e6", "#e2efda")}),
            (0.08 * (not lines), {"texture": "hatched", "edge": "#000000"}),
        ]
    fields = {
        key: value for chance, new in changes if dice.chance(chance) for key, value in new.items()
    }
    return replace(theme, colours=colours, **fields)
