"""Jobs and lists of figures on the page, in Chromium."""

import re
import sqlite3
from contextlib import closing

import openpyxl
from playwright.sync_api import expect

from tests.support.books import epub, pdf, png
from tests.support.browser import assert_accessible, downloaded, press
from tests.support.tagged import tagged_pdf, text


def choose(page, files, label="Choose files"):
    given = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    page.get_by_label(label).set_input_files(given)


def hold_upload(page, name):
    """The list gets the request that sends this file, once it is made."""
    held = []
    page.route(f"**/files?name={name}*", lambda route: held.append(route), times=1)
    return held


def card(page, name):
    return page.get_by_role("article", name=name)


def test_a_job_cancelled_in_mid_upload_gets_all_its_files_when_resumed(server, page):
    page.goto(server.url)
    held = hold_upload(page, "mid-2")
    choose(page, {f"mid-{number}.png": png() for number in (1, 2, 3)})
    job = card(page, "mid-1.png and 2 more")
    expect(job).to_contain_text(re.compile("Uploading.*1 of 3Files to come2.*is not done"))
    with page.expect_download() as download:
        job.get_by_role("button", name="Tables, CSV").click()
    assert download.value.suggested_filename.endswith("-tables-unfinished.csv")
    expect(job).to_contain_text("read so far: 1 of 3 figures")

    job.get_by_role("button", name="Cancel").click()
    expect(job).to_contain_text("Cancelled")
    held[0].continue_()
    expect(page.locator("#problem")).to_contain_text("2 of 3 files not uploaded")
    job.get_by_role("button", name="Resume").click()
    expect(job).to_contain_text(re.compile("Done.*3 of 3.*Failed0"))
    expect(page.locator("#problem")).to_be_empty()


def test_files_that_never_came_are_named_and_can_be_sent_later(server, page):
    names = [f"scans/lost {number}.png" for number in range(7)]
    number = server.api.post("/jobs", json={"title": "Lost", "files": names}).json()["job_id"]
    assert server.api.get(f"/jobs/{number}").json()["state"] == "running"
    with closing(sqlite3.connect(server.site.folder / "home/unchart.db", 30)) as store, store:
        store.execute("update tasks set due_at = 0 where job_id = ?", [number])  # time passes
    page.goto(server.url)
    job = card(page, "Lost")
    expect(job).to_contain_text(re.compile("Done, 7 failed.*never arrived.*scans/lost 4.png"))
    job.get_by_role("button", name="Retry failures").click()
    expect(page.locator("#news")).to_contain_text("Nothing was queued")
    choose(job, {"other.png": png()}, "Upload failed files again")
    expect(page.locator("#problem")).to_contain_text("None of these")
    assert_accessible(page)
    choose(job, {"lost 6.png": png()}, "Upload failed files again")
    expect(job).to_contain_text(re.compile("Done, 6 failed.*7 of 7"))

    job.get_by_role("link", name="1 more").click()
    expect(page.locator(".tile .path")).to_have_text(names[:6])
    page.go_back()
    job.get_by_role("link", name="scans/lost 1.png").click()
    expect(page.get_by_role("main")).to_contain_text("never arrived")
    page.go_back()
    job.get_by_role("button", name="Delete…").click()
    job.get_by_role("button", name=f"Delete job {number}").click()
    expect(job).to_have_count(0)
    assert server.api.get(f"/jobs/{number}").status_code == 404


def test_deleting_a_job_of_the_first_release_says_that_its_copies_stay(server, page):
    number = server.api.post("/jobs", json={"title": "Older"}).json()["job_id"]
    with closing(sqlite3.connect(server.site.folder / "home" / "unchart.db", timeout=60)) as db:
        with db:
            db.execute("update storage set last_old_job = ?", [number])
        page.goto(server.url)
        card(page, "Older").get_by_role("button", name="Delete…").click()
        press(page, f"Delete job {number}")
        expect(page.locator("#problem")).to_contain_text("--old-copies")
        with db:
            db.execute("update storage set last_old_job = 0")


