"""The scorer and the harness that says what a change moved."""

import json

import pytest

from benchmarks import regress, steps
from benchmarks.score import score_image
from benchmarks.sets import examples
from tests.support.seeded import chart
from unchart_pipeline.extract.lines import series


def bars(status, **values):
    rows = [{"label": label, "value": value} for label, value in values.items()]
    return {"kind": "bar", "status": status, "charts": [{"kind": "bar", "rows": rows}]}


def test_a_wrong_value_costs_f1_and_trust():
    truth = bars(None, Oak=40, Birch=60)
    assert score_image(truth, bars("read", Oak=40.5, Birch=60), False)["trust"] == 1
    scores = score_image(truth, bars("read", Oak=45, Birch=60), False)
    assert (scores["f1"], scores["whole"], scores["trust"]) == (0.5, 0, 0)


def test_a_step_that_is_off_changes_nothing_and_comes_back():
    step = series.to_its_ends
    with steps.switched_off("lines.ends.to_its_ends"):
        assert series.to_its_ends("panel", "line") == "line"
    assert series.to_its_ends is step


def test_a_second_run_detects_nothing_and_names_what_moved(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "set").mkdir()
    image, truth = chart("bar", 0)
    (folder / "one.png").write_bytes(image)
    (folder / "one.json").write_text(json.dumps(truth))
    regress.compare(regress.cases(examples(folder)), regress.RUN, save=True)
    assert "f1 100.0" in capsys.readouterr().out

    monkeypatch.setattr(regress, "detect", pytest.fail)
    with steps.switched_off("bars.pieces.is_drawn"):
        regress.compare(regress.cases(examples(folder)), regress.RUN, save=False)
    assert "WORSE  set/one: f1 1.00 > 0.00" in capsys.readouterr().out
    assert (regress.KEPT / "moved.png").exists()
