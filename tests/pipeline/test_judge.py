from dataclasses import replace

import pytest

from tests.support.drawn import FIRST, NAMES, SECOND, YEARS, drawn, read
from tests.support.readings import labelled, reading
from unchart_pipeline.extract import judge
from unchart_pipeline.result import Reading

DOUBTED = replace(reading(labelled({"Oak": 3})), status="needs_review", reasons=("Check it.",))


@pytest.fixture
def weights(monkeypatch):
    monkeypatch.setattr(judge, "_weights", lambda _: {"rows": 4, "UNUSED NAMES": -1})


def test_a_caution_gives_way_to_a_high_confidence(weights):
    judged = judge.judged(DOUBTED, {"rows": 1, "ANY DOUBT": 1})
    assert (judged.status, judged.confidence, judged.reasons) == ("read", 0.982, ())


def test_a_caution_is_the_reason_where_confidence_is_low(weights):
    judged = judge.judged(DOUBTED, {"rows": 1, "ANY DOUBT": 1, "UNUSED NAMES": 4})
    assert judged == replace(DOUBTED, confidence=0.5)


@pytest.mark.parametrize("barring", sorted(judge.BARRING))
def test_a_failed_check_keeps_confidence_under_the_threshold(weights, barring):
    judged = judge.judged(DOUBTED, {"rows": 1, barring: 1})
    assert (judged.status, judged.reasons) == ("needs_review", DOUBTED.reasons)
    assert judged.confidence < judge.SURE["read"]


def test_low_confidence_alone_is_given_its_heaviest_cause(weights):
    judged = judge.judged(reading(labelled({"Oak": 3})), {"rows": 1, "UNUSED NAMES": 3})
    assert judged.status == "needs_review"
    assert judged.reasons == ("The plot has texts that are not in the table.",)


@pytest.mark.parametrize(
    ("last", "status"), [(FIRST[-1], "read"), (SECOND[0] + 60, "needs_review")]
)
def test_the_status_is_a_threshold_on_confidence(last, status):
    def draw(axes):
        axes.bar_label(axes.bar(NAMES, FIRST), [*FIRST[:-1], last])

    result = read(drawn(draw))
    assert result.status == status
    assert (result.confidence >= judge.SURE["read"]) == (status == "read")


def right_axis_first(axes):
    other = axes.twinx()
    lines = other.plot(YEARS, [v / 10 for v in SECOND], "o-", color="C1", label="Price")
    lines += axes.plot(YEARS, FIRST, "s-", label="Exports")
    axes.set_ylabel("Tonnes")
    other.set_ylabel("Dollars per kg")
    axes.legend(handles=lines, loc="upper center", bbox_to_anchor=(0.5, -0.1), ncols=2)


def opaque_areas(axes):
    axes.fill_between(YEARS, [v + 50 for v in FIRST], label="Revenue")
    axes.fill_between(YEARS, [v / 2 for v in SECOND], label="Costs")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


@pytest.mark.parametrize("draw", [right_axis_first, opaque_areas])
def test_a_guess_that_the_ink_cannot_test_goes_to_review_however_well_it_fits(weights, draw):
    result = read(drawn(draw))
    assert result.charts[0].rows
    assert (result.status, result.confidence) == ("needs_review", judge.BARRED)


@pytest.mark.parametrize(("kind", "status"), [("line", "no_table"), ("venn", "needs_review")])
def test_a_kind_that_no_mark_confirms_must_be_surer(monkeypatch, kind, status):
    monkeypatch.setattr(judge, "_weights", lambda _: {"no rows, no_table": 3.3})
    judged = judge.judged(Reading(kind=kind, status="no_table"), {"no rows, no_table": 1})
    assert (judged.status, judged.confidence) == (status, 0.964)


def test_a_slight_weight_is_given_as_no_reason(monkeypatch):
    monkeypatch.setattr(judge, "_weights", lambda _: {"rows": 2, "COARSE": -0.05})
    judged = judge.judged(reading(labelled({"Oak": 3})), {"rows": 1, "COARSE": 1})
    assert judged.reasons == ("No check failed, but charts like this one are often misread.",)
