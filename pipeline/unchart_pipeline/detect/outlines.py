"""Finds bars by where the segmenter puts their edges, which needs no even colour."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from unchart_pipeline.detect.maps import Maps
from unchart_pipeline.detect.record import Mark
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.layers import BAR_INSET, ROLE_CELL

LEAST_CHANCE = 0.4
SAME_BAR = 0.5  # how far the boxes that two neighbouring cells give must overlap
LEAST_FILL = 0.3  # of a bar, by the cells that give it
MOST_SHARED = 0.4  # of a bar, with larger ones
MAX_BARS = 600


def find_outlines(maps: Maps) -> tuple[Mark, ...]:
    """Each cell of a bar gives a box. An edge is taken from the cells that lie nearest to it."""
    middle = ROLE_CELL // 2
    chance = maps.chance("bar")[middle::ROLE_CELL, middle::ROLE_CELL]
    rows, columns = np.nonzero(chance > LEAST_CHANCE)
    if not len(rows):
        return ()
    centres = np.column_stack([columns, rows]) * ROLE_CELL + middle
    reach = maps.edges(rows, columns)
    boxes = np.hstack([centres - reach[:, :2], centres + reach[:, 2:]])
    owners = _owners(rows, columns, boxes, reach)
    weights = chance[rows, columns, None] / (reach + middle) ** 4
    edges = np.column_stack(
        [
            np.bincount(owners, own * edge) / np.bincount(owners, own)
            for own, edge in zip(weights.T, boxes.T, strict=True)
        ]
    )
    counts, bars = np.bincount(owners), list[Mark]()
    for i in np.argsort(-counts, kind="stable")[:MAX_BARS]:
        box = Box(*(edges[i] * maps.pixel).tolist())
        inside = np.prod(edges[i, 2:] - edges[i, :2] - 2 * BAR_INSET)
        shared = sum(bar.box.shared_area(box) for bar in bars)
        if counts[i] * ROLE_CELL**2 >= LEAST_FILL * inside and shared < MOST_SHARED * box.area:
            own = owners == i
            look = maps.look((centres[own, 1], centres[own, 0]))
            bars.append(Mark(box, look, float(chance[rows[own], columns[own]].mean())))
    return tuple(bars)


def _owners(
    rows: NDArray[np.intp], columns: NDArray[np.intp], boxes: Floats, reach: Floats
) -> NDArray[np.intp]:
    """A number for each cell, shared with neighbours that give its box and no edge in between."""
    index = np.full((rows.max() + 2, columns.max() + 2), -1)
    index[rows, columns] = np.arange(len(rows))
    a, side = np.tile(np.arange(len(rows)), 2), np.repeat([1, 0], len(rows))
    b = np.concatenate([index[rows + 1, columns], index[rows, columns + 1]])
    a, b, side = a[b >= 0], b[b >= 0], side[b >= 0]
    least, most = np.minimum(boxes[a], boxes[b]), np.maximum(boxes[a], boxes[b])
    overlap = (least[:, 2:] - most[:, :2]).clip(0) / (most[:, 2:] - least[:, :2] + 1e-6)
    unparted = np.minimum(reach[a, side + 2], reach[b, side]) > 0.6 * ROLE_CELL
    same = (overlap.prod(axis=1) > SAME_BAR) & unparted
    links = coo_matrix((np.ones(same.sum()), (a[same], b[same])), shape=(len(rows),) * 2)
    return np.asarray(connected_components(links, directed=False)[1])
