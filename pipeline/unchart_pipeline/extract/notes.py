"""Picks out what a chart says in its own words: remarks, footnotes and its source."""

import re
from collections.abc import Sequence

from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.result import Chart

SURE = 0.85  # OCR confidence; a note is quoted to readers who cannot check it
MAX_NOTES = 6
WORD = re.compile(r"[^\W\d]{2,}")
LEAST_WORDS = 3  # fewer are a name, a logo or a fragment, unless a colon marks them as a note


def find_notes(panels: Sequence[Panel], charts: Sequence[Chart]) -> tuple[str, ...]:
    used = {
        name or ""
        for chart in charts
        for row in chart.rows
        for name in (row.series, row.label, row.group)
    }
    notes = [
        text
        for panel in panels
        for text in panel.texts("other")
        if text.confidence > SURE
        and len(WORD.findall(text.text)) >= LEAST_WORDS - (": " in text.text)
        and not any(text.text in name for name in used)
    ]
    notes.sort(key=lambda text: (text.box.top, text.box.left))
    return tuple(dict.fromkeys(text.text for text in notes))[-MAX_NOTES:]
