"""Settles whether `26.756` is in thousands, where no axis tells."""

import re
from dataclasses import replace

from unchart_pipeline.detect.record import Text
from unchart_pipeline.doubts import Code
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.rows import counts_years
from unchart_pipeline.extract.outcome import doubt_of_texts

POINTED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.]| ?%)")
DECIMAL = re.compile(r"(?<![\d.])(0\.\d|\d+\.(\d\d?|\d{4,})(?![\d.]))(?!\d* ?%)")
PROOF = re.compile(r"\d\.\d{3}[.,]\d|\d,\d\d?(?!\d)|^\d{3}$")  # 1.200.000, 4,5 or 950


def with_thousands(panel: Panel) -> Panel:
    """Charts seldom print three decimals, so they are taken for a group, and doubted."""
    texts = panel.texts("value_label", "slice_label", "series_label", "legend_entry")
    pointed = [text for text in texts if POINTED.search(text.text) and not text.edited]
    scaled = panel.y.scale or (panel.x.scale and not counts_years(panel.x))
    if scaled or not pointed or any(DECIMAL.search(text.text) for text in texts):
        return panel
    grouped = tuple(_grouped(text) if text in pointed else text for text in panel.found.texts)
    proved = any(PROOF.search(text.text) for text in texts)
    doubts = doubt_of_texts(Code.THOUSANDS, [] if proved else pointed)
    return replace(panel.finding(texts=grouped), doubts=tuple(doubts))


def _grouped(text: Text) -> Text:
    words = POINTED.sub(lambda match: match[0].replace(".", ""), text.text)
    return replace(text, text=words, lines=tuple(map(_grouped, text.lines)))
