"""Endless training batches: drawings, rescaled, cropped and damaged afresh each time."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from training.generator import draw_chart
from training.generator.cache import load
from training.generator.dice import Dice
from training.generator.truth import Drawing
from training.segmenter.damage import damaged
from training.segmenter.targets import layer_maps, look_points, shape_points, text_points
from unchart_pipeline.detect.maps import on_light_paper

WIDTH, HEIGHT = 576, 448
ROUND = 400  # drawings after which the pool is listed again
POOL_SHARE = 0.24  # of the crops
FULL_POOL = 4000  # drawings; a smaller pool gets less of a share, lest it be learnt by heart
RECENT = 200  # fresh drawings that are kept to be cropped again
REUSED = 0.45
CAP_HEIGHTS = (6.0, 13.5)  # pixels; the reader scales pictures so that their text falls in here
LARGEST_CAP = 24.0
POINTS = (text_points, look_points, shape_points)

Batch = tuple[Any, ...]


def cropped(dice: Dice, drawing: Drawing) -> Drawing:
    picture = on_light_paper(drawing.picture)
    heights = [float(np.hypot(*(t.lines[0, 3] - t.lines[0, 0]))) for t in drawing.texts]
    cap = float(np.median(heights)) if heights else 10.0
    scale = float(np.clip(dice.spread(0.6, 1.15), CAP_HEIGHTS[0] / cap, CAP_HEIGHTS[1] / cap))
    scale = 1 if dice.chance(0.2) else scale
    if dice.chance(0.1):  # some texts, markers and strokes are far larger than a figure's usual
        scale = dice.uniform(CAP_HEIGHTS[1], LARGEST_CAP) / cap
    old = np.array(picture.shape[1::-1])
    stretch = dice.spread(0.75, 1.3) if dice.chance(0.2) else dice.uniform(0.92, 1.08)
    size = np.round(old * scale * (stretch if scale != 1 else 1, 1)).astype(int)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    resized = cv2.resize(picture, size.tolist(), interpolation=method)
    # Crops favour the edges, where the labels are and where real pictures end.
    spare = size - (WIDTH, HEIGHT)
    shares = np.clip([dice.uniform(-0.4, 1.25), dice.uniform(-0.25, 1.4)], 0, 1)
    x, y = -np.round(spare * shares)
    paper = picture[0, 0].tolist()
    shift = np.array([[1, 0, x], [0, 1, y]], np.float32)
    window = cv2.warpAffine(
        resized, shift, (WIDTH, HEIGHT), flags=cv2.INTER_NEAREST, borderValue=paper
    )
    factors = (size[0] / old[0], size[1] / old[1])
    return Drawing(
        drawing.kind,
        damaged(dice, np.asarray(window, np.uint8), cap * scale),
        tuple(shape.moved((x, y), factors) for shape in drawing.shapes),
        tuple(text.moved((x, y), factors) for text in drawing.texts),
    )


def _drawings(dice: Dice, pool: Path) -> Iterator[Drawing]:
    """The pool's drawings, which may grow in number meanwhile, mixed with fresh ones of our own."""
    recent = deque[Drawing](maxlen=RECENT)
    while True:
        paths = list(pool.glob("*.pickle"))
        if not paths:
            raise FileNotFoundError(f"{pool} has no drawings: run python -m training.generator.")
        for _ in range(ROUND):
            if dice.chance(min(POOL_SHARE, len(paths) / FULL_POOL * POOL_SHARE)):
                yield load(dice.choice(paths))
            elif len(recent) > RECENT / 8 and dice.chance(REUSED):
                yield dice.choice(recent)
            else:
                recent.append(draw_chart(dice.getrandbits(48)))
                yield recent[-1]


def batches(seed: int, pool: Path, size: int) -> Iterator[Batch]:
    """Pictures, then what each of the network's outputs is marked against."""
    dice = Dice(seed)
    drawings = _drawings(dice, pool)
    while True:
        crops = [cropped(dice, drawing) for drawing in islice(drawings, size)]
        parts = [(c.picture, layer_maps(c), *(points(dice, c) for points in POINTS)) for c in crops]
        yield tuple(np.stack(part) for part in zip(*parts, strict=True))
