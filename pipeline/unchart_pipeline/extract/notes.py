"""Picks out what a chart says in its own words: remarks, footnotes and its source."""

import re
from collections import Counter
from collections.abc import Sequence

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.result import Chart
from unchart_pipeline.tables.remarks import Remark

SURE = 0.85  # OCR confidence; a note is quoted to readers who cannot check it
MAX_NOTES = 6
LOOSE = ("other", "title", "series_label", "x_tick", "y_tick")
AMOUNT = "0123456789.,' "
WORD = re.compile(r"[^\W\d]{2,}")
LEAST_WORDS = 3  # fewer are a name, a logo or a fragment, unless a colon marks them as a note


def loose_texts(texts: Sequence[Text]) -> list[Remark]:
    """Those that may state a unit. `1000 PJ` under `2000 PJ` is an amount, and no
    multiplier."""
    loose = {t.text for t in texts if t.role in LOOSE}
    tails = Counter(text.lstrip(AMOUNT) for text in loose if text[0].isdigit())
    return [
        Remark(t.text, t.box)
        for t in texts
        if t.role in LOOSE and (not t.text[0].isdigit() or tails[t.text.lstrip(AMOUNT)] == 1)
    ]


def find_notes(panels: Sequence[Panel], charts: Sequence[Chart]) -> tuple[str, ...]:
    used = {
        name or ""
        for chart in charts
        for row in chart.rows
        for name in (row.series, row.label, row.group)
    }
    used |= {panel.subtitle or "" for panel in panels if len(panels) == 1}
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
