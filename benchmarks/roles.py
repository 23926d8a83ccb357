"""Average precision for each role of text, on sets whose truths list `texts` as CHART-Info does.

A text is found where a box of its role overlaps it by half of their union, as in the Chart-Text
paper. Texts are ranked by the confidence of their reading.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.sets import examples
from unchart_pipeline import stages
from unchart_pipeline.extract import lay_out
from unchart_pipeline.geometry import Box
from unchart_pipeline.load import load_picture
from unchart_pipeline.options import Options
from unchart_pipeline.straighten import box_in_original

ROLES = {
    "title": "chart_title", "axis_title": "axis_title", "x_tick": "tick_label",
    "y_tick": "tick_label", "legend_entry": "legend_label", "value_label": "value_label",
}  # fmt: skip
MARGIN = 0.25  # text heights; our boxes end at the capitals and the baseline, theirs around the ink


def _found(image: Path) -> Iterator[tuple[float, str, Box]]:
    picture = load_picture(image.read_bytes())
    [detection] = stages.detect([picture], stages.classify([picture]), Options())
    for panel in lay_out(picture, detection):
        for text in (text for text in panel.found.texts if text.role in ROLES):
            box = box_in_original(text.box.grown(MARGIN * text.height), picture, detection.skew)
            yield text.confidence, ROLES[text.role], box


def _overlap(a: Box, b: Box) -> float:
    return a.shared_area(b) / (a.area + b.area - a.shared_area(b))


def _average_precision(guesses: Sequence[tuple[float, bool]], true: int) -> float:
    """The area under the curve of the best precision at each recall or more."""
    hits = np.array([hit for _, hit in sorted(guesses, key=lambda guess: -guess[0])], bool)
    precision = np.cumsum(hits) / np.arange(1, len(hits) + 1)
    return float(np.maximum.accumulate(precision[::-1])[::-1][hits].sum() / true)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--images", type=int, default=100, help="from each set")
    arguments = parser.parse_args()
    guesses, counts = defaultdict(list), Counter[str]()
    for example in (e for s in arguments.sets for e in examples(s)[: arguments.images]):
        left = [(text["role"], Box(*text["box"])) for text in example.truth["texts"]]
        counts.update(role for role, _ in left)
        for confidence, role, box in sorted(_found(example.image), reverse=True):
            hit = next((t for t in left if t[0] == role and _overlap(t[1], box) >= 0.5), None)
            guesses[role].append((confidence, hit is not None))
            left = [text for text in left if text is not hit]
    for role in dict.fromkeys(ROLES.values()):
        if counts[role]:
            precision = _average_precision(guesses[role], counts[role])
            print(f"{role:14}{counts[role]:6} texts{precision:7.3f}")


if __name__ == "__main__":
    main()
