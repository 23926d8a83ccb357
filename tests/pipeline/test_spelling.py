"""Labels that OCR gets wrong, and that their fellows set right."""

import pytest

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.axes.misreadings import with_minus_signs
from unchart_pipeline.extract.layout.lookalikes import spelt_like_their_fellows
from unchart_pipeline.geometry import Box


def respelled(names, widths=None):
    widths = widths or [30] * len(names)
    texts = [
        Text(name, "x_tick", Box(100 * i, 0, 100 * i + width, 10), 10)
        for i, (name, width) in enumerate(zip(names, widths, strict=True))
    ]
    return [text.text for text in spelt_like_their_fellows(texts)]


@pytest.mark.parametrize(
    ("seen", "wrong", "right"),
    [
        (["Jan '18", "Fab '18", "Mar '18", "Apr '18"], 1, "Feb '18"),
        (["O stars", "1 star", "2 stars"], 0, "0 stars"),
        (["Oh", "12h", "24h"], 0, "0h"),
    ],
)
def test_a_label_is_spelt_like_its_fellows(seen, wrong, right):
    assert respelled(seen) == [*seen[:wrong], right, *seen[wrong + 1 :]]


@pytest.mark.parametrize("names", [["low", "medium", "high"], ["1", "11", "111"], ["N", "H", "V"]])
def test_labels_that_are_right_stay(names):
    assert respelled(names, [5, 10, 15]) == names


def test_roman_numerals_are_counted():
    assert respelled(["1", "I", "m", "N", "V"], [3, 7, 11, 12, 8]) == ["I", "II", "III", "IV", "V"]


def test_signs_are_restored_below_zero():
    labels = ["3", "2", "1", "1", "2", "3"]
    assert ["3", "2", "1", "-1", "-2", "-3"] in with_minus_signs(labels, 1)
    assert ["-3", "-2", "-1", "1", "2", "3"] in with_minus_signs(labels, 0)
