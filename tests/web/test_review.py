"""The review screen as editors use it: in Chromium, and its pointer and keys in Firefox too."""

import io
import math
import re
import uuid
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from itertools import count

import pytest
from matplotlib.figure import Figure
from playwright.sync_api import expect

import unchart_migrations as migrations
from tests.support import states
from tests.support.books import png
from tests.support.browser import assert_accessible, press
from tests.support.firefox import firefox
from tests.support.site import Site
from tests.support.web import COOKIE, HOSTILE, Server
from unchart_db.engine import Database
from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Chart, Reading, Row
from unchart_workers.storage import FolderStorage, hash_of

YEARS = {"2016": 48, "2017": 40, "2019": 28, "2020": 20}
KNOWN = 8
VIEWPORT = {"width": 1280, "height": 900}
ON_BOTH = pytest.mark.parametrize("office", ["sqlite", "postgresql"], indirect=True)


class Office:
    """Job 1 has figures for any test to take. Job 2 is a queue of three, the last the surest."""

    def __init__(self, site, context):
        url = site.env.get("UNCHART_DATABASE_URL", f"sqlite:///{site.folder}/home/unchart.db")
        database, storage = Database(url), FolderStorage(site.folder / "home" / "images")
        migrations.upgrade(database)
        rows = tuple(
            Row(series="Dogs", label=year, value=value, unit="%", box=Box(2 * n, 2, 2 * n + 1, 8))
            for n, (year, value) in enumerate(YEARS.items())
        )
        flagged = Reading(
            kind="bar",
            status="needs_review",
            reasons=(f"Look at {HOSTILE}.",),
            spots=(Box(0, 0, 8, 8),),
            title="Pets",
            charts=(Chart(kind="bar", orientation="vertical", title="Pets", rows=rows),),
        )
        for job, number in enumerate((KNOWN, 3)):
            images = {hash_of(image := png((n, job, 0))): image for n in range(number)}
            for name, image in images.items():
                storage.put(name, image)
            names = {f"{n:02}.png": name for n, name in enumerate(images)}
            known = {name: replace(flagged, confidence=n / 20) for n, name in enumerate(images)}
            states.read_all(database, states.list_job(database, names, f"/job{job}"), known)
        database.close()
        self.server, self.context, self.faults, self._taken = Server(site), context, [], count(1)
        self.server.api.get("/figures/1/layout")  # waits for a reading process to start

    def tab(self, path):
        page = self.context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", self.faults.append)
        page.on(
            "dialog", lambda d: d.accept() if d.type == "beforeunload" else self.faults.append(d)
        )
        page.goto(f"{self.server.url}/#{path}")
        return page

    def open(self, number=None):
        number = number or next(self._taken)
        page = self.tab(f"/figures/{number}")
        expect(page.locator("#stage")).to_be_visible()
        return page, number

    def figure(self, number):
        return self.server.api.get(f"/figures/{number}").json()

    def values(self, page, number, view="chart_values"):
        expect(page.locator(".review")).to_have_attribute("aria-busy", "false")
        return self.server.values(number, view)


@pytest.fixture(scope="module")
def offices(request, tmp_path_factory, context):
    """One for each database, started when it is first needed."""

    @cache
    def office_on(database):
        settings = {}
        if database == "postgresql":
            url = request.getfixturevalue("servers").create_database(uuid.uuid4().hex)
            settings = {"UNCHART_DATABASE_URL": url}
        own = stack.enter_context(context.browser.new_context(viewport=VIEWPORT))
        own.add_cookies([COOKIE])
        return Office(stack.enter_context(Site(tmp_path_factory.mktemp("review"), **settings)), own)

    with ExitStack() as stack:
        yield office_on


@pytest.fixture
def office(request, offices):
    running = offices(getattr(request, "param", "sqlite"))
    running.faults.clear()
    yield running
    for page in running.context.pages:
        page.close()
    assert running.faults == []


def cell(page, row, column):
    """Row 1 is the first of the data, and -1 has the series' names."""
    return page.locator(f"#cell-{row + 1}-{column}")


def keys(page, *entries):
    """Each is typed, unless it names a key."""
    for entry in entries:
        named = re.fullmatch(r"(\w+\+)+.+|Enter|Tab|Escape|Delete|Arrow\w+", entry)
        page.keyboard.press(entry) if named else page.keyboard.type(entry)


def told(page, words):
    expect(page.locator("#news")).to_contain_text(words)


