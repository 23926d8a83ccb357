"""Venn and Euler diagrams."""

import cv2
import numpy as np

from training.generator.non_charts.canvas import WHITE, Canvas, arc, mix, pale, vivid
from unchart_pipeline.geometry import Floats


def draw_venn(canvas: Canvas) -> None:
    dice = canvas.dice
    room = canvas.heading(0.4)
    if dice.chance(0.25):
        canvas.rectangle(room, dice.one_of(None, mix(canvas.paper, pale(dice), 0.8)), canvas.ink)
    outlines = _sets(canvas)
    low, high = np.vstack(outlines).min(0), np.vstack(outlines).max(0)
    scale = np.array([room.width, room.height]) / (high - low) * dice.uniform(0.75, 0.98)
    scale = scale.clip(max=scale.min() * dice.one_of(1, 1, 1.35))
    outlines = [(outline - (low + high) / 2) * scale + room.centre for outline in outlines]
    colours = canvas.colours(len(outlines))

    style = dice.weighted({"outline": 4, "clear": 5, "regions": 3, "one region": 1.3})
    if style == "clear":
        opacity = dice.uniform(0.25, 0.8)
        for outline, colour in zip(outlines, colours, strict=True):
            canvas.fill(outline, colour, opacity)
    elif style != "outline":
        regions = np.zeros(canvas.pixels.shape[:2], np.uint8)
        for index, outline in enumerate(outlines):
            inside = np.zeros_like(regions)
            cv2.fillPoly(inside, [outline.astype(np.int32)], (1 << index,))
            regions |= inside
        paints = np.array(
            [
                vivid(dice) if style == "regions" or dice.chance(0.4) else canvas.paper
                for _ in range(64)
            ],
            np.uint8,
        )
        if style == "regions" and dice.chance(0.6):  # inks printed over one another
            for region in range(1, 1 << len(colours)):
                inks = [colour for index, colour in enumerate(colours) if region >> index & 1]
                paints[region] = 255 * np.prod(np.array(inks) / 255, axis=0)
        painted = regions > 0
        if style == "one region" and dice.chance(0.4):
            painted[:, np.arange(canvas.width) % 5 > 1] = False
        np.copyto(canvas.pixels, paints[regions], where=painted[..., None])
    edge = dice.one_of(
        "ink", "ink", "own", *(["white", "none"] if style in ("clear", "regions") else [])
    )
    width = dice.one_of(1, 1, 2, 2, 3)
    for outline, colour in zip(outlines, colours, strict=True):
        canvas.shape(
            outline, None, {"ink": canvas.ink, "own": colour, "white": WHITE}.get(edge), width
        )

    lines = dice.one_of(0, 1, 1, 2, 3, 6 if len(outlines) < 3 else 2)
    middle = np.vstack(outlines).mean(0)
    spots = [
        middle,
        *(middle + (outline.mean(0) - middle) * dice.uniform(1.5, 1.9) for outline in outlines),
    ]
    ink = WHITE if style in ("clear", "regions") and dice.chance(0.3) else None
    for x, y in spots:
        for line in range(lines):
            canvas.text(
                canvas.words()[:12], (x, y + (line - lines / 2) * canvas.em * 1.4), colour=ink
            )
    for outline in outlines if dice.chance(0.4) else []:
        canvas.text(canvas.words(1), (outline[:, 0].mean(), outline[:, 1].min() - canvas.em))


def _sets(canvas: Canvas) -> list[Floats]:
    dice = canvas.dice
    count = dice.weighted({2: 8, 3: 8, 4: 2, 5: 1, 6: 0.4})
    if dice.chance(0.07):  # each inside the last
        drift, squash = dice.uniform(0.5, 0.95), dice.uniform(0.6, 1)
        sizes = np.linspace(1, 0.3, count)
        return [arc((0, drift * squash * (1 - size)), (size, size * squash)) for size in sizes]
    turn = {2: 0, 3: dice.one_of(-np.pi / 2, np.pi / 2)}.get(count, dice.one_of(0, np.pi / 4))
    reach, uneven = dice.uniform(0.3, 0.8), dice.one_of(0, 0, 0, 0.3)
    thin = dice.uniform(0.5, 0.7) if count > 3 and dice.chance(0.6) else 1
    outlines = []
    for angle in turn + np.arange(count) * 2 * np.pi / count:
        size = 1 - uneven * dice.random()
        rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        outlines.append(arc((reach * size * thin, 0), (size, size * thin)) @ rotation)
    return outlines
