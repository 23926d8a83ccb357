"""Google's DePlot, which writes a chart's table as text. It needs the `peers` extra."""

import re
from pathlib import Path

import matplotlib
import torch
from transformers import (
    AutoTokenizer,
    Pix2StructForConditionalGeneration,
    Pix2StructImageProcessorPil,
)

from benchmarks.sets import Record
from unchart_pipeline.load import load_picture

MODEL = "google/deplot"
PROMPT = "Generate underlying data table of the figure below:"  # these two as on its model card
MAX_TOKENS = 512
FONT = Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf")
NUMBER = re.compile(r"-?\d*\.?\d+")


class DePlot:
    def __init__(self) -> None:
        torch.set_num_threads(1)
        # It adds the prompt only in a font that it downloads, so that step is done apart.
        self._images = Pix2StructImageProcessorPil.from_pretrained(MODEL, is_vqa=False)
        self._words = AutoTokenizer.from_pretrained(MODEL)
        self._model = Pix2StructForConditionalGeneration.from_pretrained(MODEL).float().eval()

    def __call__(self, image: bytes) -> list[Record]:
        planes = load_picture(image).transpose(2, 0, 1)
        prompted = self._images.render_header(planes, PROMPT, font_path=str(FONT))
        inputs = self._images(prompted, return_tensors="pt")
        with torch.inference_mode():
            # Its configuration turns the cache off, which makes it several times slower.
            tokens = self._model.generate(**inputs, max_length=MAX_TOKENS, use_cache=True)
        return [_chart(self._words.decode(tokens[0], skip_special_tokens=True))]


def _chart(text: str) -> Record:
    """Lines end with <0x0A>, and | parts cells. A title may precede the row of series."""
    lines = [[cell.strip() for cell in line.split("|")] for line in text.split("<0x0A>")]
    title = lines.pop(0)[-1] if lines[0][0] == "TITLE" else None
    header, *body = lines or [[]]
    if len(header) == 2 and NUMBER.fullmatch(header[1].strip("%$")):
        header, body = ["", ""], lines
    rows = [
        {"series": series, "label": label, "value": float(number[0])}
        for label, *cells in body
        for series, cell in zip(header[1:], cells, strict=False)
        if (number := NUMBER.search(re.sub(r"[, ]", "", cell)))
    ]
    return {"title": title, "rows": rows}
