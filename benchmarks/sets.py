"""A set is a folder in which NAME.json, in the result format, is the truth for the image NAME."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from unchart_pipeline.load import IMAGE_SUFFIXES
from unchart_workers.storage import hash_of

Record = dict[str, Any]
"""A result, a chart or a row, as in JSON."""


@dataclass(frozen=True)
class Example:
    image: Path
    truth: Record


def examples(folder: Path) -> list[Example]:
    """In an order that looks random and never changes, so that the first few are a fair sample."""
    images = [path for path in folder.iterdir() if path.suffix.lower() in IMAGE_SUFFIXES]
    images = [path for path in images if path.with_suffix(".json").exists()]
    images.sort(key=lambda path: hash_of(path.name.encode()))
    return [Example(path, json.loads(path.with_suffix(".json").read_bytes())) for path in images]
