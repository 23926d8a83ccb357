"""Floors for f1, the share `read` and trust, on seeded charts of every kind.

Each lies a chart or two below what was measured. Raise it when the reader gets better.
Radar charts all go to review.
"""

import pytest

from benchmarks.regress import as_record
from benchmarks.score import score_image, summary
from tests.support.drawn import read
from tests.support.seeded import chart

FLOORS = [
    # kind, charts, f1, read, trust
    ("area", 12, 98, 8, 100),
    ("bar", 54, 98, 79, 98),
    ("box", 18, 98, 66, 94),
    ("heatmap", 12, 98, 83, 100),
    ("line", 48, 98, 77, 97),
    ("pareto", 6, 98, 50, 100),
    ("pie", 30, 98, 93, 96),
    ("radar", 6, 96, 0, 100),
    ("scatter", 24, 98, 45, 93),
]


@pytest.mark.parametrize(("kind", "count", "f1", "share_read", "trust"), FLOORS)
def test_floor(kind, count, f1, share_read, trust):
    drawings = (chart(kind, seed) for seed in range(count))
    scores = summary([score_image(t, as_record(read(image)), False) for image, t in drawings])
    assert scores["f1"] >= f1, scores
    assert scores["read"] >= share_read, scores
    assert scores.get("trust", 100) >= trust, scores
