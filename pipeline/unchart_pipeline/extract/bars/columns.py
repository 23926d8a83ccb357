"""Sets bars and segments in columns: one bar or one stack each, measured from a baseline."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from unchart_pipeline.detect.record import Mark
from unchart_pipeline.extract.appearance import (
    COLOUR_STEP,
    Appearance,
    fill_in,
    lab,
    sampled,
)
from unchart_pipeline.extract.bars.baseline import find_baseline
from unchart_pipeline.extract.bars.edges import edge_near, profile
from unchart_pipeline.extract.bars.pieces import (
    SURE,
    TOUCHING,
    between_outlines,
    fill_of_mark,
    is_blank,
    usual_outline,
    whole_bars,
)
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box, Point

SAME_FILL = 0.45
GRID_REACH = 11  # segmenter pixels, over which the network may run a bar on to a grid line
EDGE_REACH = 2.2  # segmenter pixels within which the true edge lies


@dataclass(frozen=True)
class Segment:
    """`start` is the edge nearer the baseline."""

    start: float
    end: float
    fill: Appearance
    sharp: bool = True
    """Whether its end was found in the picture itself."""


@dataclass(frozen=True)
class Column:
    span: Point
    segments: tuple[Segment, ...]

    @property
    def middle(self) -> float:
        return (self.span[0] + self.span[1]) / 2

    def box(self, segment: Segment, dimension: int) -> Box:
        low, high = sorted((segment.start, segment.end))
        return (
            Box(self.span[0], low, self.span[1], high)
            if dimension
            else Box(low, self.span[0], high, self.span[1])
        )

    def bounds(self, dimension: int) -> Box:
        return Box.union(self.box(segment, dimension) for segment in self.segments)


def find_columns(panel: Panel, dimension: int) -> tuple[list[Column], float]:
    """The columns in order along the category axis, and the position of their baseline."""
    baseline = find_baseline(panel, panel.found.bars, dimension)
    marks = whole_bars(panel, dimension, baseline)
    stacks: list[list[Mark]] = []
    marks = [part for mark in marks for part in between_outlines(panel, mark, dimension)]
    for mark in sorted(marks, key=lambda mark: mark.box.centre[1 - dimension]):
        last = stacks[-1][0].box if stacks else None
        if last and last.overlap(mark.box, 1 - dimension) > 0.6 * min(
            last.size(1 - dimension), mark.box.size(1 - dimension)
        ):
            stacks[-1].append(mark)
        else:
            stacks.append([mark])
    reach = max(EDGE_REACH * panel.found.pixel, 2)
    feet = [edge_near(panel.picture, stack[0].box, dimension, baseline, reach) for stack in stacks]
    baseline = float(np.median([foot for foot in feet if foot is not None] or [baseline]))
    columns = [_column(panel, stack, dimension, baseline) for stack in stacks]
    columns = _halves_joined(panel, [column for column in columns if column.segments])
    in_pieces = sum(len(column.segments) > 1 for column in columns) / max(len(columns), 1)
    steps = [
        np.linalg.norm((a.fill.colour - b.fill.colour)[:3])
        for c in columns
        for a, b in pairwise(c.segments)
    ]
    plain = len(panel.keys) < 2 and (in_pieces < 0.5 or np.median(steps) < 2 * SAME_FILL)
    labels = len(panel.axis(1 - dimension).labels)
    grouped = len(panel.keys) > 1 and 0.8 < len(columns) / max(labels * len(panel.keys), 1) < 1.3
    if plain or (grouped and not panel.axis(1 - dimension).scale and labels > 1):
        columns = [_as_one(panel, column, dimension, baseline) for column in columns]
    return columns, baseline


def _halves_joined(panel: Panel, columns: list[Column]) -> list[Column]:
    """A grid line drawn over the middle of each bar makes two equal bars of it."""

    def halves(a: Column, b: Column) -> bool:
        return (
            b.span[0] - a.span[1] < TOUCHING * panel.found.pixel
            and len(a.segments) == len(b.segments)
            and all(
                abs(s.end - t.end) < 1.5 * panel.found.pixel
                and s.fill.distance(t.fill) < 2 * SAME_FILL
                for s, t in zip(a.segments, b.segments, strict=True)
            )
        )

    paired = np.array([halves(*pair) for pair in pairwise(columns)], bool)
    touching = sum(
        b.span[0] - a.span[1] < TOUCHING * panel.found.pixel for a, b in pairwise(columns)
    )
    if (
        (paired[1:] & paired[:-1]).any()
        or 2 * paired.sum() < max(0.6 * len(columns), 4)
        or touching == len(columns) - 1
    ):
        return columns
    whole = columns[:1]
    for column, joins in zip(columns[1:], paired, strict=True):
        whole.append(
            replace(column, span=(whole.pop().span[0], column.span[1])) if joins else column
        )
    return whole


def _as_one(panel: Panel, column: Column, dimension: int, baseline: float) -> Column:
    """The pieces of a plain bar, which a pattern or an error bar parted, as one."""
    longest = max(column.segments, key=lambda s: abs(s.end - s.start))
    way = np.sign(longest.start + longest.end - 2 * baseline)
    pieces = sorted(
        (s for s in column.segments if (s.end - baseline) * way > 0), key=lambda s: s.end * way
    )
    while len(pieces) > 1 and pieces[-1] is not longest:
        floating = (pieces[-1].start - pieces[-2].end) * way > 1.5 * panel.text_height
        if not floating and (is_blank(panel, longest.fill) or not is_blank(panel, pieces[-1].fill)):
            break
        pieces.pop()
    if len(column.segments) == 1 or not pieces:
        return column
    whole = replace(pieces[-1], start=pieces[0].start)
    fill = fill_in(panel.picture, column.box(whole, dimension), None, panel.found.texts)
    return Column(column.span, (replace(whole, fill=replace(fill, look=longest.fill.look)),))


def _one_bar(panel: Panel, first: Segment, second: Segment, box: Box, dimension: int) -> bool:
    """Whether a grid line, a text or an error bar, which leaves the flanks clear, parted a bar."""
    shortest = min(abs(piece.end - piece.start) for piece in (first, second))
    if first.fill.distance(second.fill) < SAME_FILL or (
        len(panel.keys) < 2
        and shortest < TOUCHING * 1.5 * panel.found.pixel
        and not is_blank(panel, second.fill)
    ):
        return True
    low, high = box.span(1 - dimension)
    flanks = low + (high - low) * np.array([0.17, 0.27, 0.73, 0.83])
    colours = []
    for piece in (first, second):
        along = piece.start + (piece.end - piece.start) * np.linspace(0.2, 0.8, 9)
        points = np.stack(np.meshgrid(flanks, along)[:: 1 if dimension else -1], axis=-1)
        colours.append(lab(sampled(panel.picture, points)).reshape(-1, 3))
    usual = np.median(colours[0], axis=0)
    return all(
        (np.linalg.norm(own - usual, axis=1) < 7).mean() > 0.75 for own in colours
    ) and not is_blank(panel, Appearance(np.append(usual / COLOUR_STEP, [0.0])))


def _astride(panel: Panel, stack: list[Mark], dimension: int, baseline: float) -> Mark | None:
    """The neutral answer of a Likert scale, which lies half on each side of the baseline."""
    slack = TOUCHING * panel.found.pixel
    central = (
        mark
        for mark in stack
        if abs(mark.box.centre[dimension] - baseline) < slack / 2 < mark.box.size(dimension) / 3
    )
    return next(central, None) if min(len(stack), len(panel.keys)) > 2 else None


def _short_of_the_grid(panel: Panel, mark: Mark, dimension: int, way: int) -> float | None:
    """Where the fill ends, if paper parts it from a grid line that was taken for the bar's end."""
    far, fill = mark.box.span(dimension)[way > 0], fill_of_mark(panel, mark).colour
    reach = GRID_REACH * panel.found.pixel
    contrast = np.linalg.norm(fill[:3] * COLOUR_STEP - panel.paper)
    if fill[3] > 0.1 or contrast < 2 * COLOUR_STEP or mark.box.size(dimension) < 2 * reach:
        return None
    tip = mark.box.with_span(dimension, *sorted((far - way * reach, far)))
    colours, first = profile(panel.picture, tip, dimension, flanks=True)
    apart = np.linalg.norm(lab(colours) - panel.paper, axis=1)[::way] / contrast
    if not len(apart) or apart[0] < 0.8 or not (apart[:-1] < 0.1).any():
        return None
    inked = int((apart < 0.5).argmax())
    return first + (inked if way > 0 else len(apart) - inked)


