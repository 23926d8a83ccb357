"""The page in Chromium, as an editor uses it. axe-core judges each view."""

import json
import re
from argparse import Namespace

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.books import CHAPTER, DESCRIPTIONS, entries_of, epub
from tests.support.browser import assert_accessible, downloaded, enter, press
from tests.support.corpus import draw_photo
from tests.support.web import HOSTILE
from unchart.commands import redesign


def test_a_book_is_uploaded_corrected_approved_redesigned_and_downloaded(
    server, page, two_ticks, tmp_path
):
    draw_photo(tmp_path / "photo.jpg", 200)
    images = {"chart.png": two_ticks, "photo.jpg": (tmp_path / "photo.jpg").read_bytes()}
    body = '<p><img src="../chart.png" alt="chart.png"/></p><p><img src="../photo.jpg"/></p>'
    (tmp_path / "pets.epub").write_bytes(epub(body, images=images))
    page.goto(server.url)
    page.get_by_label("Editing as").fill("Science desk")
    server.site.close_gate("detect")
    page.get_by_label("Choose files").set_input_files(tmp_path / "pets.epub")
    job = page.get_by_role("article", name="pets.epub")
    expect(job).to_contain_text("Detect 1")
    job.get_by_role("button", name="Cancel").click()
    job.get_by_role("button", name="Resume").click()
    expect(job).to_contain_text("Time left")
    assert_accessible(page)
    server.site.open_gate("detect")
    expect(job).to_contain_text("2 of 2")

    job.get_by_role("link", name="Figures").click()
    expect(page.locator(".tile")).to_have_count(2)
    page.get_by_label("Kind").select_option("bar")
    expect(page.locator(".tile")).to_have_count(1)
    assert_accessible(page)
    page.locator(".tile").click()
    expect(page.get_by_label("Label, row 1")).to_have_value("Dogs")
    number = re.search(r"figures/(\d+)", page.url)[1]
    assert server.values(number) == pytest.approx({"Dogs": 70, "Cats": 50, "Fish": 30}, abs=1.5)

    page.get_by_role("tab", name="Texts").click()
    texts = server.api.get(f"/figures/{number}/layout").json()["texts"]
    page.locator(f"[data-for=text-{[text['text'] for text in texts].index('80')}]").click()
    page.keyboard.type("140")
    page.keyboard.press("Enter")
    expect(page.locator("#news")).to_have_text("Measured again.")
    assert_accessible(page)
    values = server.values(number)
    assert values == pytest.approx({"Dogs": 120, "Cats": 80, "Fish": 40}, abs=3)
    page.get_by_role("tab", name="Table").click()
    expect(page.get_by_label("Value, row 1")).to_have_value(f"{values['Dogs']:g}")
    about_120 = r"\b1(1[7-9]|2[0-3])\b"  # however the words round it
    assert re.search(about_120, page.get_by_label("Alt text", exact=True).input_value())

    page.keyboard.press("Control+Enter")
    expect(page.locator(".tile")).to_contain_text("Approved")
    assert server.values(number, "trusted_values") == values
    authors = server.sql(f"select author from correction_history where figure_id = {number}")
    assert authors == [("Science desk",)] * 2

    page.get_by_role("link", name="Without alt text").click()
    page.get_by_role("link", name="photo.jpg").click()
    expect(page.get_by_label("Alt text", exact=True)).to_be_focused()
    page.keyboard.type("A blur of colours.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".empty")).to_contain_text("Every image in the books has alt text")

    page.goto(f"{server.url}/#/figures/{number}")
    page.get_by_role("link", name="Redesign").click()
    expect(page.locator(".design img")).to_have_count(4)
    assert_accessible(page)
    page.get_by_label("Palette").select_option("tol-muted")
    assert 'fill="#332288"' in downloaded(page, "SVG of Bar chart").read_text()
    assert Image.open(downloaded(page, "PNG of Bar chart")).format == "PNG"
    rows = json.loads(downloaded(page, "Vega-Lite of Bar chart").read_text())["data"]["values"]
    assert {row["label"]: row["value"] for row in rows} == values
    assert f",Dogs,,,,{values['Dogs']:g}," in downloaded(page, "as CSV").read_text()

    page.get_by_role("link", name="Jobs").click()
    book = entries_of(downloaded(page, "Described EPUB").read_bytes())
    assert b'alt="A blur of colours."' in book[CHAPTER]
    assert re.search(about_120, book[DESCRIPTIONS].decode())


def test_a_dropped_folder_is_read_and_its_chart_mended_with_the_pointer(
    server, page, two_ticks, tmp_path
):
    (folder := tmp_path / "scans").mkdir()
    (folder / "pointer.png").write_bytes(two_ticks + b"\1")  # an image with no corrections yet
    (folder / "notes.txt").write_text("No figure.")
    page.goto(server.url)
    zone, devtools = page.locator("#drop").bounding_box(), page.context.new_cdp_session(page)
    drag = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        at = {"x": zone["x"] + 20, "y": zone["y"] + 20}
        devtools.send("Input.dispatchDragEvent", {"type": step, "data": drag, **at})
    done = re.compile("1 of 1.*Failed0Other files1")
    expect(page.get_by_role("article", name="scans/")).to_contain_text(done)

    number = server.figure("pointer")["id"]
    layout = server.api.get(f"/figures/{number}/layout").json()
    order = [text["text"] for text in layout["texts"]]
    page.goto(f"{server.url}/#/figures/{number}")
    page.get_by_role("tab", name="Texts").click()
    low, high, cats = (
        page.locator(f"[data-for=text-{order.index(word)}]").bounding_box()
        for word in ("20", "80", "Cats")
    )
    page.mouse.click(cats["x"] + 5, cats["y"] + 5)
    page.locator(".chosen .remove").click()
    expect(page.locator("svg .box")).to_have_count(len(order) - 1)
    page.mouse.move(cats["x"], cats["y"])
    page.mouse.down()
    page.mouse.move(cats["x"] + cats["width"], cats["y"] + cats["height"])
    page.mouse.up()
    page.keyboard.type("Mice")
    page.locator("#add-text select").select_option("x_tick")
    press(page, "Add and measure")
    expect(page.locator("svg .box")).to_have_count(len(order))

    page.get_by_role("tab", name="Axis").click()
    for box, value in [(low, "2"), (high, "8")]:
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.keyboard.type(value)
    page.keyboard.press("Enter")
    expect(page.get_by_text("History: 3 changes")).to_be_visible()
    assert server.values(number) == pytest.approx({"Dogs": 7, "Mice": 5, "Fish": 3}, abs=0.2)
    page.get_by_label("Kind").select_option("other")
    press(page, "Change kind")
    expect(page.locator(".heading")).to_contain_text("Not a chart")


def test_rows_marks_and_reasons_light_each_other_and_text_stays_text(server, page):
    number = server.figure("marks")["id"]
    page.goto(f"{server.url}/#/figures/{number}")
    page.locator("[data-for=row-0-1]").click()
    expect(page.get_by_label("Value, row 2")).to_be_focused()
    expect(page.locator("svg .chip.chosen")).to_have_text(f"{HOSTILE}: 31")
    page.keyboard.press("ArrowUp")
    expect(page.locator("svg .box.chosen")).to_have_attribute("data-for", "row-0-0")
    press(page, "Show where")
    expect(page.locator("svg .spot.chosen")).to_have_count(1)
    expect(page.locator(".reasons")).to_contain_text(HOSTILE)

    enter(page.get_by_label("Value, row 1"), "1,200")
    expect(page.get_by_role("alert")).to_contain_text("without separators")
    expect(page.get_by_label("Value, row 1")).to_have_value("48")
    page.get_by_text("Add a row").click()
    page.get_by_label("Label", exact=True).fill("Fish")
    page.get_by_label("Value", exact=True).fill("12")
    press(page, "Add")
    expect(page.get_by_label("Label, row 3")).to_have_value("Fish")
    assert_accessible(page)
    press(page, "Delete row 2")
    expect(page.get_by_label("Label, row 2")).to_have_value("Fish")
    assert server.values(number) == {"Dogs": 48, "Fish": 12}
    page.keyboard.press("Control+z")
    expect(page.get_by_label("Label, row 2")).to_have_value(HOSTILE)

    page.get_by_role("tab", name="Axis").click()
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 320, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert_accessible(page)


def test_a_second_editor_is_told_and_approves_nothing_unseen(server, page):
    figure = server.figure("conflict")
    page.goto(f"{server.url}/#/figures/{figure['id']}")
    page.get_by_label("Alt text", exact=True).fill("Most homes have a dog.")
    server.change(figure, "PATCH", "/panels/0/rows/0", {"value": 50})
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not saved: “Most homes have a dog.”")
    expect(page.get_by_label("Value, row 1")).to_have_value("50")
    now = server.figure("conflict")
    assert (now["approved"], now["alt_text"]["by_hand"]) == (False, False)


def test_the_queue_is_worked_through_by_keyboard(server, page):
    first, second = sorted(server.figure(name)["id"] for name in ("queue-a", "queue-b"))
    page.goto(f"{server.url}/#/figures?queue=review&search=queue-")
    page.get_by_role("link", name="Start reviewing").press("Enter")
    for key, number in [("Control+.", first), ("Control+Enter", second), ("Control+Enter", first)]:
        expect(page.locator(".heading")).to_contain_text(f"Figure {number} ")
        expect(page.get_by_role("heading", level=1)).to_be_focused()
        page.keyboard.press(key)
    expect(page.locator(".empty")).to_be_visible()
    assert [server.values(n, "trusted_values")["Dogs"] for n in (first, second)] == [48, 48]
    page.get_by_role("link", name="API").click()
    page.get_by_text("PUT /api/figures/{figure_id}/axes/{axis}").click()
    expect(page.get_by_text("scale by two points")).to_be_visible()


def test_the_command_writes_a_gallery_that_needs_no_network(page, two_ticks, tmp_path):
    (tmp_path / "pets.png").write_bytes(two_ticks)
    paths = {"image": tmp_path / "pets.png", "output": tmp_path / "pets.html"}
    assert redesign.run(Namespace(**paths, ocr=None, language=None)) == 0
    assert str(tmp_path) not in (tmp_path / "pets.html").read_text()
    page.goto((tmp_path / "pets.html").as_uri())
    expect(page.locator(".design img")).to_have_count(4)
    page.get_by_label("Font").select_option("serif")
    svg = downloaded(page, "SVG of Labelled dot plot").read_text()
    assert ("Georgia" in svg, ">Cats<" in svg) == (True, True)
    assert_accessible(page)