def test_names_that_differ_only_in_spaces_or_folders_stay_apart(server):
    names = ["a b.png", "a  b.png", " a b.png", "a\tb.png", "1/a b.png"]
    job = server.upload("Spaces", dict.fromkeys(names, png()))
    sources = server.sql(f"select source from figures where job_id = {job} order by figure_id")
    assert [source for (source,) in sources] == [name.replace("\t", "\\t") for name in names]


def test_the_page_says_what_a_book_got_and_which_could_not_be_opened(server, page):
    book = epub('<p><img src="../chart.png" alt="Red"/></p>', images={"chart.png": png()})
    number = server.upload("Shelf", {"good.epub": book, "torn.epub": book[:200]})
    page.goto(server.url)
    card(page, "Shelf").get_by_role("button", name="Described EPUB").click()
    expect(card(page, "Shelf")).to_contain_text("0 written, 1 kept")
    with page.expect_download() as saved:
        card(page, "Shelf").get_by_role("button", name="EPUB as a web page").click()
    assert saved.value.suggested_filename == "good-described.html"
    page.goto(f"{server.url}/#/figures?queue=undescribed&job={number}")
    expect(page.get_by_role("main")).to_contain_text("1 book could not be opened")
    expect(page.get_by_role("main")).not_to_contain_text("Every image")
    page.get_by_role("link", name="See the failures").click()
    expect(page.locator(".tile")).to_contain_text("torn.epub")


def test_a_figure_leads_back_to_its_place_in_the_list(server, page):
    job = server.upload("Many", {f"{number}.png": b"" for number in range(90)})
    page.goto(f"{server.url}/#/figures?job={job}")
    page.get_by_role("link", name="Next page").click()
    expect(page.locator(".tile")).to_have_count(42)
    tile = page.get_by_role("link", name="85.png")
    tile.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("85.png")
    page.evaluate(f"location.hash = '/figures?job={job}'")
    expect(tile).to_be_focused()
    expect(tile).to_be_in_viewport()
    expect(page.locator(".tile")).to_have_count(42)
    page.get_by_label("Approved").select_option("true")
    expect(page.locator(".tile")).to_have_count(0)
    assert server.api.delete(f"/jobs/{job}").status_code == 204


def test_a_dropped_workbook_is_imported_and_starts_no_job(server, page, two_ticks, tmp_path):
    job = server.upload("Sheet", {"new/sheet.png": two_ticks + b"sheet"})
    (path := tmp_path / "review.xlsx").write_bytes(
        server.api.get(f"/jobs/{job}/review.xlsx").content
    )
    sheet = (workbook := openpyxl.load_workbook(path))["Figures"]
    column = next(cell.column for cell in sheet[1] if cell.value.lower() == "alt text")
    sheet.cell(2, column, "Dogs lead.")
    workbook.save(path)
    page.goto(server.url)
    choose(page, {"junk.xlsx": b"junk"})
    expect(page.locator("#problem")).to_contain_text("junk.xlsx")
    page.get_by_label("Choose files").set_input_files(path)
    expect(page.get_by_role("main")).to_contain_text("Took 1 change to 1 figure")
    expect(page.locator("#problem")).to_be_empty()
    assert server.figure("sheet")["alt_text"]["text"] == "Dogs lead."
    assert server.sql("select max(job_id) from job_progress") == [(job,)]
    assert server.api.post(f"/jobs/{job}/files?name=a.xlsx", content=b"PK").status_code == 422
    press(page, "Dismiss")
    expect(page.get_by_role("heading", name="Imported review.xlsx")).to_have_count(0)


def test_a_pdf_is_described_in_a_copy_if_it_has_tags_and_else_on_a_page(server, page):
    files = {"tagged.pdf": tagged_pdf(("P", text())), "plain.pdf": pdf(text())}
    number = server.upload("Reports", files)
    assert server.api.get(f"/jobs/{number}/books").json() == []
    page.goto(server.url)
    press(page, "Described plain.pdf")
    expect(page.locator("#problem")).to_contain_text("Use the download “as a web page”")
    assert b"<html" in downloaded(page, "plain.pdf as a web page").read_bytes()
    expect(page.locator("#problem")).to_be_empty()
    assert downloaded(page, "Described tagged.pdf").read_bytes().startswith(b"%PDF")
