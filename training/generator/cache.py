"""Keeps drawings on disk, since drawing a chart costs half as much as learning from it."""

import pickle
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import msgspec
import numpy as np
from PIL import Image

from training.generator import Drawing
from unchart_pipeline.result import Chart, Kind


def save(drawing: Drawing, path: Path) -> None:
    """The file appears whole or not at all, so training may read a folder that is still growing."""
    part = path.with_suffix(".part")
    packed = replace(drawing, picture=cv2.imencode(".png", drawing.picture)[1])
    part.write_bytes(pickle.dumps(packed))
    part.replace(path)


def save_scoreable(drawing: Drawing, path: Path) -> None:
    """As NAME.png and its truth NAME.json, which is how `benchmarks.score` takes a set."""
    Image.fromarray(drawing.picture).save(path.with_suffix(".png"))
    save_truth(drawing.kind, drawing.charts, path)


def save_truth(kind: Kind, charts: Sequence[Chart], path: Path) -> None:
    truth = {"origin": "drawn", "kind": kind, "charts": charts}
    path.with_suffix(".json").write_bytes(msgspec.json.encode(truth, enc_hook=float))


def load(path: Path) -> Drawing:
    packed: Drawing = pickle.loads(path.read_bytes())
    picture = cv2.imdecode(packed.picture, cv2.IMREAD_COLOR)
    return replace(packed, picture=np.asarray(picture, np.uint8))


def kind_of(path: Path) -> Kind:
    packed: Drawing = pickle.loads(path.read_bytes())
    return packed.kind
