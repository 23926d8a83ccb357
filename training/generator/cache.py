"""Keeps drawings on disk, since drawing a chart costs half as much as learning from it."""

import pickle
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from training.generator import Drawing, draw_chart

CACHE = Path("build/drawings")


def cached_chart(seed: int, folder: Path = CACHE) -> Drawing:
    """`draw_chart(seed)`, drawn once. Empty the folder after changing the generator."""
    path = folder / f"{seed}.pickle"
    if path.exists():
        stored: Drawing = pickle.loads(path.read_bytes())
        picture = cv2.imdecode(stored.picture, cv2.IMREAD_COLOR)
        return replace(stored, picture=np.asarray(picture, np.uint8))
    drawing = draw_chart(seed)
    folder.mkdir(parents=True, exist_ok=True)
    part = path.with_suffix(".part")
    part.write_bytes(
        pickle.dumps(replace(drawing, picture=cv2.imencode(".png", drawing.picture)[1]))
    )
    part.replace(path)
    return drawing