def test_the_table_works_as_a_spreadsheet(office):
    page, number = office.open()
    cell(page, 3, 0).click()
    keys(page, "Alt+Enter", "2018", "Tab", "35", "Enter")
    assert list(office.values(page, number)) == ["2016", "2017", "2018", "2019", "2020"]
    keys(page, "Alt+ArrowUp", "ArrowRight", "Delete")
    expect(cell(page, 3, 1)).to_have_text("no data")
    assert list(office.values(page, number)) == ["2016", "2017", "2018", "2020"]
    cell(page, -1, 1).click()
    keys(page, HOSTILE, "Enter", "kg", "Enter", "Alt+ArrowDown")
    assert list(office.values(page, number))[:2] == ["2017", "2016"]
    names = f"select distinct series, unit from chart_values where figure_id = {number}"
    assert office.server.sql(names) == [(HOSTILE, "kg")]
    keys(page, "Tab")
    expect(page.get_by_label("Title", exact=True)).to_be_focused()

    page.get_by_label("Editing as").evaluate(
        """(input, text) => document.addEventListener("copy", (event) => {
            event.clipboardData.setData("text/plain", text);
            event.preventDefault();
        }, { once: true })""",
        '\tCats\t"Old ""Fish"""\r\n2017\t1,200\t3.5%\r\n2016\t7\t\r\n',
    )
    keys(page, "Control+a", "Control+c")
    cell(page, 1, 0).click()
    keys(page, "Control+v")
    office.values(page, number)
    first = "select series, value from chart_values where figure_id = {} and label = '2017'"
    assert sorted(office.server.sql(first.format(number))) == [("Cats", 1200), ('Old "Fish"', 3.5)]
    expect(page.locator("#table")).to_contain_text("4 rows, 5 values")
    assert_accessible(page)
    press(page, "Delete series")
    assert office.values(page, number) == {"2017": 3.5}
    page.set_viewport_size({"width": 320, "height": 600})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 320")


@ON_BOTH
def test_two_editors_keep_to_their_own_rows_and_undo_only_their_own_work(office):
    ann, number = office.open()
    bob, _ = office.open(number)
    ann.bring_to_front()
    cell(ann, 1, 0).click()
    ann.get_by_role("button", name="Delete rows").dblclick()
    assert office.values(ann, number) == {"2017": 40, "2019": 28, "2020": 20}
    bob.bring_to_front()
    cell(bob, 2, 1).click()
    keys(bob, "41", "Enter", "3")
    expect(cell(bob, 1, 0)).to_have_text("2017")  # the rows have shifted under the typing
    keys(bob, "6", "Enter")
    assert office.values(bob, number) == {"2017": 41, "2019": 36, "2020": 20}

    ann.bring_to_front()
    cell(ann, 2, 1).click()
    keys(ann, "29", "Enter")
    expect(ann.get_by_role("alert")).to_contain_text("Not saved: “29”")
    keys(ann, "Control+z")
    told(ann, "Undid: deleted Dogs, 2016.")
    assert office.values(ann, number) == {"2016": 48, "2017": 41, "2019": 36, "2020": 20}
    keys(ann, "Control+z")
    told(ann, "nothing to undo")
    bob.bring_to_front()
    keys(bob, "Control+z")
    told(bob, "Undid: changed Dogs, 2019 from 28 to 36.")
    assert office.values(bob, number) == {"2016": 48, "2017": 41, "2019": 28, "2020": 20}
    keys(bob, "Control+Shift+z")
    told(bob, "Redid")
    assert office.values(bob, number)["2019"] == 36


@ON_BOTH
def test_a_second_editor_overwrites_and_approves_nothing_unseen(office):
    page, number = office.open()
    words = page.get_by_label("Alt text", exact=True)
    words.fill("Mine.")
    office.server.change(office.figure(number), "PATCH", body={"alt_text": "Theirs."})
    keys(page, "Control+Enter")
    expect(page.locator(".clash")).to_contain_text("Mine.")
    expect(words).to_have_value("Theirs.")
    press(page, "Use mine")
    told(page, "Wrote the alt text")
    press(page, "Dismiss")
    words.fill("Mine, again.")
    office.server.change(office.figure(number), "PATCH", "/panels/0/rows/0", {"value": 50})
    page.get_by_role("button", name="Approve and next").click()
    expect(cell(page, 1, 1)).to_have_text("50")
    expect(page.get_by_role("alert")).to_contain_text("Someone else changed")
    now = office.figure(number)
    assert (now["approved"], now["alt_text"]["text"]) == (False, "Mine, again.")


