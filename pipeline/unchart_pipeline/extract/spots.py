"""Finds the part of a figure that a doubt is about, so that an editor can be shown it."""

from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Chart


def spot_of(doubt: str, panel: Panel, chart: Chart) -> Box:
    """The marks or texts that it quotes, else the axis or legend that it names, else the plot."""
    texts = [text.box for text in panel.found.texts if f'"{text.text}"' in doubt]
    marks = [row.box for row in chart.rows if row.box and f'"{row.label}"' in doubt]
    contradicted = [row.box for row in chart.rows if row.box and row.measured is not None]
    parts = {
        "contradicts": contradicted,
        "spelling": texts,
        "bar for": marks,
        '"': texts or marks,
        "horizontal axis": [label.box for label in panel.x.labels],
        "vertical axis": [label.box for label in panel.y.labels],
        "legend": [box for key in panel.keys for box in (key.swatch.box, key.text.box)],
    }
    boxes = next((own for word, own in parts.items() if own and word in doubt), [panel.plot])
    return Box.union(boxes)
