import cv2
import numpy as np
import pytest

from unchart_pipeline import overlay
from unchart_pipeline.geometry import Box
from unchart_pipeline.load import load_picture
from unchart_pipeline.overlay import draw_overlay
from unchart_pipeline.result import Chart, Reading, Row


@pytest.fixture
def written(monkeypatch):
    """Every text that reaches the page, each checked to lie wholly on it."""
    texts, put_text = [], cv2.putText

    def record(canvas, text, origin, *style):
        (end, _), _ = put_text(canvas, text, origin, *style)
        assert origin[0] >= 0 and end <= canvas.shape[1] and origin[1] <= canvas.shape[0]
        texts.append(text.strip())

    monkeypatch.setattr(cv2, "putText", record)
    return texts


def blank(scale=1):
    return np.full((300 * scale, 500 * scale, 3), 255, np.uint8)


def bars(*rows, **fields):
    return Reading(
        kind="bar", charts=(Chart(kind="bar", rows=rows),), **{"status": "read", **fields}
    )


def test_marks_are_outlined_in_the_same_place_at_any_scale():
    small, large = (
        load_picture(
            draw_overlay(blank(s), bars(Row(value=4, box=Box(100 * s, 50 * s, 150 * s, 250 * s))))
        )
        for s in (1, 4)
    )
    assert np.array_equal(small, large)
    ys, xs = np.nonzero((small[:, :1000] == overlay.COLOURS[0]).all(axis=2))
    assert (xs.min() - overlay.MARGIN, np.ptp(xs), np.ptp(ys)) == pytest.approx(
        (200, 100, 400), abs=3
    )


def test_status_reasons_and_rows_are_written(written):
    reason = "The bar for Dogs is much longer than its printed value. " * 8
    dogs = Row(series="Town", label="Dogs", value=48, unit="%", measured=61, box=Box(0, 0, 40, 200))
    draw_overlay(
        blank(), bars(dogs, Row(label="Cats", value=-3.5), status="needs_review", reasons=(reason,))
    )
    assert "bar: needs_review" in written
    assert reason.strip() in " ".join(written)
    assert {"#1 Town / Dogs: 48", "#1 Town / Dogs: 48 %, measured 61", "#2 Cats: -3.5"} <= set(
        written
    )


def test_a_crowded_chart_has_every_row_in_the_key(written):
    rows = [Row(x=i, value=i, box=Box(i, 100, i + 1, 101)) for i in range(400)]
    draw_overlay(blank(), bars(*rows))
    assert {f"#{i + 1} x {i}: {i}" for i in range(400)} <= set(written)


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 2)])
def test_odd_shapes(shape):
    png = draw_overlay(np.zeros((*shape, 3), np.uint8), bars(Row(value=1, box=Box(0, 0, 1, 1))))
    assert load_picture(png).shape[1] > overlay.KEY_COLUMN_WIDTH
