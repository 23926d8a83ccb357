"""The things that can be said of a chart. They hold rows and names, and no words of ours."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from unchart_pipeline.describe.findings.compare import Sign
from unchart_pipeline.result import Row

Rows = Sequence[Row]
Measure = Literal["value", "total", "median", "share"]
Heading = Literal["rise", "fall", "rise_unevenly", "fall_unevenly", "fluctuate", "level", "upright"]
Pace = Literal["straight", "slowing", "quickening"]

MAX_NAMED = 3  # of rows that tie; a listener loses track of more


class Ranking(NamedTuple):
    measure: Measure
    top: Rows
    second: Row | None = None
    bottom: Rows = ()
    """`top` and `bottom` hold all the rows that might be the highest and the lowest."""
    every: Rows = ()
    """Where there are few enough to tell them all: from the highest down, unless numbered."""
    against: Row | None = None
    """Of two series, the other's value in the category of the highest."""


class Alike(NamedTuple):
    """No value stands out from the others."""

    low: Row
    high: Row


class Lead(NamedTuple):
    """A series is surely the highest in `wins` of the categories."""

    series: str
    wins: int
    categories: int
    perhaps_more: bool


class LargestPart(NamedTuple):
    series: str


class Concentration(NamedTuple):
    """The few largest categories make up so much of the whole."""

    few: int
    percent: float


class Negatives(NamedTuple):
    rows: Rows
    every: bool


class Stretch(NamedTuple):
    """The longest floating bar or the shortest, from its `low` to its `high`."""

    row: Row
    longest: bool


class Steps(NamedTuple):
    """A waterfall's first and last total, and its surely largest step each way."""

    first: Row
    last: Row
    rise: Row | None
    fall: Row | None


class Stop(NamedTuple):
    """A peak (1) or a low (-1), with the rows that tie for it in their order."""

    sign: Sign
    extreme: Row
    tied: Rows
    side_by_side: bool


class Course(NamedTuple):
    heading: Heading
    first: Row
    last: Row
    low: Row
    high: Row
    stops: Sequence[Stop] = ()
    turns_once: bool = False
    """Whether it goes a long way to its only stop, and a long way back."""


class Journey(NamedTuple):
    """A course that turns only at its one or two stops."""

    first: Row
    last: Row
    stops: Sequence[Stop]


class Pause(NamedTuple):
    """A rise or fall with a long level stretch, which begins or ends at `corner`."""

    first: Row
    corner: Row
    last: Row
    at_start: bool


class Courses(NamedTuple):
    by_series: dict[str, Course]
    together: bool
    """Whether they all start and end at the same places."""
    with_values: bool = True


class Peaks(NamedTuple):
    """Each series rises to one peak and falls again. They are in the order of their peaks."""

    rows: Rows


class CommonHeading(NamedTuple):
    """Every series ends above its start, or below it."""

    rising: bool


class LargestChange(NamedTuple):
    first: Row
    last: Row


class Paced(NamedTuple):
    """A rise or a fall that is a straight line, or far from one."""

    course: Course
    pace: Pace


class Leap(NamedTuple):
    """A rise or a fall that is mostly made between these two rows."""

    course: Course
    before: Row
    after: Row


class Foremost(NamedTuple):
    """The ends of a series that is surely above every other all along."""

    first: Row
    last: Row
    with_values: bool = True


class Crossing(NamedTuple):
    names: tuple[str, str]
    before: Row
    after: Row
    """The nearest rows on either side of the stretch in which the lines change places."""
    point: Row | None


class Meetings(NamedTuple):
    """The few points where lines on a numeric axis cross."""

    crossings: Sequence[Crossing]
    named: bool = False
    """Whether even two lines are named, since nothing else will name them."""


class Shift(NamedTuple):
    """Series that run alike side by side, from left to right."""

    names: Sequence[str]


class Tallest(NamedTuple):
    bins: Rows
    span: Row | None
    """All of them as one bin, where there are several side by side."""


class Shape(NamedTuple):
    name: Literal["uniform", "peaks", "right", "left", "symmetric"]


class BinRange(NamedTuple):
    start: str
    end: str


class Quartiles(NamedTuple):
    row: Row


class Halves(NamedTuple):
    """From quartile to quartile, of each of a few boxes."""

    rows: Rows


class WidestBox(NamedTuple):
    row: Row


class Relation(NamedTuple):
    name: Literal["none", "arch", "bowl", "curving_up", "curving_down", "positive", "negative"]
    strength: Literal["strong", "weak"] | None = None


class Cloud(NamedTuple):
    """How far the points reach along both axes."""

    first: Row
    last: Row
    low: Row
    high: Row


class Averages(NamedTuple):
    """The series whose points lie highest and lowest."""

    highest: str
    lowest: str


class LargestBubble(NamedTuple):
    row: Row


class OfSeries(NamedTuple):
    """Of the one that has this name, or with None of each alike."""

    name: str | None
    finding: "Finding"


class OfTotals(NamedTuple):
    finding: "Finding"


class Over(NamedTuple):
    first: Row
    last: Row
    finding: "Finding"


class AtPlace(NamedTuple):
    """Of the series at one place, whose rows have their series as their label."""

    place: Row
    finding: "Finding"


class Without(NamedTuple):
    """Of the rows but the total that has this name, or with None those off a diagonal."""

    name: str | None
    finding: "Finding"


class Both(NamedTuple):
    """Findings that need each other, and so share the room that there is."""

    first: "Finding"
    second: "Finding"


class Either(NamedTuple):
    """Findings that overlap, of which the first that fits is told."""

    findings: Sequence["Finding"]


Comparison = Ranking | Alike | Lead | LargestPart | Concentration | Negatives | Stretch | Steps
Change = (
    Course
    | Journey
    | Pause
    | Courses
    | Peaks
    | CommonHeading
    | LargestChange
    | Foremost
    | Paced
    | Leap
    | Crossing
    | Meetings
    | Shift
)
Spread = (
    Tallest
    | Shape
    | BinRange
    | Quartiles
    | Halves
    | WidestBox
    | Relation
    | Cloud
    | Averages
    | LargestBubble
)
Finding = (
    Comparison | Change | Spread | OfSeries | OfTotals | Over | AtPlace | Without | Both | Either
)
