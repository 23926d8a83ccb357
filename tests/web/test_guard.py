"""Who is let in."""

import re
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect

from tests.support.web import SECRET, seed
from unchart.commands.serve import secret_for
from unchart.web.app import create_app
from unchart.web.backend import Backend
from unchart_db.engine import Database
from unchart_pipeline.errors import SetupError
from unchart_workers.services import Services
from unchart_workers.settings import Settings
from unchart_workers.storage import FolderStorage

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


@pytest.fixture
def guarded(tmp_path):
    """The address of a server with a secret, in this process to save a second one's start."""
    seed(tmp_path)
    settings = Settings(f"sqlite:///{tmp_path}/unchart.db", str(tmp_path / "images"))
    services = Services(settings, Database(settings.database_url), FolderStorage(tmp_path))
    app = create_app(Backend(services, 0), SECRET)
    server = uvicorn.Server(uvicorn.Config(app, lifespan="off", log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


def test_a_secret_guards_every_route(guarded, page):
    api = httpx.Client(base_url=guarded, trust_env=False, timeout=90)
    bearer = {"Authorization": f"Bearer {SECRET}"}
    paths = api.get("/openapi.json", headers=bearer).json()["paths"]
    routes = [(method, re.sub(r"{\w+}", "1", path)) for path in paths for method in paths[path]]
    routes += [("get", path) for path in ("/", "/openapi.json", "/vega.js", "/static/js/main.js")]
    for headers in ({}, {"Authorization": f"Bearer {SECRET}x"}, {"Authorization": "Basic ?"}):
        assert {api.request(*route, headers=headers).status_code for route in routes} == {401}

    version = api.get("/api/figures/1", headers=bearer).json()["version"]
    signed = {"auth": ("Copy desk", SECRET), "json": {"decorative": True}}
    figure = api.patch(f"/api/figures/1?version={version}", **signed).json()
    assert figure["history"][0]["author"] == "Copy desk"
    page.goto(guarded.replace("//", f"//editor:{SECRET}@"))
    expect(page.get_by_role("article")).to_contain_text("8 of 8")