def test_nothing_is_approved_past_a_bad_entry_and_undo_leads_back(office):
    page, number = office.open()
    cell(page, 1, 1).click()
    keys(page, "1,200")
    page.get_by_role("button", name="Approve and next").click()
    expect(page.get_by_role("alert")).to_contain_text("could be 1200 or 1.2")
    assert not office.figure(number)["approved"]
    page.locator("#cell").fill("1200")
    keys(page, "Control+Enter")
    expect(page.locator(".heading")).to_contain_text(f"Figure {number + 1} ")
    assert office.values(page, number, "trusted_values")["2016"] == 1200
    keys(page, "Control+z")
    expect(page.locator(".heading")).to_contain_text(f"Figure {number} ")
    assert office.values(page, number, "trusted_values") == {}


def test_typing_outlives_a_reload_and_a_lost_connection(office):
    page, number = office.open()
    expect(page.get_by_label("Alt text", exact=True)).to_have_value(re.compile("48"))
    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError('offline')) }")
    cell(page, 1, 1).click()
    keys(page, "47", "Enter")
    expect(page.locator(".heading")).to_contain_text("Not saved yet")
    page.get_by_label("Alt text", exact=True).fill("Half a sent")
    page.reload()
    expect(page.get_by_label("Alt text", exact=True)).to_have_value("Half a sent")
    assert office.values(page, number)["2016"] == 47


def test_words_only_publishes_no_rows_and_the_table_can_come_back(office):
    page, number = office.open()
    cell(page, 1, 1).click()
    keys(page, "47", "Enter")
    page.get_by_label("Words only").click()
    told(page, "Set the table aside")
    shown = page.get_by_label("Alt text", exact=True).input_value()
    keys(page, "Control+Enter")
    told(page, "Approved")
    assert (office.values(page, number), "47" in shown) == ({}, False)
    published = f"select alt_text, approved from figures where figure_id = {number}"
    assert office.server.sql(published) == [(shown, True)]
    office.server.change(office.figure(number), "PUT", "/words-only", {"words_only": False})
    assert (office.server.values(number)["2016"], office.figure(number)["approved"]) == (47, False)


def test_the_queue_has_the_surest_first_in_the_grid_and_by_keyboard(office):
    by_name = "select figure_id from figures where job_id = 2 order by source"
    [(last,), (second,), (first,)] = office.server.sql(by_name)
    page = office.tab("/figures?queue=review&job=2")
    page.get_by_role("link", name="Approve at a glance").click()
    card = page.locator(".glances > li").first
    expect(card).to_contain_text("10% confidence")
    expect(card.locator(".redrawn rect")).to_have_count(4)
    assert_accessible(page)
    card.get_by_role("button", name="Approve").dblclick()
    expect(card).to_contain_text("Approved")
    assert office.server.values(first, "trusted_values") == YEARS
    page.get_by_role("link", name="Back to the queue").click()
    page.get_by_role("link", name="Start reviewing").press("Enter")
    for key, number in [("Control+.", second), ("Control+Enter", last), ("Control+Enter", second)]:
        expect(page.locator(".heading")).to_contain_text(f"Figure {number} ")
        expect(page.get_by_role("heading", level=1)).to_be_focused()
        keys(page, key)
    expect(page.locator(".empty")).to_be_visible()


@pytest.mark.parametrize("ring", [1, 0.45])
def test_a_pie_has_each_tag_on_its_own_slice_and_no_axis_titles(office, ring):
    figure, out = Figure(figsize=(5, 5)), io.BytesIO()
    shares = {"Dogs": 78, "Cats": 11, "Fish": 7, "Birds": 4}
    labels = [f"{name} {share}%" for name, share in shares.items()]
    axes = figure.subplots()
    wedges = axes.pie(shares.values(), labels=labels, startangle=90, wedgeprops={"width": ring})[0]
    figure.savefig(out)
    office.server.upload("Pie", {f"my/ring{ring}.png": out.getvalue()})
    page, _ = office.open(office.server.figure(f"ring{ring}")["id"])
    for share, wedge in zip(shares.values(), wedges, strict=True):
        tag = page.locator("#stage .tag text").get_by_text(str(share), exact=True)
        x, y = (float(tag.get_attribute(name)) for name in "xy")
        x, y = axes.transData.inverted().transform((x, figure.bbox.height - y))
        assert (math.degrees(math.atan2(y, x)) - wedge.theta1) % 360 < 3.6 * share
        assert math.hypot(x, y) > 0.55
    expect(page.get_by_label("Title", exact=True)).to_be_visible()
    expect(page.get_by_label(re.compile("(Horizontal|Vertical) axis"))).to_have_count(0)


