"""Moves a radar chart's centre and scale from where its labels put them onto its rings."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from unchart_pipeline.extract.axes.scales import Scale
from unchart_pipeline.geometry import Floats, Picture

RAYS = 90
STRETCHES = np.linspace(0.94, 1.06, 49)
STANDS_OUT = 1.5  # times the ink between rings


def on_rings(
    picture: Picture,
    centre: Floats,
    scale: Scale,
    values: Sequence[float],
    spokes: tuple[float, int],
    pixel: float,
) -> tuple[Floats, Scale]:
    """`values` are the rings' labels; `spokes` the direction of one spoke, and their number."""
    radii = np.array([radius for radius in map(scale.position, values) if radius > 8 * pixel])
    if len(radii) < 2:
        return centre, scale
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    steps = np.arange(0, 1.1 * radii.max(), pixel / 2)
    turns, sector = np.linspace(0, 2 * np.pi, RAYS, endpoint=False), 2 * np.pi / spokes[1]
    web = np.cos(sector / 2) / np.cos((turns - spokes[0]) % sector - sector / 2)
    ways = np.column_stack([np.cos(turns), np.sin(turns)])

    def fit(place: Floats, shape: Floats) -> tuple[float, float]:
        points = (place - 0.5 + (ways * shape[:, None])[:, None] * steps[:, None]).astype(
            np.float32
        )
        x, y = np.moveaxis(points, -1, 0)
        rays = cv2.remap(grey, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        ridges = np.abs(rays - cv2.blur(rays.astype(np.float32), (13, 1))).clip(0, 25).mean(axis=0)
        inked = np.interp(np.outer(STRETCHES, radii), steps, ridges).mean(axis=1)
        return float(inked.max() / (ridges.mean() + 0.1)), float(STRETCHES[inked.argmax()])

    best, shapes = centre, [np.ones(RAYS), web]
    for step in (2 * pixel, 0.6 * pixel):
        moves = product(range(-2, 3), repeat=2)
        trials = [(best + step * np.array(move), shape) for move in moves for shape in shapes]
        best, shape = max(trials, key=lambda trial: fit(*trial)[0])
        shapes = [shape]
    strength, stretch = fit(best, shapes[0])
    if strength < STANDS_OUT:
        return centre, scale
    return best, replace(scale, positions=tuple(stretch * place for place in scale.positions))
