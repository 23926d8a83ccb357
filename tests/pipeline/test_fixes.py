"""An editor's fix to the detection record, measured again; and the picture that explains it."""

from dataclasses import replace

import pytest

from tests.support.drawn import FIRST, NAMES, ONE, detected, drawn, near, scaled, table
from unchart_pipeline import stages
from unchart_pipeline.detect.record import Pin
from unchart_pipeline.explain import SIDE, draw_explanation
from unchart_pipeline.load import load_picture


@pytest.fixture(scope="module")
def chart():
    return detected(drawn(lambda axes: axes.bar(NAMES, FIRST)))


def extracted(picture, detection):
    return stages.extract([picture], [detection])[0][0]


def test_two_pins_set_an_axis_that_has_no_numbers(chart):
    picture, detection = chart
    bar = extracted(picture, detection).charts[0].rows[0].box
    pins = (Pin(1, bar.left, bar.bottom, 0), Pin(1, bar.left, bar.top, 10 * FIRST[0]))
    bare = replace(detection, texts=tuple(t for t in detection.texts if t.role != "y_tick"))
    assert extracted(picture, bare).status == "no_table"
    assert table(extracted(picture, replace(bare, pins=pins))) == near(scaled(ONE, 10))


def test_an_edited_text_keeps_its_role_and_the_reason_has_a_spot(chart):
    picture, detection = chart
    texts = [
        replace(t, role="other", edited=True) if t.text == "Oak" else t for t in detection.texts
    ]
    reading = extracted(picture, replace(detection, texts=tuple(texts)))
    assert reading.status == "needs_review"
    assert reading.charts[0].rows[0].label is None
    assert reading.spots[0].contains(reading.charts[0].rows[0].box.centre)


def test_a_kind_that_a_person_chose_stands(chart):
    picture, detection = chart
    pie = replace(detection, classification=replace(detection.classification, kind="pie"))
    assert extracted(picture, pie).kind == "bar"
    assert extracted(picture, replace(pie, kind_fixed=True)).reasons == ("No pie was found.",)


def test_an_explanation_has_four_views_or_one(chart):
    picture, detection = chart
    reading = extracted(picture, detection)
    whole, first = (
        load_picture(draw_explanation(picture, detection.classification, found, reading))
        for found in (detection, None)
    )
    assert first.shape[1] // SIDE == 1 and whole.shape[1] // SIDE == 2
    assert whole.shape[0] > 1.8 * first.shape[0]
