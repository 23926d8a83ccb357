import csv
import io
import json
import unicodedata
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unchart import formats
from unchart.terminal import without_passwords
from unchart_pipeline.result import Chart, Result, Row

SLY = st.text(st.sampled_from("=+-@\t\r\n ,\"'1a\x1b\x9b\0é"), max_size=8) | st.text(max_size=8)


def written(write, *args):
    out = io.StringIO(newline="")
    write(out, *args)
    return out.getvalue()


def result_saying(text):
    chart = Chart(kind="bar", title=text, rows=(Row(label=text, series=text, value=-2.0),))
    return Result(source=text, kind="bar", status="read", alt_text=text, charts=(chart,))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "-10-0"])
def test_a_formula_stays_text_in_csv(text):
    [row] = csv.DictReader(io.StringIO(written(formats.results_as_csv, [result_saying(text)])))
    assert (row["label"], row["source"], row["value"]) == (f"'{text}", f"'{text}", "-2")


@pytest.mark.parametrize("value", ["-5", "+2.5%", "Dogs", "a=b", -1e-09, Decimal("-1.5")])
def test_what_is_no_formula_is_left_alone(value):
    assert formats.csv_cell(value) == str(value)


@given(SLY)
def test_any_text_is_one_harmless_cell(text):
    table = written(formats.rows_as_csv, ["a", "b"], [[text, 1]])
    _, (cell, one) = csv.reader(io.StringIO(table, newline=""))
    assert one == "1"
    assert not cell.lstrip().startswith(("=", "@"))


@given(SLY)
def test_no_text_reaches_the_terminal_as_a_command(text):
    for write in formats.RESULT_FORMATS.values():
        output = written(write, [result_saying(text)])
        assert {c for c in output if unicodedata.category(c) == "Cc"} <= set("\t\r\n")


@given(SLY)
def test_json_lines_keep_any_text(text):
    [line] = written(formats.results_as_jsonl, [result_saying(text)]).splitlines()
    assert json.loads(line)["charts"][0]["rows"][0]["label"] == text


def test_a_figure_without_values_has_a_line_in_csv():
    failed = Result(source="a.png", kind=None, status="failed", error="The file is empty.")
    [row] = csv.DictReader(io.StringIO(written(formats.results_as_csv, [failed])))
    assert (row["status"], row["value"], row["error"]) == ("failed", "", "The file is empty.")


def test_columns_of_one_name_all_appear_in_json():
    line = written(formats.rows_as_jsonl, ["id", "id"], [[1, Decimal("2.5")]])
    assert json.loads(line) == {"id": 1, "id_": 2.5}


def test_a_table_lines_up():
    lines = formats.table_lines(["label", "n"], [["犬", 48.0], ["a\nb", None], ["Cats", 3.5]])
    assert list(lines) == ["label    n", "-----  ---", "犬      48", "a\\nb", "Cats   3.5"]


@given(st.text(st.sampled_from("Z@:/%#?&"), min_size=1, max_size=8))
def test_no_part_of_a_password_is_shown(password):
    assert "Z" not in without_passwords(f"cannot reach redis://user:{password}@host:1/0 now")
