"""Where an SVG's texts stand. resvg does not say, so each is drawn in a colour of its own."""

import hashlib
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.runs import MAX_RUNS, Run, Runs
from unchart_pipeline.svg import drawn
from unchart_pipeline.svg_markup import Rewriter

SPANS = ("text", "tspan", "textPath", "a")
MAX_ELEMENTS = 20_000  # a larger drawing takes longer to draw again than to read
MAX_LINES = 20  # of one text element


@dataclass
class Piece:
    """The characters that stand directly in one element."""

    owner: int
    """The number of its `text` element."""
    plain: bool
    text: str = ""


class _Painter(Rewriter):
    def __init__(self, data: bytes, *, hidden: bool) -> None:
        super().__init__(data)
        self.pieces: list[Piece] = []
        self._hidden, self._at_depth = hidden, dict[int, Piece]()

    def attributes(self, given: dict[str, str]) -> dict[str, str]:
        kept = super().attributes(given)
        if not self._in_text():
            return kept
        owner, depth = len(self.pieces), len(self.open)
        if self.open[-1] != "text" and (parent := self._at_depth.get(depth - 1)):
            owner, parent.plain = parent.owner, False
        one_level = all(
            len(given.get(name, "").replace(",", " ").split()) < 2 for name in ("y", "dy")
        )
        self._at_depth[depth] = Piece(owner, one_level)
        paint = f"fill:#{_colour(len(self.pieces)):06x};stroke:none;text-rendering:optimizeSpeed"
        self.pieces.append(self._at_depth[depth])
        style = ("visibility:hidden" if self._hidden else paint).replace(";", " !important;")
        return kept | {"style": f"{style} !important;{kept.get('style', '')}"}

    def characters(self, text: str) -> None:
        super().characters(text)
        if self._in_text():
            self._at_depth[len(self.open)].text += text

    def _in_text(self) -> bool:
        return self.open[-1] in SPANS and "text" in self.open


def svg_runs(data: bytes) -> Runs:
    """Only of text that shows in the picture as it is really drawn."""
    as_it_is = (plain := Rewriter(data)).written()
    if not plain.has_text or plain.elements > MAX_ELEMENTS:
        return ()
    painted = (painter := _Painter(data, hidden=False)).written()
    if len(painter.pieces) > MAX_RUNS:
        return ()
    shows = _colours(as_it_is) != _colours(_Painter(data, hidden=True).written())
    rows, columns = np.nonzero(shows)
    colours, points = _colours(painted)[shows] & 0xFFFFFF, np.column_stack([columns, rows]) + 0.5
    by_owner: dict[int, list[tuple[Piece, Floats]]] = {}
    for number, piece in enumerate(painter.pieces):
        if len(ink := points[colours == _colour(number)]):
            by_owner.setdefault(piece.owner, []).append((piece, ink))
    return tuple(run for pieces in by_owner.values() for run in _runs(pieces))


def _runs(pieces: list[tuple[Piece, Floats]]) -> Iterator[Run]:
    """Pieces under one another are lines. Side by side, they may be a power."""
    boxes = [Box.around(ink) for _, ink in pieces]
    pairs = combinations(boxes, 2)
    lines = len(boxes) <= MAX_LINES and all(
        one.overlap(other, 1) < min(one.height, other.height) / 5 < one.overlap(other, 0)
        for one, other in pairs
    )
    for piece, ink in pieces:
        yield Run.around(" ".join(piece.text.split()) if lines and piece.plain else "", ink)


def _colour(number: int) -> int:
    """Far from any that blending two others would give."""
    return int.from_bytes(hashlib.sha256(str(number).encode()).digest()[:3])


def _colours(source: str) -> NDArray[np.uint32]:
    """0xAARRGGBB."""
    pixels = np.asarray(Image.open(io.BytesIO(drawn(source, with_text=True))).convert("RGBA"))
    return np.ascontiguousarray(pixels[..., [2, 1, 0, 3]]).view("<u4")[..., 0]
