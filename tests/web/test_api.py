"""The HTTP API of a real server."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest
from PIL import Image

from tests.support.web import HOSTILE
from unchart_pipeline.redesign.gallery import UNCHECKED


def test_rows_are_changed_added_and_deleted_with_a_history_and_an_undo(server):
    figure = server.figure("rows")
    number = figure["id"]
    figure = server.change(figure, "PATCH", "/panels/0/rows/0", {"value": 50, "label": "Hounds"})
    figure = server.change(figure, "POST", "/panels/0/rows", {"label": "Fish", "value": 12})
    figure = server.change(figure, "DELETE", "/panels/0/rows/1")
    assert server.values(number) == {"Hounds": 50, "Fish": 12}
    rows = figure["charts"][0]["rows"]
    assert [(row["basis"], row["unit"]) for row in rows] == [("corrected", "%")] * 2
    figure = server.change(figure, "POST", "/undo")
    assert server.values(number) == {"Hounds": 50, HOSTILE: 31, "Fish": 12}
    assert [entry["author"] for entry in figure["history"]] == ["Desk"] * 4

    server.change(figure, "DELETE", "/panels/0/rows/3", status=404)
    for bad in ({"value": None}, {"value": "1,200"}, {"box": [0, 0, 1, 1]}, {"date": "soon"}):
        refusal = server.change(figure, "PATCH", "/panels/0/rows/0", bad, status=422)
        assert refusal["detail"].startswith(next(iter(bad)))
    for raw in (b'{"value": NaN}', b'{"label": "\\ud800"}', b"[" * 100_000):
        sent = server.api.patch(
            f"/figures/{number}/panels/0/rows/0",
            params={"version": figure["version"]},
            headers={"Content-Type": "application/json"},
            content=raw,
        )
        assert sent.status_code in (400, 422)
    figure = server.change(figure, "PUT", "/kind", {"kind": "other"})
    assert (figure["status"], server.values(number)) == ("not_a_chart", {})


def test_a_table_is_changed_by_ids_that_outlast_each_edit(server):
    figure = server.figure("conflict")
    [panel] = figure["charts"]
    dogs, other = (row["id"] for row in panel["rows"])
    rows = {dogs: None, other: {"series": "Town"}, "fish": {"label": "Fish", "value": 12}}
    panels = {panel["id"]: {"rows": rows, "order": ["fish", other]}, "more": {"kind": "line"}}
    figure = server.change(figure, "PATCH", "/table", {"panels": panels, "title": "Both"})
    figure = server.change(figure, "POST", "/panels/0/rows", {"label": "Ants", "value": 1})
    assert [row["id"] for row in figure["charts"][0]["rows"]][:2] == ["fish", other]
    assert (figure["title"], [chart["kind"] for chart in figure["charts"]]) == (
        "Both",
        ["bar", "line"],
    )
    gone = {"panels": {panel["id"]: {"rows": {dogs: {"label": "Hounds"}}}}}
    server.change(figure, "PATCH", "/table", gone, status=404)
    for bad in ({"kind": "map"}, {"rows": {"fish": {"value": 1}}}):
        server.change(figure, "PATCH", "/table", {"panels": {"more": bad}}, status=422)


def test_alt_text_follows_the_table_until_it_is_written_by_hand(server):
    figure = server.figure("words")
    assert "48" in figure["alt_text"]["once_approved"]
    assert "48" not in figure["alt_text"]["text"]
    figure = server.change(figure, "PATCH", "/panels/0/rows/0", {"value": 57})
    figure = server.change(figure, "PATCH", body={"approved": True})
    assert "57" in figure["alt_text"]["text"]
    figure = server.change(figure, "PATCH", body={"alt_text": "Dogs\0 lead."})
    figure = server.change(figure, "PATCH", "/panels/0/rows/0", {"value": 64})
    assert (figure["alt_text"]["text"], figure["approved"]) == ("Dogs lead.", False)
    figure = server.change(figure, "PATCH", body={"alt_text": None, "approved": True})
    assert "64" in figure["alt_text"]["text"]
    server.change(figure, "PATCH", body={"decorative": True})
    shown = server.sql(f"select alt_text, decorative from figures where figure_id = {figure['id']}")
    assert shown == [(None, True)]


def test_of_editors_who_saw_the_same_version_only_one_succeeds(server):
    figure = server.figure("race")

    def attempt(value):
        url, version = f"/figures/{figure['id']}/panels/0/rows/0", {"version": figure["version"]}
        return server.api.patch(url, params=version, json={"value": value}).status_code

    with ThreadPoolExecutor(4) as threads:
        statuses = list(threads.map(attempt, range(4)))
    assert sorted(statuses) == [200, 409, 409, 409]
    assert server.values(figure["id"])["Dogs"] == statuses.index(200)


def test_fixes_measure_the_chart_again_and_keep_what_was_changed_by_hand(server, two_ticks):
    job = server.upload("Fixes", {"/etc/fixes.png": two_ticks + b"\0"})
    figure = server.figure("fixes")
    number = figure["id"]
    texts = server.api.get(f"/figures/{number}/layout").json()["texts"]
    low, high, cats = ([t["text"] for t in texts].index(word) for word in ("20", "80", "Cats"))
    figure = server.change(figure, "PATCH", "/panels/0/rows/2", {"label": "Carp", "value": 7})

    def point(index, value):
        left, top, right, bottom = texts[index]["box"]
        return {"x": (left + right) / 2, "y": (top + bottom) / 2, "value": value}

    flat = {"points": [point(low, 2), point(high, 2)]}
    assert "different values" in server.change(figure, "PUT", "/axes/vertical", flat, 422)["detail"]
    scale = {"points": [point(low, 200), point(high, 800)]}
    figure = server.change(figure, "PUT", "/axes/vertical", scale)
    assert server.values(number) == pytest.approx({"Dogs": 700, "Cats": 500, "Carp": 7}, rel=0.03)

    figure = server.change(figure, "PATCH", f"/texts/{cats}", {"role": "other"})
    assert "Cats" not in server.values(number)
    figure = server.change(figure, "DELETE", f"/texts/{cats}")
    mice = {"text": "Mice", "role": "x_tick", "box": texts[cats]["box"]}
    figure = server.change(figure, "POST", "/texts", mice)
    mended = server.values(number)
    assert mended == pytest.approx({"Dogs": 700, "Mice": 500, "Carp": 7}, rel=0.03)

    figure = server.change(figure, "PUT", "/kind", {"kind": "map"})
    assert (figure["kind"], figure["charts"]) == ("map", [])
    server.change(figure, "POST", "/undo")
    again = {"params": {"name": "again/fixes.png"}, "content": two_ticks + b"\0"}
    assert server.api.post(f"/jobs/{job}/files", **again).status_code == 204
    server.site.wait_until_done()
    [(twin,)] = server.sql("select figure_id from figures where source = 'again/fixes.png'")
    assert server.values(twin) == mended


def test_failures_are_counted_by_cause_and_can_be_retried(server):
    job = server.upload("Bad", {"a.png": b"", "b.png": b"", "c.txt": b"file:///etc/passwd"})
    causes = server.api.get(f"/jobs/{job}").json()["failures"]
    assert [(cause["count"], cause["error"][:17]) for cause in causes] == [
        (2, "The file is empty"),
        (1, "The file is not a"),
    ]
    server.site.close_gate("classify")
    assert server.api.post(f"/jobs/{job}/retry").json()["failed"] == 0
    server.site.open_gate("classify")
    server.site.wait_until_done()
    assert server.api.post("/jobs", json={"title": "Bad"}).json()["name"] == "upload:Bad (2)"


def test_uploads_are_limited_and_go_only_to_their_own_jobs(server):
    job = server.api.post("/jobs", json={"title": "Large"}).json()["job_id"]
    for body in (bytes(3_000_001), iter([bytes(1_000_000)] * 4)):  # with and without a length
        sent = server.api.post(f"/jobs/{job}/files", params={"name": "x.png"}, content=body)
        assert (sent.status_code, "3 MB" in sent.text) == (413, True)
    assert server.api.get(f"/jobs/{job}").json()["total"] == 0
    server.upload("Larger than any JSON may be", {"x.png": bytes(2_000_000)})
    assert server.api.post("/jobs", json={"title": "x" * 2_000_000}).status_code == 413
    assert server.api.post("/jobs/1/files?name=x.png", content=b"x").status_code == 422
    assert server.api.post("/jobs", json={"title": "x", "source": "/etc"}).status_code == 422
    assert server.api.get(f"/images/{'0' * 64}").status_code == 404
    assert server.api.get(f"{server.url}/static/%2e%2e/app.py").status_code == 404


def test_a_jobs_tables_and_workbook_are_downloaded(server):
    lines = server.api.get("/jobs/1/tables.jsonl").text.splitlines()
    assert "/figures/export.png" in {json.loads(line)["source"] for line in lines}
    for_excel = server.api.get("/jobs/1/tables.csv").content
    assert for_excel.startswith(b"\xef\xbb\xbfsource,")
    rows = csv.DictReader(io.StringIO(for_excel.decode("utf-8-sig")))
    assert [row["value"] for row in rows if "export" in row["source"]] == ["48", "31"]
    workbook = openpyxl.load_workbook(io.BytesIO(server.api.get("/jobs/1/review.xlsx").content))
    assert workbook["Figures"].max_row == len(lines) + 1
    assert server.api.get("/jobs/1/books/1/described.epub").status_code == 404


def test_designs_are_exported_marked_and_escaped(server):
    base = f"/figures/{server.figure('export')['id']}"
    gallery = server.api.get(f"{base}/redesigns").json()
    assert (gallery["needs_review"], gallery["sections"][0]["designs"][0]["name"]) == (True, "bars")
    svg = server.api.get(f"{base}/redesigns/0/bars.svg?palette=greys")
    assert (UNCHECKED in svg.text, "#404040" in svg.text, "<img" in svg.text) == (True, True, False)
    assert svg.headers["content-disposition"] == "attachment; filename*=UTF-8''export-bars.svg"
    picture = Image.open(io.BytesIO(server.api.get(f"{base}/redesigns/0/bars.png").content))
    assert picture.width > 800
    assert "vega-lite" in server.api.get(f"{base}/redesigns/0/box.json").json()["$schema"]
    assert ",needs_review," in server.api.get(f"{base}/table.csv").text
    assert "<img src=x" not in server.api.get(f"{base}/redesigns.html").text
    assert server.api.get(f"{base}/redesigns/0/donut.svg").status_code == 422


def test_a_body_that_is_not_json_is_called_so(server):
    sent = server.api.post("/jobs", headers={"Content-Type": "application/json"}, content=b"{")
    assert (sent.status_code, sent.json()["detail"]) == (422, "The body is not valid JSON.")


def test_every_operation_is_documented(server):
    paths = server.api.get(f"{server.url}/openapi.json").json()["paths"]
    operations = [operation for methods in paths.values() for operation in methods.values()]
    assert len({operation["operationId"] for operation in operations}) == len(operations) > 20
    assert all(operation["description"] for operation in operations)
