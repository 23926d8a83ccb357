"""What a PDF's own tags say of where its figures are."""

from collections.abc import Sequence
from dataclasses import dataclass

from unchart_pipeline.books.pdf.drawings import MIN_CORE, Core
from unchart_pipeline.books.pdf.grouping import clipped, share_inside
from unchart_pipeline.geometry import Box

MIN_SHAPES = 3  # Word also tags as a figure each arrow, and each box around a text
MOST = 0.6  # of an area


@dataclass(frozen=True)
class Tagged:
    """The part of a figure's element that is on this page."""

    box: Box
    content_id: int
    alt_text: str | None
    shapes: int
    has_text: bool


def cores_as_tagged(
    cores: Sequence[Core], pieces: Sequence[Box], tags: Sequence[Tagged], em: float
) -> list[Core]:
    """One core for each tagged drawing, with all of its `pieces`: labels and small marks."""
    cores = list(cores)
    for tag in tags:
        if tag.shapes < MIN_SHAPES or min(tag.box.width, tag.box.height) < MIN_CORE * em:
            continue
        own = [core for core in cores if share_inside(core.box, tag.box) > MOST]
        larger = [c for c in cores if c not in own and share_inside(tag.box, c.box) > MOST]
        if larger and not tag.has_text:  # only a part of a drawing is tagged
            continue
        parts = [clipped(core.box, tag.box) for core in own] or [tag.box]
        parts += [piece for piece in pieces if share_inside(piece, tag.box) > MOST]
        box = Box.union(parts)
        frames = [c.frame for c in own if c.frame and share_inside(c.frame, tag.box) > MOST]
        frame = next((frame for frame in frames if share_inside(box, frame) > 0.95), None)
        cores = [core for core in cores if core not in [*own, *larger]]
        cores.append(Core(box, frame, tagged=True))
    return cores


def tag_of(box: Box, tags: Sequence[Tagged]) -> Tagged | None:
    """The tag that most of the box lies in, or that is a good part of it."""

    def fits(tag: Tagged) -> bool:
        shares = sorted([share_inside(box, tag.box), share_inside(tag.box, box)])
        return shares[1] > MOST and shares[0] > 0.2

    def likeness(tag: Tagged) -> float:
        return box.shared_area(tag.box) / Box.union([box, tag.box]).area

    return max(filter(fits, tags), key=likeness, default=None)
