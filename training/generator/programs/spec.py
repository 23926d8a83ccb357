"""What a chart shows, in terms that every charting program can take."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from unchart_pipeline.result import Kind

Mark = Literal["bar", "line", "area", "point", "slice", "box"]
Axis = Literal["names", "periods", "numbers", "dates"]
"""What runs along the chart. Periods are names in a known order, so a program may skip some."""
Legend = Literal["right", "bottom", "top", "inside", "direct", "none"]
"""`direct` sets each name beside its line or slice."""


class UntrueError(Exception):
    """The picture cannot be shown to agree with its spec, so it must not be learnt from."""


@dataclass(frozen=True, kw_only=True)
class Series:
    name: str
    mark: Mark
    values: tuple[float, ...]
    """One for each category or x. A box's value is its median."""
    xs: tuple[float, ...] = ()
    """On an axis of numbers or, as days from 1970, of dates. For a histogram, the bins' centres."""
    second: bool = False
    """Whether it is measured on a second axis, at the right."""
    errors: tuple[float, ...] = ()
    boxes: tuple[tuple[float, ...], ...] = ()
    """Minimum, the three quartiles and maximum, and then any outliers."""


@dataclass(frozen=True, kw_only=True)
class Panel:
    name: str = ""
    series: tuple[Series, ...]


@dataclass(frozen=True, kw_only=True)
class Spec:
    kind: Kind
    panels: tuple[Panel, ...]
    """All have the same series, with other values."""
    axis: Axis = "names"
    categories: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    """Outer labels, each over an equal run of categories."""
    title: str = ""
    subtitle: str = ""
    note: str = ""
    along_title: str = ""
    """Of the axis of categories or xs, whichever way it runs."""
    value_title: str = ""
    second_title: str = ""
    legend: Legend = "none"
    legend_title: str = ""
    lying: bool = False
    stacked: bool = False
    histogram: bool = False
    unsigned: bool = False
    """A pyramid: what lies left of zero is printed without its minus."""
    log: bool = False
    markers: bool = False
    varied: bool = False
    """Whether the bars of a lone series each have their own colour."""
    trend: bool = False
    printed: bool = False
    """Whether values are printed at their marks."""
    decimals: int = 0
    prefix: str = ""
    suffix: str = ""
    hole: float = 0
    turn: int = 0
    """Degrees by which the categories' labels must be turned to fit."""
    columns: int = 1
    width: int = 480
    height: int = 320
    """In units of which the usual lettering has 11 to the em."""
    font: str = "DejaVu Sans"

    @property
    def series(self) -> tuple[Series, ...]:
        return self.panels[0].series

    @property
    def keyed(self) -> bool:
        return self.legend not in ("direct", "none")

    @property
    def names(self) -> tuple[str, ...]:
        """What the colours stand for."""
        if self.kind == "pie" or self.varied:
            return self.categories
        return tuple(series.name for series in self.series)

    @property
    def titles(self) -> tuple[str, str]:
        """Of the horizontal and the vertical axis."""
        if self.lying:
            return self.value_title, self.along_title
        return self.along_title, self.value_title

    def shown(self, value: float, second: bool = False) -> str:
        digits = f"{abs(value):,.{self.decimals}f}"
        sign = "-" if value < 0 and not self.unsigned else ""
        return sign + (digits if second else self.prefix + digits + self.suffix)


EPOCH = date(1970, 1, 1).toordinal()


def day(x: float) -> date:
    return date.fromordinal(EPOCH + round(x))
