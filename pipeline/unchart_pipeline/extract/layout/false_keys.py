"""Leaves out what only looks like a legend: buttons, tick boxes, and remarks with arrows."""

from dataclasses import replace
from itertools import compress

import numpy as np
from scipy.sparse.csgraph import connected_components

from unchart_pipeline.extract.layout.legends import Key
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box

APART = 5  # text heights between two legends


def with_fewer_keys(panel: Panel) -> Panel | None:
    """Of several legends, the one nearest the plot. Of one, nothing."""
    if not panel.keys or any(key.text.edited for key in panel.keys):
        return None
    legends = _legends(panel)
    nearest = min(legends, key=lambda keys: (len(keys) < 2, panel.plot.gap(_around(keys))))
    kept = nearest if len(legends) > 1 else []
    dropped = {key.text.box for key in panel.keys if key not in kept}
    texts = (replace(t, role="other") if t.box in dropped else t for t in panel.found.texts)
    return replace(panel.finding(texts=tuple(texts)), keys=tuple(kept))


def _legends(panel: Panel) -> list[list[Key]]:
    boxes = [_around([key]) for key in panel.keys]
    near = [[a.gap(b) < APART * panel.text_height for b in boxes] for a in boxes]
    count, homes = connected_components(np.array(near))
    return [list(compress(panel.keys, homes == home)) for home in range(count)]


def _around(keys: list[Key]) -> Box:
    return Box.union(box for key in keys for box in (key.swatch.box, key.text.box))
