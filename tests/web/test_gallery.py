"""The redesigns as Chromium draws them, and the gallery as a person uses it."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.redesigns import Inspector, designs_of
from tests.support.browser import assert_accessible, downloaded, press
from tests.support.hard_tables import HARD, LONG
from tests.support.readings import CHARTS, labelled, reading

TABLES = HARD | CHARTS


@pytest.fixture(scope="module")
def inspector(context):
    page = context.new_page()
    yield Inspector(page)
    page.close()


@pytest.mark.parametrize("name", TABLES)
def test_no_text_is_cut_covered_or_small_and_time_is_in_order(inspector, name):
    fonts = ["humanist", "mono"] if name.startswith("sentence") else ["humanist"]  # the widest
    designs = [design for font in fonts for design in designs_of(reading(TABLES[name]), font)]
    found = inspector.faults([spec for _, spec in designs])
    assert designs
    assert [(d[0], faults) for d, faults in zip(designs, found, strict=True) if faults] == []


def test_the_inspector_finds_each_sort_of_fault(inspector):
    def bars(labels, **size):
        return {
            "data": {"values": [{"label": label} for label in labels]},
            "mark": "tick",
            "encoding": {"y": {"field": "label", "type": "nominal", "sort": None, "title": None}},
            **size,
        }

    specs = [
        bars(["2018", "2019"]),
        bars([LONG]),
        bars(["A", "B"], autosize="none"),
        bars(["A", "B"], height=6),
        bars(["A"], width=900),
        bars(["2019", "2018"]),
        bars(["2018.5", "2019"]),
        designs_of(reading(labelled({"A": 1})), "sans")[0][1] | {"layer": 7},
    ]
    found = [{kind for kind, _ in faults} for faults in inspector.faults(specs)]
    kinds = ["cut", "cut", "overlapping", "small", "time", "time", "undrawn"]
    assert found == [set(), *({kind} for kind in kinds)]


def test_choices_last_and_a_design_is_enlarged_and_never_shrunk(server, page, tmp_path):
    page.goto(f"{server.url}/#/figures/{server.figure('export')['id']}/redesigns")
    choices = {"Palette": "greys", "Font": "serif", "Order": "value"}
    for label, value in choices.items():
        page.get_by_label(label).select_option(value)
    page.reload()
    assert {label: page.get_by_label(label).input_value() for label in choices} == choices

    page.set_viewport_size({"width": 360, "height": 700})
    picture = page.locator(".design img").first
    expect(picture).to_have_js_property("complete", True)
    natural = picture.evaluate("image => image.naturalWidth")
    assert picture.bounding_box()["width"] == natural > 360
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    press(page, "Enlarge Bar chart")
    assert page.locator("dialog img").bounding_box()["width"] == 2 * natural
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Enlarge Bar chart")).to_be_focused()

    (file := tmp_path / "gallery.html").write_bytes(downloaded(page, "the gallery").read_bytes())
    page.evaluate("localStorage.removeItem('look')")
    page.goto(file.as_uri())
    assert {label: page.get_by_label(label).input_value() for label in choices} == choices
    page.get_by_label("Font").select_option("mono")
    page.reload()
    expect(page.get_by_label("Font")).to_have_value("mono")


def test_a_correction_that_is_saved_after_the_gallery_opens_is_shown(server, page, two_ticks):
    server.upload("Late", {"new/late.png": two_ticks + b"late"})
    figure = server.figure("late")
    page.goto(f"{server.url}/#/figures/{figure['id']}/redesigns")
    expect(page.locator(".design img")).to_have_count(4)
    page.get_by_role("link", name="Back to the figure").click()
    page.locator("#values td.measured").first.click()
    held = []
    page.route("**/api/figures/*/table?*", lambda route: held.append(route), times=1)
    page.keyboard.type("845\n")
    page.go_back()
    expect(page.locator(".design img")).to_have_count(4)
    held[0].continue_()
    expect(page.locator(".gallery td", has_text="845")).to_have_count(1)
    assert ">845<" in downloaded(page, "SVG of Bar chart").read_text()
    assert ",845," in downloaded(page, "as CSV").read_text()

    server.change(server.figure("late"), "PATCH", "/panels/0/rows/1", {"value": 4, "unit": "kg"})
    page.evaluate("dispatchEvent(new Event('focus'))")  # back from another tab
    expect(page.get_by_role("button", name="SVG of Bar chart")).to_have_count(2)
    with page.expect_download() as download:
        page.get_by_role("button", name="SVG of Bar chart").last.click()
    assert download.value.suggested_filename == "late-2-bars.svg"
    sent = server.api.get(f"/figures/{figure['id']}/redesigns/1/bars.json")
    assert re.search(r"late-2-bars\.vl\.json$", sent.headers["content-disposition"])