def test_a_chart_is_mended_on_its_picture(office, two_ticks):
    office.server.upload("Picture", {"my/picture.png": two_ticks})
    page, number = office.open(office.server.figure("picture")["id"])
    dogs, _, fish = (row["box"] for row in office.figure(number)["charts"][0]["rows"])

    def at(box, value):
        """On the screen, above a bar."""
        point = [(box[0] + box[2]) / 2, dogs[3] + (dogs[1] - dogs[3]) * value / 70]
        script = """([x, y]) => new DOMPoint(x, y)
            .matrixTransform(document.getElementById("stage").getScreenCTM()).toJSON()"""
        return tuple(map(page.evaluate(script, point).get, "xy"))

    def near(**values):
        return pytest.approx(values, rel=0.04)

    covered = """() => [...document.querySelectorAll("#stage .tag rect")].map((r) => r.getBBox())
        .map(({ x, y, width, height }) => [x, y, x + width, y + height])"""
    texts = [
        Box(*t["box"]) for t in office.server.api.get(f"/figures/{number}/layout").json()["texts"]
    ]
    assert [any(map(Box(*tag).shared_area, texts)) for tag in page.evaluate(covered)] == [False] * 3
    press(page, "Tags")
    expect(page.locator("#stage .tag")).to_have_count(0)
    press(page, "Zoom in")
    page.mouse.move(*at(dogs, 70))
    expect(page.locator("#stage")).not_to_have_attribute("viewBox", re.compile("^0 0"))
    press(page, "Fit the image")
    page.mouse.move(*at(dogs, 70))
    page.mouse.down()
    page.mouse.move(*at(dogs, 60), steps=2)
    page.mouse.up()
    told(page, "Changed Dogs")
    cell(page, 2, 0).click()
    cell(page, 3, 0).click(modifiers=["Shift"])
    press(page, "Delete rows")
    press(page, "Add")
    page.mouse.click(*at(fish, 40))
    told(page, "Added Fish")
    assert office.values(page, number) == near(Dogs=60, Fish=40)

    press(page, "Scale")
    for place, value in [(20, "2"), (80, "8")]:
        page.mouse.click(*at(dogs, place))
        keys(page, value)
    keys(page, "Control+Enter")  # sends the form, and approves nothing
    expect(page.locator("#scale-state")).to_contain_text("Set by hand")
    assert office.values(page, number) == near(Dogs=6, Fish=4)
    assert office.values(page, number, "trusted_values") == {}
    assert_accessible(page)
    press(page, "Remove it")
    expect(page.locator("#scale-state")).to_contain_text("Read from its labels")
    press(page, "Find series")
    page.mouse.click(*at(dogs, 30))
    told(page, "dded Cats")
    assert office.values(page, number) == near(Dogs=70, Cats=50, Fish=30)

    cell(page, 2, 1).click()
    keys(page, "51", "Enter")
    for kind in ("map", "bar"):
        page.get_by_label("Kind", exact=True).select_option(kind)
        press(page, "Read as this kind")
        told(page, f"kind to {kind}")
    assert office.values(page, number)["Cats"] == 51


def test_a_chart_is_typed_pasted_dragged_and_approved_in_firefox(office, two_ticks, tmp_path):
    server = office.server
    server.upload("Firefox", {"my/firefox.png": two_ticks + b"\2"})
    number = server.figure("firefox")["id"]
    with firefox(server.site, tmp_path, COOKIE) as tab:
        tab.goto(f"{server.url}/#/figures/{number}")
        (x, top), (_, foot) = (tab.middle(f".mark rect:nth-of-type({n})") for n in (3, 2))
        tab.drag((x, top), (x, top + 20), (x, top + (foot - top) / 7))
        tab.wait_for_text("#news", "Changed Dogs")
        tab.keys("ArrowDown", "5", "1", "Enter", "Control+c", "Control+z")
        tab.wait_for_text("#news", "Undid: changed Cats")
        tab.drag(tab.middle("#cell-5-0"))
        tab.keys(*"Ants", "Tab", "Control+v")
        tab.wait_for_text("#news", "Added Ants")
        tab.keys("Control+Enter")
        tab.wait_for_text("#news", "Approved")
    expected = {"Dogs": 60, "Cats": 50, "Fish": 30, "Ants": 30}
    assert server.values(number, "trusted_values") == pytest.approx(expected, abs=1.5)
