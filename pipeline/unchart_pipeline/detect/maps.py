"""Runs the segmenter, and gives its output as maps in its own pixels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.batching import run_each
from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.layers import (
    CELL,
    COARSE_LAYERS,
    FINE_LAYERS,
    LOG_SHIFT,
    ROLE_CELL,
    SIZE_STEP,
    Layer,
)
from unchart_pipeline.runtime import MODELS
from unchart_pipeline.straighten import resized

SEGMENTER = MODELS / "segmenter.onnx"
SHAPE_STEP = 3 * SIZE_STEP  # pictures are padded to a multiple of this, and batched by shape
GPU_PIXELS = 8_000_000
DARK = 110  # grey level
MARGIN = 8  # pixels of border, since many figures are cropped right up to their text

Pixels = tuple[NDArray[np.intp], NDArray[np.intp]]
"""Rows and columns."""


@dataclass(frozen=True)
class Maps:
    pixel: float
    """The size of a pixel of these maps in pixels of the picture."""
    layers: Floats
    roles: Floats
    looks: Floats
    shapes: Floats
    _chances: dict[Layer, Floats] = field(default_factory=dict)

    def chance(self, layer: Layer) -> Floats:
        """For each pixel, the chance that it is of this layer."""
        if layer not in self._chances:
            self._chances[layer] = self._unpacked(layer)
        return self._chances[layer]

    def _unpacked(self, layer: Layer) -> Floats:
        rows, columns = self.layers.shape[:2]
        if layer in COARSE_LAYERS:
            cells = np.ascontiguousarray(self.layers[..., COARSE_LAYERS.index(layer)])
            return np.asarray(cv2.resize(cells, (columns * CELL, rows * CELL)), np.float32)
        first = len(COARSE_LAYERS) + FINE_LAYERS.index(layer) * CELL**2
        chances = np.empty((rows * CELL, columns * CELL), np.float32)
        for channel, (row, column) in enumerate(np.ndindex(CELL, CELL), first):
            chances[row::CELL, column::CELL] = self.layers[..., channel]
        return chances

    def look(self, pixels: Pixels) -> tuple[float, ...]:
        step = 1 + len(pixels[0]) // 400
        vectors = self.looks[pixels[0][::step] // CELL, pixels[1][::step] // CELL]
        return tuple(
            round(part, 2) for part in np.sort(vectors, axis=0)[len(vectors) // 2].tolist()
        )

    def text_output(self, pixels: Pixels) -> Floats:
        """Each pixel's role logits, then the cosine and sine of its text's direction."""
        return self.roles[pixels[0] // ROLE_CELL, pixels[1] // ROLE_CELL]

    def edges(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Floats:
        """How far the left, top, right and bottom of its bar are from the middle of each cell."""
        return np.asarray(np.expm1(self.shapes[rows, columns, :4] + LOG_SHIFT).clip(0))


def on_light_paper(picture: Picture) -> Picture:
    """A figure on dark paper as its negative, so that the segmenter need learn only one kind."""
    grey = cv2.cvtColor(np.ascontiguousarray(picture[::4, ::4]), cv2.COLOR_RGB2GRAY)
    rim = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    return 255 - picture if max(np.median(rim), np.percentile(grey, 35)) < DARK else picture


def segment(pictures: Sequence[Picture], scales: Sequence[float]) -> Iterator[tuple[int, Maps]]:
    """The index and the maps of each picture, in any order."""
    scaled = [on_light_paper(resized(*pair)) for pair in zip(pictures, scales, strict=True)]
    for index, outputs in run_each(SEGMENTER, [_padded(picture) for picture in scaled], GPU_PIXELS):
        height, width = (side + -side % ROLE_CELL + 2 * MARGIN for side in scaled[index].shape[:2])
        inner = (
            output[:, MARGIN // cell : height // cell, MARGIN // cell : width // cell]
            for output, cell in zip(outputs, (CELL, ROLE_CELL, CELL, ROLE_CELL), strict=True)
        )
        layers, roles, looks, shapes = (np.moveaxis(output, 0, 2) for output in inner)
        yield index, Maps(1 / scales[index], layers, roles, looks, shapes)


def _padded(picture: Picture) -> Picture:
    right, bottom = (MARGIN + -(side + 2 * MARGIN) % SHAPE_STEP for side in picture.shape[1::-1])
    rim = np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])
    paper = np.median(rim, axis=0).tolist()
    padded = cv2.copyMakeBorder(
        picture, MARGIN, bottom, MARGIN, right, cv2.BORDER_CONSTANT, value=paper
    )
    return np.asarray(padded, np.uint8)


def blobs(mask: NDArray[Any], least_area: float = 1, connectivity: int = 8) -> list[Pixels]:
    """The connected parts of a mask."""
    mask = mask.astype(np.uint8)
    left, top, width, height = cv2.boundingRect(mask)
    if not width:
        return []
    part = mask[top : top + height, left : left + width]
    labels = cv2.connectedComponents(part, connectivity=connectivity)[1].ravel()
    cells = np.flatnonzero(part.astype(bool))
    rows, columns = np.divmod(cells[np.argsort(labels[cells], kind="stable")], width)
    return [
        (rows[start:end] + top, columns[start:end] + left)
        for start, end in pairwise(np.cumsum(np.bincount(labels[cells])).tolist())
        if end - start >= least_area
    ]


def bounds(pixels: Pixels, pixel: float = 1) -> Box:
    rows, columns = pixels
    edges = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    return Box(*(float(edge * pixel) for edge in edges))
