"""Maps of made-up lands: shaded regions, relief, outlines and streets."""

import cv2
import numpy as np

from training.generator.dice import Dice
from training.generator.non_charts.canvas import WHITE, Canvas, hsv, mix, pale, vivid
from unchart_pipeline.geometry import Box, Floats


def draw_map(canvas: Canvas) -> None:
    dice = canvas.dice
    height, width = canvas.height, canvas.width
    style = dice.weighted({"regions": 6, "few regions": 2, "relief": 2, "outline": 1, "streets": 2})
    ys, xs = np.indices((height, width), np.float32)
    rim = (2 * xs / width - 1) ** 4 + (2 * ys / height - 1) ** 4
    sea = dice.chance(0.45) or style == "streets"
    ground = _terrain(dice, width, height, dice.randint(3, 6)) - rim * (
        dice.uniform(0, 2) if sea else 3
    )
    land = ground > np.quantile(
        ground[::4, ::4], 0.12 if style == "streets" else dice.uniform(0.4, 0.72)
    )
    if sea:
        canvas.rectangle(
            canvas.box, hsv(dice.uniform(0.52, 0.6), dice.uniform(0.1, 0.5), dice.uniform(0.7, 1))
        )

    count = round(dice.spread(12, 400))
    regions = _regions(dice, width, height, count)
    plain = mix(pale(dice), (190, 190, 180), dice.random())
    if style == "relief":
        stops = np.array(
            [vivid(dice) for _ in range(4)]
            if dice.chance(0.6)
            else [(90, 150, 90), (200, 210, 150), (190, 150, 100), WHITE]
        )
        ramp = np.stack([np.interp(np.arange(256), np.linspace(0, 255, 4), c) for c in stops.T], 1)
        levels = (_terrain(dice, width, height, 4) * 55 + 128).clip(0, 255).astype(np.uint8)
        paint = ramp.astype(np.uint8)[levels // (band := dice.one_of(1, 32)) * band]
    else:
        colours = {
            "regions": canvas.colours(dice.randint(4, 9)),
            "few regions": [plain] * 5 + canvas.colours(2),
            "outline": [WHITE, dice.one_of(WHITE, plain)],
            "streets": [mix(plain, WHITE, 0.6)] * 6 + [(200, 225, 180), plain],
        }[style]
        paint = np.array(dice.choices(colours, k=count + 1), np.uint8)[regions]
    np.copyto(canvas.pixels, paint, where=land[..., None])
    if style == "outline" or dice.chance(0.8):
        owner = np.where(land, regions, -1)
        border = (owner != np.roll(owner, 1, 0)) | (owner != np.roll(owner, 1, 1))
        canvas.pixels[border] = (
            canvas.ink if style == "outline" else dice.one_of(WHITE, canvas.faint, (90, 90, 90))
        )
    if style == "streets" or dice.chance(0.2):
        _roads(canvas, dice.randint(15, 70) if style == "streets" else 8)

    towns = np.c_[xs[land], ys[land]][
        dice.arrays.integers(land.sum(), size=round(dice.spread(5, 60)))
    ]
    if dice.chance(0.35):
        canvas.markers(towns, vivid(dice), dice.uniform(1.5, 5))
    for x, y in towns if dice.chance(0.5) else []:
        canvas.text(canvas.words(1), (x, y), 0, dice.uniform(5, 10))
    canvas.legend(canvas.heading(0.4), canvas.colours(5), 0.4)
    if sea and dice.chance(0.4):
        canvas.rectangle(Box(1, 1, width - 2, height - 2), None, canvas.ink)


def _terrain(dice: Dice, width: int, height: int, coarsest: int) -> Floats:
    """Fractal noise, whose contours look like coasts, with a deviation of about 1."""
    field = np.zeros((coarsest, coarsest), np.float32)
    for octave in range(6):
        side = coarsest << octave
        noise = dice.arrays.standard_normal((side, side), np.float32) * 0.55**octave
        field = np.asarray(
            cv2.resize(field, (side, side), interpolation=cv2.INTER_CUBIC) + noise, np.float32
        )
    return np.asarray(cv2.resize(field, (width, height)), np.float32)


def _regions(dice: Dice, width: int, height: int, count: int) -> np.ndarray:
    """For each pixel the number of its nearest capital, with the borders made ragged."""
    capitals = np.ones((height, width), np.uint8)
    capitals[dice.arrays.integers(height, size=count), dice.arrays.integers(width, size=count)] = 0
    metric = dice.one_of(cv2.DIST_L2, cv2.DIST_L1)
    _, nearest = cv2.distanceTransformWithLabels(
        capitals, metric, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    ys, xs = np.indices((height, width), np.float32)
    shift = _terrain(dice, width, height, 7) * dice.uniform(2, 9)
    warped = cv2.remap(
        nearest.astype(np.float32),
        xs + shift,
        ys + shift[::-1],
        cv2.INTER_NEAREST,
        borderMode=cv2.BORDER_REFLECT,
    )
    return warped.astype(np.int32)


def _roads(canvas: Canvas, count: int) -> None:
    dice = canvas.dice
    colours = [WHITE, (250, 200, 110), canvas.faint, vivid(dice)]
    for _ in range(count):
        headings = (
            dice.uniform(0, 2 * np.pi) + dice.arrays.normal(0, dice.spread(0.03, 0.4), 24).cumsum()
        )
        road = (np.c_[np.cos(headings), np.sin(headings)] * dice.uniform(4, 14)).cumsum(0)
        canvas.line(road - road.mean(0) + canvas.spot(), dice.choice(colours), dice.one_of(1, 1, 2))
