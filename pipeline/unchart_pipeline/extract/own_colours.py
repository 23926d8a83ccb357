"""Checks marks against ink of their own colours, which a busy ground does not disturb."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.extract.appearance import delta_e, lab, lab_of_ink, sampled
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.colours import owners_of
from unchart_pipeline.extract.lines.leftovers import INK
from unchart_pipeline.extract.lines.names import key_inks
from unchart_pipeline.geometry import Floats
from unchart_pipeline.result import Chart

Mask = NDArray[np.uint8]

# Lengths are in segmenter pixels, and colours are CIELAB distances.
SAME_FILL = 6
MAX_FILLS = 12
ACROSS = np.array([0.15, 0.25, 0.35, 0.65, 0.75, 0.85])  # a bar, clear of an error bar


def lines_off_colour(
    panel: Panel, inks: Floats, free: Mask, paths: Sequence[tuple[str | None, Floats]]
) -> tuple[float, float]:
    """The share of the lines that runs off their colours, and of those colours that they miss.
    `free` is where ink can only be data."""
    keyed = {
        k.text.text: lab_of_ink(i) - panel.paper
        for k, i in zip(panel.keys, key_inks(panel), strict=True)
    }
    inked, drawn = delta_e(inks) > INK, []
    for name, path in paths:
        mask = np.zeros(inked.shape, np.uint8)
        cv2.polylines(mask, [np.round((path - 0.5) * 8).astype(np.int32)], False, 1, shift=3)
        under = inks[(mask > 0) & inked]
        if len(under):
            strong = delta_e(under)
            usual = np.median(under[strong >= np.median(strong)], axis=0)
            drawn.append((keyed.get(name or "", usual), mask))
    if not drawn:
        return 1, 1
    colours, owners = np.array([colour for colour, _ in drawn]), np.full(inked.shape, -1, np.int8)
    owners[inked] = owners_of(inks[inked], colours)
    near_any = cv2.dilate((owners >= 0).astype(np.uint8), np.ones((3, 3)))
    astray, missed = [], []
    for (_, mask), fellows in zip(
        drawn, np.linalg.norm(colours[:, None] - colours, axis=2) < INK, strict=True
    ):
        own = np.zeros_like(mask)
        own[inked] = np.append(fellows, False)[owners[inked]]
        on_ink = cv2.dilate(own, np.ones((3, 3))) + near_any  # it may run under another line
        astray.append(1 - on_ink[mask > 0].mean() / 2)
        alike = np.max(
            [other for (_, other), is_alike in zip(drawn, fellows, strict=True) if is_alike], axis=0
        )
        beside = cv2.dilate(alike, np.ones((9, 9))).astype(np.uint8)
        missed.append(
            int((own & free & ~beside).sum()) / max(int((own & (free | beside)).sum()), 1)
        )
    return float(np.mean(astray)), float(np.mean(missed))


def bars_off_colour(panel: Panel, inks: Floats, free: Mask, chart: Chart) -> tuple[float, float]:
    """The share of the bars that show no end, and of their colours that lies in `free`."""
    boxes = np.array([row.box for row in chart.rows if row.box])
    along, pixel = int(chart.orientation == "vertical"), panel.found.pixel
    across = boxes[:, 1 - along, None] + ACROSS * np.diff(boxes[:, 1 - along :: 2])

    def colours_at(places: Floats) -> Floats:
        points = np.stack(np.broadcast_arrays(across, places[:, None])[:: 1 if along else -1], -1)
        return np.median(lab(sampled(panel.picture, points)), axis=1) - panel.paper

    lows, highs = boxes[:, along], boxes[:, along + 2]
    steps = np.array(
        [
            [colours_at(end + step * pixel) for step in np.arange(-3, 3.1, 0.75)]
            for end in (lows, highs)
        ]
    )
    endless = (np.linalg.norm(np.ptp(steps, axis=1), axis=2) < SAME_FILL).any(axis=0)
    fills = colours_at((2 * lows + highs) / 3)[np.argsort(lows - highs)]
    same, taken = np.zeros(free.shape, np.uint8), [np.zeros(3)]
    for fill in fills:
        if len(taken) <= MAX_FILLS and np.linalg.norm(taken - fill, axis=1).min() > SAME_FILL:
            same |= cv2.inRange(inks, fill - SAME_FILL / 2, fill + SAME_FILL / 2) > 0
            taken.append(fill)
    solid = cv2.morphologyEx(same, cv2.MORPH_OPEN, np.ones((4, 4))).astype(np.uint8)
    return float(endless.mean()), int((solid & free).sum()) / max(int(solid.sum()), 1)
