"""A failed check or a caution as data, and the one table that words it for an editor."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from unchart_pipeline.geometry import Box

LISTED = 3  # names in one sentence


class Code(Enum):
    """`{names}` are quoted texts, `{size}` is the doubt's size, and `{0}`… its names unquoted."""

    # Nothing to measure
    NO_MARKS = "No {0} were found."
    NO_PIE = "No pie was found."
    NO_VALUES = "No values could be measured."
    NO_SCALE = "The scale of the {0} axis could not be read."
    NO_LABELS = "The labels of the {0} could not be read."
    EMPTY_PANEL = "Some panels gave no table."

    # Scales
    TWO_TICKS = "Only two numbers on the {0} axis could be read, so its scale is unchecked."
    BROKEN_AXIS = "The {0} axis is broken or unevenly numbered."
    OUTVOTED_TICKS = "Some numbers on the {0} axis do not fit its scale."
    LOST_SIGNS = "Some minus signs on an axis were not seen: check the signs."
    DECIMAL_MARK = "It is unclear whether {names} has a decimal point or a thousands separator."
    TICK_OUT_OF_STEP = "Check the spelling of {names}, which is out of step with its axis."
    SLANTED_LABELS = "The slanted labels have no ticks: check where they point."
    ASKEW = "The chart is seen at an angle, so its scale changes from one side to the other."
    NEAREST_LABEL = "The {0} axis has no scale, so each point is given the nearest label."
    TWO_AXES = "There are two value axes: check that each series was measured on its own."
    TOO_SMALL = "The values vary too little, for the size of the image, to be measured closely."

    # Texts
    ILLEGIBLE = "Check the spelling of {names}, which is hard to read."
    OTHER_SCRIPT = (
        "Check texts such as {names}: the default OCR is less sure outside Latin script. If they "
        "are wrong, the script needs --ocr tesseract --language CODE."
    )
    LOST_SUBSCRIPT = "The name {names} may have lost a subscript."
    REPEATED_LABEL = "More than one value has the label {names}."
    UNLABELLED = "No label was found for {0} of the {1} {2}."
    STRAY_MULTIPLIER = "{names} may multiply the numbers of an axis, and was not applied."
    UNUSED_LABEL = "No mark was found for {names}."

    # Series
    UNUSED_KEY = "Nothing was found for {names} of the legend."
    KEYS_ALIKE = "Two of the legend's keys look alike, so their series may be swapped."
    BY_DASHES = "Only their dashes tell some lines apart: check that each has the right name."
    UNLIKE_KEY = "The marks of {names} look unlike their key in the legend."
    UNNAMED_SERIES = "No name was found for {size:g} of the series."
    REPEATED_NAME = "More than one line is called {names}."
    NARROW_NAME = "Check which line is called {names}."
    SHARED_POINTS = "Some points could belong to more than one series."

    # Printed values
    CONTRADICTED = "A printed value contradicts its mark: {cases}."
    UNMATCHED_VALUE = "The label {names} does not match its mark, so the measured value is given."
    UNUSED_VALUE = "No mark was found for the printed value {names}."
    BY_PRINT = "The {0} could not be measured, so the table rests on the printed values alone."
    UNPRINTED = "No printed value was found for {names}."
    THOUSANDS = "The point in {names} was read as a mark of thousands: check that."

    # Bars and boxes
    FLOATING_BAR = "The bar for {names} does not start at the baseline or at another bar."
    VAGUE_END = "The end of the bar for {names} cannot be measured closely."
    ABSENT_BARS = "Some categories lack a bar of some series: check that those are zero or absent."
    TWO_FILLS = "The bar for {names} is of two colours, so a series may be missing."
    UNUSED_BAR = "Something that looks like a bar is not in the table."
    BARE_PLACE = "No bar stands at {names}, so the table has no row there."
    GAP_IN_BARS = "There is a gap among the bars: check that none is missing."
    UNEVEN_BINS = "The bins differ in width: check that none were joined."
    NARROW_BIN = "The bin at {names} is too narrow to name."
    VAGUE_BOX = "The median or a whisker of {names} is unclear."

    # Lines and areas
    BEND = "A line bends between its points, so a point may be missing."
    DOUBLED_POINT = "A line has two points at one place on the horizontal axis."
    HIDDEN_LINE = "The line for {names} is partly hidden by another."
    NAMED_GUIDE = "The dashed line called {names} was taken for a guide."
    LOOSE_LINE = "Parts of a line could not be joined to any series."
    LOOSE_COLOUR = "A line of another colour is not in the table."
    RUNS_ON = "A line runs on beyond its marked points, and the table ends at those."
    LOOSE_MARKERS = "Some marked points lie on no line."
    BROKEN_LINE = "A line is hidden or broken for a stretch."
    DOWNWARDS = "The lines seem to run down the page: check that each was followed to its end."
    UNEVEN_FILLS = "The fills are uneven, so check that each edge was followed to its end."
    STACKED_AREAS = "The areas were read as stacked: check that they do not overlap."
    OVERLAID_AREAS = "The areas overlap, so parts of them may be hidden."

    # Points
    CROWDED_POINTS = "Some points overlap or are faint, so the table may lack any number of them."
    BY_KEY_COLOUR = "The points over the bars were found by the colour of their key: check them."
    UNUSED_POINT = "Something that looks like a point is not in the table."
    BUBBLES = "Bubbles can hide one another: check that none is missing."
    COUNTED_DOTS = "The values are counts of the dots in each pile: check them."

    # Pies, radar charts and heat maps
    OFF_THE_BAR = "The colour of a cell under {names} does not match the colour bar."
    BY_LABELS = "The slices could not be told apart, so the table rests on the labels alone."
    ANGLES_AND_AREAS = "The slices' angles and areas give different shares."
    TWO_PERCENTAGES = "Two different percentages point at {names}."
    ONE_SLICE = "Only one slice was found."
    NOT_100 = "The slices add up to {0}%, not 100%."
    ROUGH_PIE = "The pie is both tilted and pulled apart, so its shares are rough."
    RADAR = "Radar charts are measured from their labels and rings alone: check the values."
    UNNAMED_SPOKE = "One spoke has no label, so its values are missing."

    # No check failed, but the judge is not sure enough
    UNSURE_KIND = "It is not certain what kind of figure this is."
    UNSURE_TABLE = "No check failed, but charts like this one are often misread."
    SECOND_TRY = "The usual reading did not fit the picture, so this is a second try: check it."
    LOOKS_DIFFER = "Read again at another size, the table came out differently at {names}."
    UNSURE_NAMES = "Check the names and labels: some are small, faint or oddly placed."
    FAINT_NAMES = "Of the names, {names} could be read least clearly."
    UNSURE_MARKS = "Some marks were hard to make out: check that each is in the table."
    CLOSE_POINTS = "Some points lie close together: check that none hides another."
    LOOKS_NEAR = "Read again at another size, some values came out a little differently."
    UNEXPLAINED_INK = "Something is drawn in the plot that the table does not account for."
    UNINKED_LINES = "Drawn back from the table, a line leaves its ink for a stretch."
    UNUSED_TEXTS = "The plot has texts that are not in the table."
    COARSE = "The scale is coarse: check a few of the values."
    UNREAD_NUMBERS = "The figure has numbers, but no table was read from it."


