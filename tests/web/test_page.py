"""The page in Chromium, as an editor uses it. axe-core judges each view."""

import json
import re
from argparse import Namespace

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.books import CHAPTER, DESCRIPTIONS, entries_of, epub
from tests.support.browser import assert_accessible, downloaded, press
from tests.support.corpus import draw_photo
from tests.support.web import HOSTILE
from unchart.commands import redesign

OWN_ALT = "What the pets of our town come to"


def outline(page, server, number, words):
    texts = server.api.get(f"/figures/{number}/layout").json()["texts"]
    [box] = (text["box"] for text in texts if text["text"] == words)
    return page.locator(f"[data-text=text-{'-'.join(f'{side:g}' for side in box)}]")


def test_a_book_is_uploaded_corrected_approved_redesigned_and_downloaded(
    server, page, two_ticks, tmp_path
):
    draw_photo(tmp_path / "photo.jpg", 200)
    images = {"chart.png": two_ticks, "photo.jpg": (tmp_path / "photo.jpg").read_bytes()}
    body = f'<p><img src="../chart.png" alt="{OWN_ALT}"/></p><p><img src="../photo.jpg"/></p>'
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
    expect(page.locator("#cell-2-0")).to_have_text("Dogs")
    number = re.search(r"figures/(\d+)", page.url)[1]
    assert server.values(number) == pytest.approx({"Dogs": 70, "Cats": 50, "Fish": 30}, abs=1.5)

    press(page, "Texts")
    outline(page, server, number, "80").click()
    page.keyboard.type("140")
    page.keyboard.press("Enter")
    expect(page.locator("#news")).to_have_text("Corrected a text to “140”.")
    assert_accessible(page)
    values = server.values(number)
    assert values == pytest.approx({"Dogs": 120, "Cats": 80, "Fish": 40}, abs=3)
    expect(page.locator("#cell-2-1")).to_have_text(f"{values['Dogs']:g}")
    about_120 = r"\b1(1[7-9]|2[0-3])\b"  # however the words round it
    assert re.search(about_120, page.get_by_label("Alt text", exact=True).input_value())

    assert server.values(number, "trusted_values") == {}
    expect(page.get_by_label(OWN_ALT)).to_be_checked()
    page.get_by_label("the alt text above").click()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".tile")).to_contain_text("Approved")
    assert server.values(number, "trusted_values") == values
    authors = server.sql(f"select author from correction_history where figure_id = {number}")
    assert authors == [("Science desk",)] * 3

    page.get_by_role("link", name="Without alt text").click()
    page.get_by_role("link", name="photo.jpg").click()
    expect(page.get_by_label("Alt text", exact=True)).to_be_focused()
    page.keyboard.type("A blur of colours.")
    page.keyboard.press("Control+Enter")
    # Which it says depends on whether another test left an unopened book on this server.
    expect(page.locator(".empty")).to_contain_text(re.compile("Every image in|None of the images"))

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
    book = entries_of(downloaded(page, "Described EPUB", job).read_bytes())
    assert b'alt="A blur of colours."' in book[CHAPTER]
    assert OWN_ALT.encode() not in book[CHAPTER]
    assert re.search(about_120, book[DESCRIPTIONS].decode())


def test_a_dropped_folder_is_read_and_its_texts_mended_with_the_pointer(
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
    page.goto(f"{server.url}/#/figures/{number}")
    press(page, "Texts")
    old = outline(page, server, number, "Cats")
    cats = old.bounding_box()
    old.click()
    page.locator(".chosen .remove").click()
    expect(old).to_have_count(0)
    cats = cats | {"y": outline(page, server, number, "Dogs").bounding_box()["y"]}
    page.mouse.move(cats["x"], cats["y"])
    page.mouse.down()
    page.mouse.move(cats["x"] + cats["width"], cats["y"] + cats["height"], steps=2)
    page.mouse.up()
    page.keyboard.type("Mice")
    page.keyboard.press("Enter")
    expect(page.get_by_text("History: 2 changes")).to_be_visible()
    assert list(server.values(number)) == ["Dogs", "Mice", "Fish"]
    page.get_by_label("Kind", exact=True).select_option("other")
    press(page, "Read as this kind")
    expect(page.locator(".heading")).to_contain_text("Not a chart")


def test_rows_marks_and_reasons_light_each_other_and_text_stays_text(server, page):
    figure = server.figure("marks")
    dogs, other = (row["id"] for row in figure["charts"][0]["rows"])
    page.goto(f"{server.url}/#/figures/{figure['id']}")
    page.locator(f"[data-row='{other}'] .body").click()
    expect(page.get_by_label(f"Value, {HOSTILE}, row 2")).to_be_focused()
    page.keyboard.press("ArrowUp")
    expect(page.locator(".mark.chosen")).to_have_attribute("data-row", dogs)
    press(page, "Show where")
    expect(page.locator(".spot.chosen")).to_have_count(1)
    expect(page.locator(".reasons")).to_contain_text(HOSTILE)

    page.get_by_text("Type a position").click()
    page.get_by_label("Pixels down").fill("3")
    press(page, "Move the chosen mark")
    expect(page.get_by_role("alert")).to_contain_text("no scale to measure by")
    page.emulate_media(color_scheme="dark")
    assert_accessible(page)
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
