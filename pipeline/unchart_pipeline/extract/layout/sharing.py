"""Gathers keys into legends, and gives each panel its own or a shared one."""

from collections.abc import Sequence

import numpy as np

from unchart_pipeline.extract.layout.legends import Key
from unchart_pipeline.geometry import Box

FAR_KEY = 10  # text heights from its plot, beyond which a legend of one entry is none


def legend_of_each(
    keys: Sequence[Key], plots: Sequence[Box], height: float
) -> list[tuple[Key, ...]]:
    """Each panel's legend: its own, or else the nearest."""
    legends: list[list[Key]] = []
    for key in keys:
        near = [
            legend for legend in legends
            if all(other.text.text != key.text.text for other in legend)
            and any(other.text.box.gap(key.swatch.box) < 9 * height for other in legend)
        ]  # fmt: skip
        legends = [legend for legend in legends if legend not in near]
        legends.append([*(other for legend in near for other in legend), key])
    legends = [  # far from any plot, a lone key is an icon with its caption
        legend
        for legend in legends
        if len(legend) > 1 or min(plot.gap(legend[0].text.box) for plot in plots) < FAR_KEY * height
    ]
    if len(plots) == 1 or not legends:
        return [tuple(key for key in keys if any(key in legend for legend in legends))] * len(plots)
    boxes = [Box.union(key.text.box for key in legend) for legend in legends]
    return [
        tuple(sorted(legends[int(np.argmin([plot.gap(box) for box in boxes]))], key=keys.index))
        for plot in plots
    ]
