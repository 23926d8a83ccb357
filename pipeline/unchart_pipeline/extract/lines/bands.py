"""Finds the upper edge of each evenly filled band of an area chart in the picture itself."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter

from unchart_pipeline.detect.record import Mark
from unchart_pipeline.extract.appearance import fill_of, lab, sampled
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.bars.series import key_fills
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.traces import Trace
from unchart_pipeline.extract.lines.translucent import blended_from
from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.layers import Layer

SAME_COLOUR = 9  # levels of 255
LEAST_SHARE = 0.004  # of the plot, for a colour to be a band's
LEAST_MARKED = 0.3  # of a colour's pixels, which the network must take for a fill
LEAST_EXPLAINED = 0.8  # of what the network takes for areas; gradients and hatching fall short
OUTLINED = 0.4  # of a colour's pixels lying on lines and markers, for it to be theirs
WIDEST_STROKE = 6  # segmenter pixels
MAX_BANDS = 12
Mask = NDArray[np.bool_]
PLAIN_COLOUR = 45  # levels of 255 from the paper; shaded spans are fainter


def find_bands(panel: Panel) -> tuple[list[Trace], bool]:
    """From the bottom up, each with its fill, and whether they show through one another. None
    where the fills are not even."""
    zero = (
        panel.y.scale.position(min((v for v in panel.y.values if v is not None), default=0))
        if panel.y.scale
        else 0
    )
    from_zero = 0 in panel.y.values and zero > panel.plot.bottom - 0.1 * panel.plot.height
    floor = zero if from_zero else max(zero, panel.plot.bottom - 3 * panel.found.pixel)
    around = Box(*panel.plot.grown(panel.text_height / 2)[:3], floor)
    pixels, left, top = window(panel.picture, around)
    if min(pixels.shape[:2]) < 8:
        return [], False
    grid = np.stack(np.meshgrid(*map(np.arange, pixels.shape[1::-1])), axis=-1) + np.array(
        [left, top]
    )
    cells = grid / panel.found.pixel
    # A nearly level area can look like a bar to the network.
    filled = sampled(_stencil_with(panel, "area", panel.found.bars), cells) > 0
    colours = _even_colours(pixels)
    keyed = np.zeros(pixels.shape[:2], np.uint8)
    for key in panel.keys:
        window(keyed, Box(*np.subtract(key.swatch.box.grown(3), (left, top) * 2)))[0][:] = 1
    masks, free = list[Mask](), keyed == 0
    for colour in colours:  # each pixel goes to the commonest colour that it is near
        masks.append(_mask(pixels, colour) & free)
        free &= ~masks[-1]
    paper = np.median(pixels[: round(panel.text_height / 2) + 5].reshape(-1, 3), axis=0)
    tint = min(colours, key=lambda own: np.abs(lab(own[None]) - panel.paper).sum(), default=paper)
    filled &= ~_mask(pixels, paper)
    bands = [
        mask
        for mask, colour in zip(masks, colours, strict=True)
        if mask.sum(axis=0).max() > 3 * panel.found.pixel
        and np.abs(colour - paper).max() > SAME_COLOUR
        and (
            filled[mask].mean() > LEAST_MARKED
            or (np.abs(colour - paper).max() > PLAIN_COLOUR and not mask[0].any())
        )
    ]
    if not bands or np.any(bands, axis=0)[filled].sum() < LEAST_EXPLAINED * filled.sum():
        return [], False
    strokes = cv2.dilate(_stencil_with(panel, "line", panel.found.markers), np.ones((3, 3)))
    outlines = sampled(strokes, cells) > 0
    thin = {id(band) for band in bands if _is_a_stroke(band, outlines, panel.found.pixel)}
    if len(bands) - len(thin) >= max(len(panel.keys), len(panel.texts("series_label")), 1):
        masks, bands = ([mask for mask in own if id(mask) not in thin] for own in (masks, bands))
    known = np.any(masks, axis=0)
    # Where the areas fill most of the plot, its usual colour is theirs.
    if overlaid := _overlaid(panel, pixels, bands, tint) or _overlaid(panel, pixels, bands, paper):
        first, last = np.flatnonzero(np.any(overlaid, axis=(0, 1)))[[0, -1]]
        return [
            Trace(
                _outline(panel, area, known, floor - top)[first:last] + np.array([left, top]), fill
            )
            for area, fill in zip(overlaid, key_fills(panel, panel.keys), strict=True)
        ], True
    tops = np.array([_upper_edge(band, known, WIDEST_STROKE * panel.found.pixel) for band in bands])
    if len(bands) > len(panel.keys) and any(_fades(pixels, own) for own in tops):
        return [], False
    order = sorted(range(len(bands)), key=lambda i: -_depth(tops, i))
    xs, below = _whole_columns(bands, panel.found.pixel), np.full(pixels.shape[1], floor - top)
    edges = []
    for i in order:
        below = _continued(tops[i], below, WIDEST_STROKE * panel.found.pixel)
        points = np.column_stack([xs + 0.5 + left, median_filter(below[xs], 3) + top])
        edges.append(Trace(points, fill_of(pixels[bands[i]])))
    return edges, False


def _whole_columns(bands: Sequence[Mask], pixel: float) -> NDArray[np.intp]:
    """From the first to the last with a fill. An area's upright side may fill only part of one."""
    depths, rim = np.sum(bands, axis=(0, 1)), round(1.5 * pixel) + 1
    first, last = np.flatnonzero(depths)[[0, -1]]
    if last - first > 4 * rim:
        first += np.sum(depths[first : first + rim] < 0.9 * depths[first + rim] - 3 * rim)
        last -= np.sum(depths[last - rim + 1 : last + 1] < 0.9 * depths[last - rim] - 3 * rim)
    return np.arange(first, last + 1)


