"""Reads dot, dumbbell and forest plots: points in a row for each name of the vertical axis."""

import numpy as np

from unchart_pipeline.doubts import Code
from unchart_pipeline.extract.bars.whiskers import whisker_end
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.point_names import point_series
from unchart_pipeline.extract.lines.rows import numbered
from unchart_pipeline.extract.outcome import Outcome, doubt_of_texts, illegible, measure, repeated
from unchart_pipeline.geometry import Box, Point
from unchart_pipeline.result import Chart, Row

IN_ROW = 0.3  # of the distance between names, within which a point stands on its row


def has_named_rows(panel: Panel) -> bool:
    distinct = len({label.text for label in panel.y.labels})
    names = not panel.y.scale and distinct > max(2 * numbered(panel.y), 1)
    return bool(panel.x.scale and names and len(panel.found.markers) >= len(panel.y.labels) / 2)


def _interval(panel: Panel, centre: Point) -> list[float]:
    """The ends of the stroke through a point, unless it is a grid line or a lollipop's stick."""
    inner = panel.plot.grown(-3 * panel.found.pixel)
    ends = (whisker_end(panel, centre, 0, way) for way in (-1, 1))
    return [
        end.position
        for end in ends
        if end
        and inner.left < end.position < inner.right
        and abs(end.position - centre[0]) > panel.text_height
    ]


def read(panel: Panel) -> Outcome:
    scale, labels, pixel = panel.x.scale, panel.y.labels, panel.found.pixel
    assert scale
    centres = np.array([marker.box.centre for marker in panel.found.markers])
    series, doubts = point_series(panel, centres)
    offsets = np.abs(centres[:, 1:] - panel.y.positions)
    homes = offsets.argmin(axis=1)
    alone = len(set(homes)) == len(homes)  # between two points, the stroke is a dumbbell's
    spans = [_interval(panel, centre) if alone else [] for centre in centres.tolist()]
    order, rows = list(dict.fromkeys(series)), []
    for i in np.lexsort((centres[:, 0], homes, np.array([order.index(name) for name in series]))):
        value, uncertainty = measure(scale, centres[i, 0], pixel)
        ends = sorted(measure(scale, end, pixel)[0] for end in spans[i])
        low, high = ends if len(ends) == 2 else (None, None)
        rows.append(
            Row(
                series=series[i], label=labels[homes[i]].text, value=value, unit=panel.x.symbol,
                uncertainty=uncertainty, low=low, high=high,
                box=Box.around([centres[i]]).grown(3 * pixel),
            )
        )  # fmt: skip
    if offsets.min(axis=1).max() > IN_ROW * np.median(np.diff(panel.y.positions)):
        doubts.append(panel.y.doubt(Code.NEAREST_LABEL))
    unused = (label for i, label in enumerate(labels) if i not in homes)
    doubts += [*doubt_of_texts(Code.UNUSED_LABEL, unused), *illegible(labels), *repeated(rows)]
    chart = Chart(
        kind="scatter", orientation="horizontal", title=panel.title, x_title=panel.x.title,
        y_title=panel.y.title, rows=tuple(rows),
    )  # fmt: skip
    return Outcome(chart, (*doubts, *panel.x.doubts))