def _column(panel: Panel, stack: list[Mark], dimension: int, baseline: float) -> Column:
    pixel = panel.found.pixel
    largest = max(stack, key=lambda mark: mark.box.area).box
    segments: list[Segment] = []
    feet, outline = (baseline, baseline), usual_outline(panel, dimension)
    heavy = outline > EDGE_REACH * pixel
    if middle := _astride(panel, stack, dimension, baseline):
        stack = [m for m in stack if m.box.shared_area(middle.box) < 0.5 * m.box.area]
        reach = EDGE_REACH * pixel
        low, high = (
            edge_near(panel.picture, middle.box, dimension, e, reach) or e
            for e in middle.box.span(dimension)
        )
        feet = low, high
        segments.append(Segment(*((high, low) if dimension else feet), fill_of_mark(panel, middle)))
    for way, foot in zip((-1, 1), feet, strict=True):
        side = [mark for mark in stack if (mark.box.centre[dimension] - baseline) * way > 0]
        reached, run = foot, list[Segment]()
        for mark in sorted(side, key=lambda mark: mark.box.centre[dimension] * way):
            near, far = mark.box.span(dimension)[::way]
            fill, length = fill_of_mark(panel, mark), abs(far - near)
            far = _short_of_the_grid(panel, mark, dimension, way) or far
            reach = max(min(EDGE_REACH * pixel, abs(far - reached) * 0.6), 1)
            if heavy and length > 2 * outline:  # it ends the bar at its middle, as a thin one does
                reach = outline
            elif heavy and run and length < 1.3 * outline and abs(far - reached) < outline:
                continue  # the outline itself
            end = edge_near(panel.picture, mark.box, dimension, far, reach)
            gap = (near - reached) * way
            segment = Segment(
                near if gap > 2 * TOUCHING * pixel else reached,
                far if end is None else end,
                fill,
                end is not None,
            )
            if (
                run
                and gap < 2.5 * panel.text_height
                and _one_bar(panel, run[-1], segment, mark.box, dimension)
            ):
                longer = fill if length > abs(run[-1].end - run[-1].start) else run[-1].fill
                run[-1] = replace(segment, start=run[-1].start, fill=longer)
            elif mark.confidence > SURE or gap < TOUCHING * pixel:
                run.append(segment)
            reached = run[-1].end if run else foot
        segments += run
    upwards = -1 if dimension else 1
    return Column(
        largest.span(1 - dimension),
        tuple(sorted(segments, key=lambda s: (s.start + s.end) * upwards)),
    )