CAUTIONS = {Code.BARE_PLACE, Code.RUNS_ON, Code.BY_PRINT, Code.UNPRINTED, Code.BY_LABELS}
"""These say only what the values rest on, so other evidence can outweigh them. A guess that drawing
the table back cannot test, such as which axis a series is on, is no caution."""


@dataclass(frozen=True)
class Doubt:
    code: Code
    names: tuple[str, ...] = ()
    """What it is about, in the chart's own words where it has some."""
    size: float = 1
    """How many things failed the check, or how many times its limit the miss was."""
    box: Box | None = None
    """Where to look, in the straightened picture. None for the whole plot."""

    def __str__(self) -> str:
        quoted = ", ".join(f'"{name}"' for name in self.names[:LISTED])
        more = f" and {len(self.names) - LISTED} more" if len(self.names) > LISTED else ""
        cases = "; ".join(self.names[:LISTED])
        return self.code.value.format(*self.names, names=quoted + more, cases=cases, size=self.size)


def doubt_of(code: Code, things: Iterable[tuple[str, Box | None]]) -> list[Doubt]:
    """One doubt for all these named things, if there are any."""
    listed = list(things)
    boxes = [box for _, box in listed if box]
    names = tuple(dict.fromkeys(name for name, _ in listed))
    return [Doubt(code, names, len(listed), Box.union(boxes) if boxes else None)] if listed else []
