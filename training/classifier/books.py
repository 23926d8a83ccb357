"""Figures from real textbooks: a folder for each kind, and a `credits.csv` that names each book."""

import csv
from pathlib import Path

from unchart_pipeline.geometry import Picture
from unchart_pipeline.load import load_picture
from unchart_pipeline.result import KINDS, Kind

LEFT_OUT_BOOKS = (
    "openstax/osbooks-business-ethics",
    "openstax/osbooks-introduction-sociology",
    "openstax/osbooks-principles-finance",
)
"""Never trained on, so that accuracy can be measured on whole books that are new to it."""

Figures = dict[Kind, list[Picture]]


def load_books(folder: Path) -> tuple[Figures, Figures]:
    """The figures to learn from, and those of the books left out."""
    learned: Figures = {kind: [] for kind in KINDS}
    left_out: Figures = {kind: [] for kind in KINDS}
    with (folder / "credits.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            figures = left_out if row["repository"] in LEFT_OUT_BOOKS else learned
            kind = KINDS[KINDS.index(Path(row["file"]).parent.name)]
            figures[kind].append(load_picture((folder / row["file"]).read_bytes()))
    return learned, left_out
