"""What callers may send. In a change, a field that is left out stays as it is."""

import datetime
import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from unchart_pipeline.layers import Role
from unchart_pipeline.result import Kind, Orientation

CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")  # no book can hold these


def one_line(text: str) -> str:
    return " ".join(CONTROLS.sub(" ", text).split())


def _not_blank(text: str) -> str:
    if not text:
        raise ValueError("it must not be blank")
    return text


def _controls_spelt_out(name: str) -> str:
    return re.sub(f"{CONTROLS.pattern}|[\t\n\r]", lambda found: ascii(found[0])[1:-1], name)


FileName = Annotated[
    str, StringConstraints(min_length=1, max_length=500), AfterValidator(_controls_spelt_out)
]
Line = Annotated[str, StringConstraints(max_length=1000), AfterValidator(one_line)]
Words = Annotated[Line, AfterValidator(_not_blank)]
Prose = Annotated[
    str, StringConstraints(max_length=32_000), AfterValidator(lambda t: CONTROLS.sub(" ", t))
]
Name = Annotated[str, StringConstraints(pattern="^[a-z0-9]{1,32}$")]
Number = Annotated[float, Field(ge=-1e100, le=1e100, allow_inf_nan=False, strict=True)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    def given(self) -> dict[str, Any]:
        """The fields that were sent, with empty texts as None."""
        sent = self.model_dump(mode="json", exclude_unset=True)
        return {name: None if value == "" else value for name, value in sent.items()}


class Expected(Body):
    files: Annotated[list[FileName], Field(max_length=1000)] = []
    """The names of files that will be uploaded. The job is not done until they have come."""


class NewJob(Expected):
    title: Annotated[Words, StringConstraints(max_length=200)]


class Decision(Body):
    alt_text: Line | None = None
    """Null gives it back to the templates, so that it follows the table again."""
    long_description: Prose | None = None
    decorative: bool = False
    approved: bool = False
    replace_book_alt: bool = False
    """True has this alt text written over the book's own. False keeps the book's."""


class KindChange(Body):
    kind: Kind


class WordsOnly(Body):
    words_only: bool


class PanelChange(Body):
    kind: Kind = "bar"
    """Without measuring anything again."""
    orientation: Orientation | None = None
    stacked: bool = False
    histogram: bool = False
    title: Line | None = None
    x_title: Line | None = None
    y_title: Line | None = None


class RowFields(Body):
    series: Line | None = None
    label: Line | None = None
    group: Line | None = None
    x: Number | None = None
    date: datetime.date | None = None
    unit: Line | None = None
    min: Number | None = None
    q1: Number | None = None
    q3: Number | None = None
    max: Number | None = None
    size: Number | None = None
    low: Number | None = None
    high: Number | None = None


class RowChange(RowFields):
    value: Number = 0


class NewRow(RowFields):
    value: Number


class PanelPatch(PanelChange):
    rows: dict[Name, RowChange | None] = {}
    """By id. Null deletes a row, and a new id adds one, which needs a `value`."""
    order: list[Name] = []
    """The rows' ids. One that is left out goes on following the row before it."""


class TablePatch(Body):
    title: Line | None = None
    """Of a figure with several panels."""
    subtitle: Line | None = None
    panels: dict[Name, PanelPatch | None] = {}
    """By id. Null deletes a panel, and a new id adds one, which needs a `kind`."""


class Place(Body):
    x: Number
    y: Number
    """In pixels of the image."""

    @property
    def point(self) -> tuple[float, float]:
        return self.x, self.y


class NewMark(Place):
    panel: Name
    series: Line | None = None


class MarkMove(Place):
    start: Place | None = None
    """Of a bar's two ends, the one nearer this moves. The default is its tip."""


class Search(NewMark):
    """Without `series`, it is the one with that legend key or those marks, or else a new one."""

    region: tuple[Number, Number, Number, Number] | None = None
    """Left, top, right and bottom. The series' rows outside it stay."""


class AxisChoice(Body):
    panel: Name
    series: Line | None
    side: Literal["left", "right"]


class TextChange(Body):
    text: Words | None = None
    role: Role | None = None


class NewText(Body):
    text: Words
    role: Role
    box: tuple[Number, Number, Number, Number]
    """Left, top, right and bottom, in pixels of the image."""


class Point(Place):
    value: Number


class AxisScale(Body):
    points: tuple[Point, Point]
    """On or beside the axis, in pixels of the image. They belong to the nearest panel."""
    logarithmic: bool = False
