"""Gives a line chart without a value axis the scale that its printed values make."""

from dataclasses import replace

import numpy as np

from unchart_pipeline.extract.axes.axis import Axis
from unchart_pipeline.extract.axes.scales import fit_scale
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.printed import REACH, printed_values

LEAST_AGREEING = 0.6  # of the printed values


def with_printed_scale(panel: Panel) -> Panel:
    marks = [marker.box.centre for marker in panel.found.markers]
    strokes = [point for strand in panel.found.strands for point in strand.points]
    printed = [value for value in printed_values(panel.found.texts) if value.text.role != "other"]
    points = np.array(marks if len(marks) >= len(printed) else marks + strokes).reshape(-1, 2)
    if panel.y.scale or len(printed) < 3 or not len(points):
        return panel
    heights, values = [], []
    for value in printed:
        offsets = np.abs(points - value.text.box.centre)
        nearest = int((offsets @ (2, 1)).argmin())
        if value.text.box.grown(REACH * value.text.height).contains(points[nearest]):
            heights.append(points[nearest, 1])
            values.append(value.numbers[0].value)
    fit = fit_scale(np.array(heights), np.array(values), 2 * panel.found.pixel, evenly=False)
    if not fit or sum(fit.agrees) < max(3, LEAST_AGREEING * len(printed)) or fit.scale.rises:
        return panel
    scale = replace(fit.scale, error=panel.found.pixel + fit.scatter)
    return replace(panel, y=Axis(1, scale=scale, pinned=True, title=panel.y.title))
