"""From blots to the cores of drawings: their axes and marks, as yet without labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from unchart_pipeline.books.pdf.grouping import groups, merged, share_inside
from unchart_pipeline.books.pdf.ink import Blot
from unchart_pipeline.books.pdf.lines import MAX_LABEL_GAP, MIN_PROSE_WIDTH, Texts, has_tick_labels
from unchart_pipeline.geometry import Box

# All in em.
MAX_LETTER, MAX_WORD = 1.9, 5
MAX_MARK_GAP = 2.5  # between bars, or between axes that do not meet
MAX_GRID_GAP = 20
MAX_DOT_GAP = 12  # across
MAX_OVERHANG = 3  # a longer rule belongs to the page
MIN_CORE = 4
MAX_TEXT_SHARE = 0.15  # of a drawing's area; tables and boxed text have more
MOST = 0.7  # of its area
MIN_CELLS, MIN_DOTS = 8, 4
MAX_STEPS = 1.6  # of its grid, from a core to a grid line; one farther off is the next chart's


@dataclass(frozen=True)
class Core:
    box: Box
    frame: Box | None
    """A box drawn around the figure, beyond which nothing belongs to it."""
    tagged: bool = False


def is_letters(blot: Blot, em: float) -> bool:
    short, long = sorted((blot.box.width, blot.box.height))
    return short <= MAX_LETTER * em and long <= MAX_WORD * em


def find_cores(
    blots: Sequence[Blot], plots: Sequence[Box], texts: Texts, em: float
) -> tuple[list[Core], list[Box]]:
    """The cores, and the marks too small to be one. `plots` are pictures with labelled axes."""
    marks = [blot.box for blot in blots if blot.solid and is_letters(blot, em)]
    blots = [blot for blot in blots if not is_letters(blot, em)]
    rules = [blot.box for blot in blots if _is_rule(blot, em)]
    shapes = [blot for blot in blots if not _is_rule(blot, em)]
    furniture = [blot for blot in shapes if _is_furniture(blot, shapes, texts, em)]
    frames = sorted((hole for blot in furniture for hole in blot.holes), key=lambda box: box.area)
    by_frame: dict[Box | None, list[Box]] = {}
    for box in [*(blot.box for blot in shapes if blot not in furniture), *plots]:
        around = (frame for frame in frames if share_inside(box, frame) > 0.95)
        by_frame.setdefault(next(around, None), []).append(box)
    cores, loose = [], []
    for frame, boxes in by_frame.items():
        near = [rule for rule in rules if not frame or share_inside(rule, frame) > 0.95]
        apart = merged(boxes, MAX_MARK_GAP * em)
        free = [rule for rule in near if not any(share_inside(rule, box) > 0.95 for box in apart)]
        ruled = [_with_rules(box, free, texts, em) for box in apart]
        for box in merged(ruled, MAX_MARK_GAP * em):
            if min(box.width, box.height) >= MIN_CORE * em:
                cores.append(Core(box, frame))
            else:
                loose.append(box)
    tables = [blot.box for blot in furniture if len(blot.holes) >= MIN_CELLS]
    taken = [*(core.box for core in cores), *tables, *texts.prose]
    for box in _swarms(marks, em):
        if not any(map(box.shared_area, taken)):
            cores.append(Core(_with_rules(box, rules, texts, em), None))
    return cores, loose


def _swarms(marks: Sequence[Box], em: float) -> Iterator[Box]:
    """The dots of a dot plot, or bars as small as words. A list's bullets stand in one column."""
    for group in groups(marks, MAX_DOT_GAP * em, MAX_MARK_GAP * em):
        box = Box.union(marks[index] for index in group)
        columns = {round(marks[index].right / em * 2) for index in group}
        if len(columns) >= MIN_DOTS and min(box.width, box.height) >= MIN_CORE * em:
            yield box


def _is_rule(blot: Blot, em: float) -> bool:
    """A horizontal line, which on a scan may slope a little."""
    thin = blot.box.height <= max(0.4 * em, 0.03 * blot.box.width)
    return thin and blot.ink <= 0.4 * em * blot.box.width


def _is_furniture(blot: Blot, shapes: Sequence[Blot], texts: Texts, em: float) -> bool:
    """The rules of a table, a box of text, or a frame around a plot and its labels."""
    box = blot.box
    if min(box.width, box.height) < MIN_CORE * em:
        return False
    inside = [line for line in texts.labels if box.contains(line.centre)]
    words = [line for line in inside if line.width > 1.3 * line.height]  # and no markers
    rooms = [hole for hole in blot.holes if min(hole.width, hole.height) > MIN_CORE * em]
    held = {h: inner for h in rooms if (inner := [s.box for s in shapes if _holds(h, s.box, em)])}
    is_frame = sum(hole.area for hole in held) > MOST * box.area
    has_plot = any(has_tick_labels(plot, words, em) for inner in held.values() for plot in inner)
    if has_tick_labels(
        box, texts.labels, em
    ):  # those may be any text, if a framed plot has its own
        return is_frame and has_plot
    ruled = sum(hole.area for hole in blot.holes) > MOST * box.area
    lengths = {round(hole.width / em * 4) for hole in blot.holes}
    if not (ruled or has_plot) and len(lengths) >= max(MIN_DOTS, len(blot.holes) / 2):
        return False  # bars with their values written on them; a table's cells line up
    cells = [word for word in words if any(hole.contains(word.centre) for hole in blot.holes)]
    wordy = len(cells) >= MIN_CELLS or any(word.width > MIN_PROSE_WIDTH * em for word in cells)
    return (
        has_plot
        or (ruled and wordy)
        or sum(box.contains(line.centre) for line in texts.prose) > 1
        or sum(line.area for line in inside) > MAX_TEXT_SHARE * box.area
    )


def _holds(frame: Box, box: Box, em: float) -> bool:
    return max(box.width, box.height) >= MIN_CORE * em and share_inside(box, frame) > 0.95


def _with_rules(core: Box, rules: Sequence[Box], texts: Texts, em: float) -> Box:
    """With its axis, and the grid lines that no mark touches."""
    for rule in sorted(rules, key=core.gap):
        overhang = max(core.left - rule.left, rule.right - core.right) / em
        gap = core.gap(rule) / em
        if gap > MAX_GRID_GAP:
            continue
        touching = gap <= 0.5 and (overhang <= MAX_OVERHANG or core.height > MIN_CORE * em)
        is_axis = gap <= MAX_MARK_GAP and has_tick_labels(rule, texts.labels, em)
        is_grid = rule.overlap(core, 0) > core.width / 2 and _is_next_in_grid(rule, core, texts, em)
        joined = Box.union([core, rule])
        if (touching or is_axis or is_grid) and not any(map(joined.shared_area, texts.prose)):
            core = joined
    return core


def _is_next_in_grid(rule: Box, core: Box, texts: Texts, em: float) -> bool:
    """Whether it has a label, and is no farther off than such labels are from each other."""
    near = [label for label in texts.labels if label.gap(rule) < MAX_GRID_GAP * em]
    for label in near:
        if label.top <= rule.centre[1] <= label.bottom and label.gap(rule) < MAX_LABEL_GAP * em:
            column = sorted(other.centre[1] for other in near if other.overlap(label, 0) > 0)
            steps = [lower - upper for upper, lower in pairwise(column) if lower - upper > em / 2]
            return not steps or core.gap(rule) < MAX_STEPS * median(steps)
    return False
