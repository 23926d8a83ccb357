"""Bars and ribbons in depth. Their truth is the front face or edge, where the scale holds."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from training.generator.look import BLACK, WHITE, Colour, Paint, mix
from training.generator.ornaments import ellipse
from training.generator.scene import Scene
from unchart_pipeline.geometry import Box, Floats, Point

SOLIDS = {"block": 8.0, "cylinder": 2, "pyramid": 0.6}


def paint_solid(
    scene: Scene, solid: str, box: Box, paint: Paint, depth: Point, upright: bool, shades: Point
) -> None:
    """`shades` is how much darker the top and the side are than the front."""
    colour, corners = paint.colour or WHITE, np.array(box.corners)
    light, dark = (
        Paint(mix(colour, BLACK if s > 0 else WHITE, abs(s)), paint.edge) for s in shades
    )
    if solid == "cylinder":
        along, half = int(upright), abs(depth[upright]) / 2
        foot, lid = (
            ellipse(box.with_span(along, end - half, end + half))
            for end in box.span(along)[:: -1 if upright else 1]
        )
        shine = "tube" if upright else "along"
        scene.fill(foot, dark)
        scene.fill(corners, Paint(dark.colour, paint.edge, shine, mix(colour, WHITE, 0.25)))
        scene.fill(lid, replace(light, edge=paint.edge))
    elif solid == "pyramid" and upright:
        apex = (box.centre[0], box.top)
        scene.fill(np.array([apex, corners[2], corners[2] + depth]), dark)
        scene.fill(np.array([apex, *corners[2:]]), paint)
    else:
        for (a, b), face in ((corners[:2], light), (corners[1:3], dark)):
            scene.fill(np.array([a, b, b + depth, a + depth]), face)
        scene.fill(corners, paint)


def paint_ribbon(scene: Scene, edge: Floats, colour: Colour, depth: Point) -> None:
    """The surface that runs back from a line or from an area's upper edge."""
    for a, b in pairwise(edge):
        shade = mix(colour, BLACK, 0.15 if b[1] < a[1] else 0.4)
        scene.fill(np.array([a, b, b + depth, a + depth]), Paint(shade))
