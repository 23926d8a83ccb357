"""Lines that run down the page, such as depth profiles, are traced on the picture turned over."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from unchart_pipeline.detect.record import Mark, Strand, Text
from unchart_pipeline.extract.layout.legends import Key
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.peaks import find_peaks
from unchart_pipeline.geometry import Box, Floats

# Lengths are in segmenter pixels.
TIP = 14  # within which the ends of strands meet
TURN = 4  # by which a peak or a trough stands out


def runs_downwards(panel: Panel) -> bool:
    """Whether the strokes often turn back sideways, and hardly ever up or down."""
    pixel = panel.found.pixel
    strands = [np.array(strand.points) / pixel for strand in panel.found.strands]
    strands = [points for points in strands if np.ptp(points, axis=0).max() > TIP]
    if len(strands) < 3 or not (panel.x.scale and panel.y.scale):
        return False
    ends = np.array([points[[0, -1]] for points in strands])
    rising = np.sign(ends[:, 1, 1] - ends[:, 0, 1])
    sideways = 0
    for side in (0, 1):
        own, other = (
            np.linalg.norm(ends[:, side, None] - ends[:, end], axis=2) < TIP
            for end in (side, 1 - side)
        )
        sideways += int(
            ((own & (rising[:, None] != rising)).any(axis=1) & ~other.any(axis=1)).sum()
        )
    return sideways // 2 >= 2 + 2 * sum(len(_turns(points, 1)) for points in strands)


def turned_over(panel: Panel) -> Panel:
    """With x and y exchanged in all that tracing looks at."""
    found = panel.found
    stencils = {
        layer: cv2.imencode(".png", np.ascontiguousarray(found.stencil(layer).T))[1].tobytes()
        for layer in found.stencils
    }
    turned = replace(
        found,
        texts=tuple(map(_text, found.texts)),
        markers=tuple(map(_mark, found.markers)),
        bars=(),
        strands=tuple(piece for strand in found.strands for piece in _pieces(strand, found.pixel)),
        stencils=stencils,
    )
    return replace(
        panel,
        picture=np.ascontiguousarray(panel.picture.transpose(1, 0, 2)),
        found=turned,
        kept={},
        plot=_box(panel.plot),
        keys=tuple(Key(_text(key.text), _mark(key.swatch)) for key in panel.keys),
        x=replace(panel.y, dimension=0),
        y=replace(panel.x, dimension=1),
    )


def _box(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)


def _mark(mark: Mark) -> Mark:
    return replace(mark, box=_box(mark.box))


def _text(text: Text) -> Text:
    return replace(text, box=_box(text.box), lines=())


def _turns(points: Floats, pixel: float) -> list[int]:
    ys = points[:, 1]
    return sorted(int(i) for way in (ys, -ys) for i in find_peaks(way, prominence=TURN * pixel))


def _pieces(strand: Strand, pixel: float) -> Iterator[Strand]:
    points = np.array(strand.points)
    for start, end in pairwise([0, *_turns(points, pixel), len(points) - 1]):
        piece = points[start : end + 1, ::-1]
        piece = piece if piece[0, 0] <= piece[-1, 0] else piece[::-1]
        xs = np.maximum.accumulate(piece[:, 0])
        yield Strand(tuple(zip(xs.tolist(), piece[:, 1].tolist(), strict=True)), strand.look)
