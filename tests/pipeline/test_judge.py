from dataclasses import replace

import pytest

from tests.support.drawn import FIRST, NAMES, SECOND, drawn, read
from tests.support.readings import labelled, reading
from unchart_pipeline.extract import judge

DOUBTED = replace(reading(labelled({"Oak": 3})), status="needs_review", reasons=("Check it.",))


@pytest.fixture
def weights(monkeypatch):
    monkeypatch.setattr(judge, "_weights", lambda _: {"rows": 4, "UNEXPLAINED INK": -1})


def test_a_caution_gives_way_to_a_high_confidence(weights):
    judged = judge.judged(DOUBTED, {"rows": 1, "ANY DOUBT": 1})
    assert (judged.status, judged.confidence, judged.reasons) == ("read", 0.982, ())


def test_a_caution_is_the_reason_where_confidence_is_low(weights):
    judged = judge.judged(DOUBTED, {"rows": 1, "ANY DOUBT": 1, "UNEXPLAINED INK": 4})
    assert judged == replace(DOUBTED, confidence=0.5)


@pytest.mark.parametrize("barring", sorted(judge.BARRING))
def test_a_failed_check_keeps_confidence_under_the_threshold(weights, barring):
    judged = judge.judged(DOUBTED, {"rows": 1, barring: 1})
    assert (judged.status, judged.reasons) == ("needs_review", DOUBTED.reasons)
    assert judged.confidence < judge.SURE["read"]


def test_low_confidence_alone_is_given_its_heaviest_cause(weights):
    judged = judge.judged(reading(labelled({"Oak": 3})), {"rows": 1, "UNEXPLAINED INK": 3})
    assert judged.status == "needs_review"
    assert judged.reasons == (
        "Something is drawn in the plot that the table does not account for.",
    )


@pytest.mark.parametrize(
    ("last", "status"), [(FIRST[-1], "read"), (SECOND[0] + 60, "needs_review")]
)
def test_the_status_is_a_threshold_on_confidence(last, status):
    def draw(axes):
        axes.bar_label(axes.bar(NAMES, FIRST), [*FIRST[:-1], last])

    result = read(drawn(draw))
    assert result.status == status
    assert (result.confidence >= judge.SURE["read"]) == (status == "read")
