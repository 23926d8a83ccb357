"""What reading a figure gives. These are the public types behind `unchart.read`."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from unchart_pipeline.geometry import Box

Kind = Literal[
    "area", "bar", "box", "line", "map", "pareto", "pie", "radar", "scatter", "table", "venn",
    "other", "heatmap",
]  # fmt: skip
KINDS: tuple[Kind, ...] = get_args(Kind)

NAMELESS = re.compile(r"Series (\d{1,3})")
"""The name of a series that the chart does not name."""

Status = Literal["read", "needs_review", "no_table", "not_a_chart", "failed"]
Basis = Literal["printed", "measured", "corrected"]
Period = Literal["year", "quarter", "month", "day"]
Orientation = Literal["vertical", "horizontal"]
Shading = Literal["left", "right", "both_ends", "middle"]
Course = Literal[
    "rising",
    "falling",
    "level",
    "upright",
    "peak",
    "bell",
    "left_tail",
    "right_tail",
    "trough",
    "wavy",
]


@dataclass(frozen=True, kw_only=True)
class Row:
    """One value of a chart's table, and where its mark is."""

    series: str | None = None
    label: str | None = None
    group: str | None = None
    x: float | None = None
    date: str | None = None
    value: float
    unit: str | None = None
    basis: Basis = "measured"
    uncertainty: float = 0
    measured: float | None = None
    """What the mark shows, where that contradicts the printed `value`."""
    min: float | None = None
    q1: float | None = None
    median: float | None = None
    q3: float | None = None
    max: float | None = None
    size: float | None = None
    low: float | None = None
    high: float | None = None
    box: Box | None = None
    period: Period | None = None
    """How long the time lasts that begins on `date`."""
    full_value: float | None = None
    base_unit: str | None = None
    """`value` with the unit's "million" multiplied out, and the unit without it."""
    value_title: str | None = None
    """The title of the axis that the row was measured on."""


@dataclass(frozen=True, kw_only=True)
class Chart:
    """One panel of a figure, or one kind of mark in a panel that mixes kinds."""

    kind: Kind
    orientation: Orientation | None = None
    stacked: bool = False
    histogram: bool = False
    title: str | None = None
    x_title: str | None = None
    """The title of the horizontal axis, whichever way the bars run."""
    y_title: str | None = None
    rows: tuple[Row, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Curve:
    name: str | None
    course: Course
    """Which way it runs, from left to right."""


@dataclass(frozen=True, kw_only=True)
class Crossing:
    first: int
    second: int
    """Indexes of the two curves."""
    label: str | None = None


@dataclass(frozen=True, kw_only=True)
class Sketch:
    """The curves of a panel that has no numbers."""

    curves: tuple[Curve, ...] = ()
    crossings: tuple[Crossing, ...] = ()
    shaded: Shading | None = None
    """The part of the area under a lone curve that is filled in."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """All that the pixels of one image say. It holds no words that depend on a caption."""

    kind: Kind
    status: Status
    confidence: float | None = None
    """The chance that all of this is right and complete. None in readings stored without one."""
    reasons: tuple[str, ...] = ()
    spots: tuple[Box | None, ...] = ()
    """For each reason, the part of the image that it is about."""
    title: str | None = None
    """The title of the whole figure; with one panel, that panel's."""
    sure_of_title: bool = False
    """Whether that may be quoted though the figure needs review."""
    charts: tuple[Chart, ...] = ()
    subtitle: str | None = None
    """The smaller lines under that title."""
    notes: tuple[str, ...] = ()
    """The figure's own remarks, footnotes and source, in reading order."""
    labels: tuple[str, ...] = ()
    """For a figure without a table, the names printed in it: curves, regions or sets."""
    sketches: tuple[Sketch, ...] = ()
    """For line charts without numbers, one for each chart."""
    cells: tuple[tuple[str, ...], ...] = ()
    """For a picture of a table, its texts by row and column."""
    words_only: bool = False
    """Whether a person has set its tables aside, so that only words are published."""
    ids: tuple[str, ...] = ()
    """Once a person has edited it, what each chart and then each of its rows is known by."""


@dataclass(frozen=True, kw_only=True)
class Description:
    alt_text: str | None
    long_description: str | None
    written_in: str = "en"
    """The tag of their language."""


@dataclass(frozen=True, kw_only=True)
class Result:
    """One figure, as `unchart read --format jsonl` prints it."""

    source: str
    location: str | None = None
    """Within a book: the file, or the page."""
    image_name: str | None = None
    """Within an EPUB: the image's own file."""
    caption: str | None = None
    present_alt_text: str | None = None
    """What the book already says of the image."""
    kind: Kind | None
    """None only where the status is `failed`."""
    status: Status
    confidence: float | None = None
    reasons: tuple[str, ...] = ()
    error: str | None = None
    approved: bool = False
    decorative: bool = False
    """These two are a person's word, which only stored results can have."""
    title: str | None = None
    alt_text: str | None = None
    long_description: str | None = None
    written_in: str | None = None
    """The language of the generated words, as a tag such as `de`."""
    charts: tuple[Chart, ...] = ()


def result_of(source: str, reading: Reading, description: Description) -> Result:
    return Result(
        source=source,
        kind=reading.kind,
        status=reading.status,
        confidence=reading.confidence,
        reasons=reading.reasons,
        title=reading.title,
        alt_text=description.alt_text,
        long_description=description.long_description,
        written_in=description.written_in,
        charts=reading.charts,
    )


def failed_result(source: str, error: str) -> Result:
    return Result(source=source, kind=None, status="failed", error=error)