def _overlaid(panel: Panel, pixels: Picture, bands: Sequence[Mask], paper: Floats) -> list[Mask]:
    """Where each key's area lies, if they are translucent and overlap."""
    colours = np.array([np.median(pixels[band], axis=0) for band in bands])
    keys = [np.median(window(panel.picture, k.swatch.box)[0], axis=(0, 1)) for k in panel.keys]

    shown = blended_from(colours, np.array(keys), paper) or []
    areas = [
        [b for b, own in zip(bands, shown, strict=False) if i in own] for i in range(len(keys))
    ]
    return [np.any(own, axis=0) for own in areas] if all(areas) else []


def _outline(panel: Panel, area: Mask, known: Mask, floor: float) -> Floats:
    stroke = WIDEST_STROKE * panel.found.pixel
    edge = _continued(_upper_edge(area, known, stroke), np.full(area.shape[1], floor), stroke)
    return np.column_stack([np.arange(len(edge)) + 0.5, median_filter(edge, 5)])


def _stencil_with(panel: Panel, layer: Layer, marks: Sequence[Mark]) -> NDArray[np.uint8]:
    stencil = panel.found.stencil(layer)
    for mark in marks:
        window(stencil, Box(*np.divide(mark.box, panel.found.pixel)))[0][:] = 1
    return stencil


def _is_a_stroke(band: Mask, outlines: Mask, pixel: float) -> bool:
    """Outlines, markers, and the grid under a translucent fill have colours of their own."""
    solid = cv2.morphologyEx(
        band.astype(np.uint8), cv2.MORPH_OPEN, np.ones((round(4 * pixel),) * 2)
    )
    return bool(outlines[band].mean() > OUTLINED or solid.sum() < 0.4 * band.sum())


def _even_colours(pixels: Picture) -> list[Floats]:
    """The colours that fill much of the plot, commonest first."""
    spread = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(axis=2)
    even = pixels[spread < SAME_COLOUR].astype(np.int16)
    even, colours = even[:: 1 + len(even) // 20_000], list[Floats]()
    least = LEAST_SHARE * len(even)
    while len(even) > least and len(colours) <= MAX_BANDS:
        cells = (even // 8) @ np.array([1024, 32, 1])
        colour = np.median(even[cells == np.bincount(cells).argmax()], axis=0)
        alike = np.abs(even - colour).max(axis=1) <= SAME_COLOUR
        if alike.sum() < least:
            break
        colours.append(colour)
        even = even[~alike]
    return colours


def _mask(pixels: Picture, colour: Floats) -> NDArray[np.bool_]:
    near = cv2.inRange(pixels, colour - SAME_COLOUR, colour + SAME_COLOUR)
    return np.asarray(cv2.morphologyEx(near, cv2.MORPH_OPEN, np.ones((2, 2))) > 0)


def _upper_edge(band: NDArray[np.bool_], known: NDArray[np.bool_], stroke: float) -> Floats:
    """In each column, midway between the band and what lies above it; NaN where it is absent."""
    rows = np.arange(len(band))[:, None]
    first = band.argmax(axis=0)
    above = np.where(known & (rows < first), rows + 1, 0).max(axis=0)
    return np.where(band.any(axis=0), first - np.minimum(first - above, stroke) / 2, np.nan)


def _fades(pixels: Picture, edge: Floats) -> bool:
    """A step of a gradient has no edge: the colours just above and below it are alike."""
    xs = np.flatnonzero(np.isfinite(edge))
    across = np.stack([np.column_stack([xs, edge[xs] + step]) for step in range(-4, 5)])
    return bool(np.median(np.ptp(sampled(pixels, across), axis=0).max(axis=1)) < SAME_COLOUR)


def _depth(tops: Floats, band: int) -> float:
    """How many bands lie above this one, wherever both are."""
    return float(np.sign(np.nansum(np.sign(tops[band] - tops), axis=1)).sum())


def _continued(edge: Floats, below: Floats, gap: float) -> Floats:
    """Where a band is absent it has no height, unless a line or a marker merely hides it."""
    seen = np.flatnonzero(np.isfinite(edge))
    columns = np.arange(len(edge))
    nearest = np.abs(columns[:, None] - seen).min(axis=1)
    return np.where(nearest <= gap, np.interp(columns, seen, edge[seen]), below)
