"""Who is let in."""

import re
import signal
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from pipeline.errors import SetupError
from tests.support.web import SECRET, Server, seed
from unchart.commands.serve import secret_for

PROBE = """async ([api, image]) => {
    const tried = (promise) => promise.then(() => "let in", () => "refused");
    const picture = Object.assign(new Image(), { src: `${api}/images/${image}` });
    const change = { method: "POST", mode: "no-cors", body: '{"title": "Forged"}' };
    return Promise.all([
        fetch(`${api}/jobs`), picture.decode(),
        fetch(`${api}/jobs/1/cancel`, change), fetch(`${api}/jobs`, change),
    ].map(tried));
}"""


def test_any_address_but_loopback_needs_a_long_secret(monkeypatch):
    assert [secret_for(host) for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
    for host in ("0.0.0.0", "::", "", "localhost.example"):
        with pytest.raises(SetupError, match="needs a secret"):
            secret_for(host)
    monkeypatch.setenv("UNCHART_SECRET", "short")
    with pytest.raises(SetupError, match="at least 16"):
        secret_for("0.0.0.0")


def test_requests_that_another_site_causes_are_refused(server):
    def status(method="GET", url="/jobs", **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return server.api.request(method, url, headers=named).status_code

    assert status(Origin=server.url) == status(Host="localhost:1") == 200
    assert status(Host="rebound.example", Sec_Fetch_Site="same-origin") == 403
    assert status("POST", "/jobs/1/cancel", Origin="http://other.example") == 403
    assert status("POST", "/jobs/1/cancel", Origin="null") == 403
    link = {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "document"}
    assert (status(url=server.url, **link), status(**link)) == (200, 403)


def test_a_page_on_another_port_can_neither_read_nor_change(server, page, tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        other.shutdown()
    image = server.figure("export")["image_hash"]
    assert page.evaluate(PROBE, [f"{server.url}/api", image]) == ["refused"] * 4
    assert server.sql("select id from jobs where cancelled_at > 0 or name like '%Forged'") == []


def test_a_secret_guards_every_route(site, browser):
    seed(site.folder / "home")
    server = Server(site, UNCHART_SECRET=SECRET)
    bearer = {"Authorization": f"Bearer {SECRET}"}
    paths = server.api.get(f"{server.url}/openapi.json", headers=bearer).json()["paths"]
    routes = [(method, re.sub(r"{\w+}", "1", path)) for path in paths for method in paths[path]]
    routes += [("get", path) for path in ("/", "/openapi.json", "/vega.js", "/static/js/main.js")]
    for headers in ({}, {"Authorization": f"Bearer {SECRET}x"}, {"Authorization": "Basic ?"}):
        answers = [server.api.request(m, server.url + path, headers=headers) for m, path in routes]
        assert {answer.status_code for answer in answers} == {401}

    page = browser.new_page(http_credentials={"username": "Copy desk", "password": SECRET})
    page.goto(f"{server.url}/#/figures/1")
    page.get_by_label("Decorative").check()
    expect(page.locator("#news")).to_have_text("Marked decorative.")
    page.locator(".stage img").evaluate("(image) => image.decode()")
    page.close()
    assert server.sql("select author from correction_history") == [("Copy desk",)]
    server.process.send_signal(signal.SIGTERM)
    assert server.process.finish() == 0
    assert SECRET not in server.process.output
