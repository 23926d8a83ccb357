"""Runs the segmenter, and gives its output as maps in its own pixels."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.geometry import Box, Floats, Picture
from pipeline.layers import CELL, COARSE_LAYERS, FINE_LAYERS, ROLE_CELL, SIZE_STEP, Layer
from pipeline.runtime import MODELS, session
from pipeline.straighten import resized

SEGMENTER = MODELS / "segmenter.onnx"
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

    def chance(self, layer: Layer) -> Floats:
        """For each pixel, the chance that it is of this layer."""
        rows, columns = self.layers.shape[:2]
        if layer in COARSE_LAYERS:
            cells = np.ascontiguousarray(self.layers[..., COARSE_LAYERS.index(layer)])
            return np.asarray(cv2.resize(cells, (columns * CELL, rows * CELL)), np.float32)
        first = len(COARSE_LAYERS) + FINE_LAYERS.index(layer) * CELL**2
        split = self.layers[..., first : first + CELL**2].reshape(rows, columns, CELL, CELL)
        return split.transpose(0, 2, 1, 3).reshape(rows * CELL, columns * CELL)

    def look(self, pixels: Pixels) -> tuple[float, ...]:
        step = 1 + len(pixels[0]) // 400
        vectors = self.looks[pixels[0][::step] // CELL, pixels[1][::step] // CELL]
        return tuple(round(float(part), 2) for part in np.median(vectors, axis=0))

    def text_output(self, pixels: Pixels) -> Floats:
        """Each pixel's role logits, then the cosine and sine of its text's direction."""
        return self.roles[pixels[0] // ROLE_CELL, pixels[1] // ROLE_CELL]


def on_light_paper(picture: Picture) -> Picture:
    """A figure on dark paper as its negative, so that the segmenter need learn only one kind."""
    grey = cv2.cvtColor(np.ascontiguousarray(picture[::4, ::4]), cv2.COLOR_RGB2GRAY)
    rim = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    return 255 - picture if max(np.median(rim), np.percentile(grey, 35)) < DARK else picture


def segment(picture: Picture, scale: float) -> Maps:
    scaled = on_light_paper(resized(picture, scale))
    right, bottom = (MARGIN + -(side + 2 * MARGIN) % SIZE_STEP for side in scaled.shape[1::-1])
    rim = np.concatenate([scaled[0], scaled[-1], scaled[:, 0], scaled[:, -1]])
    paper = np.median(rim, axis=0).tolist()
    padded = cv2.copyMakeBorder(
        scaled, MARGIN, bottom, MARGIN, right, cv2.BORDER_CONSTANT, value=paper
    )
    network = session(SEGMENTER)
    outputs: list[Any] = network.run(None, {network.get_inputs()[0].name: padded[None]})
    layers, roles, looks = (
        output[0, MARGIN // cell :, MARGIN // cell :]
        for output, cell in zip(outputs, (CELL, ROLE_CELL, CELL), strict=True)
    )
    return Maps(1 / scale, layers, roles, looks)


def blobs(mask: NDArray[Any], least_area: float = 1, connectivity: int = 8) -> list[Pixels]:
    """The connected parts of a mask."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(
        mask.astype(np.uint8), connectivity=connectivity
    )
    found = []
    for label in range(1, count):
        left, top, width, height, area = stats[label]
        if area >= least_area:
            rows, columns = np.nonzero(labels[top : top + height, left : left + width] == label)
            found.append((rows + top, columns + left))
    return found


def bounds(pixels: Pixels, pixel: float = 1) -> Box:
    rows, columns = pixels
    edges = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    return Box(*(float(edge * pixel) for edge in edges))
