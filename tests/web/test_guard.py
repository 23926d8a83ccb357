"""Who is let in."""

import re
import threading
import webbrowser
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.books import png
from tests.support.site import wait_for
from tests.support.web import BEARER, COOKIE, SECRET, seed
from unchart.commands import serve
from unchart.commands.secret import server_secret
from unchart_pipeline.errors import SetupError

PROBE = """async ([api, image]) => {
    const tried = (promise) => promise.then(() => "let in", () => "refused");
    const picture = Object.assign(new Image(), { src: `${api}/images/${image}` });
    const change = { method: "POST", mode: "no-cors", body: '{"title": "Forged"}' };
    return Promise.all([
        fetch(`${api}/jobs`), picture.decode(),
        fetch(`${api}/jobs/1/cancel`, change), fetch(`${api}/jobs`, change),
    ].map(tried));
}"""


@pytest.fixture
def stranger(context):
    """A browser's page that has not signed in."""
    with context.browser.new_context() as fresh:
        yield fresh.new_page()


def test_a_secret_is_made_once_and_kept_private(tmp_path, monkeypatch):
    monkeypatch.setenv("UNCHART_HOME", str(home := tmp_path / "home"))
    assert server_secret() == server_secret() == (home / "secret").read_text().strip()
    assert [path.stat().st_mode & 0o777 for path in (home, home / "secret")] == [0o700, 0o600]
    (home / "secret").write_text("")
    with pytest.raises(SetupError, match="at least 16"):
        server_secret()
    monkeypatch.setenv("UNCHART_SECRET", "short")
    with pytest.raises(SetupError, match="at least 16"):
        server_secret()


def test_the_printed_link_and_the_opened_file_sign_in(site, stranger, monkeypatch):
    seed(site.folder / "home")
    serving = site.start("serve", "--port", 0, "--workers", 1)
    link = wait_for(lambda: re.search(r"http\S+secret=(\w+)\n", serving.output))
    assert site.run("secret").stdout.strip() == link[1]
    monkeypatch.setenv("UNCHART_HOME", site.env["UNCHART_HOME"])
    monkeypatch.setattr(webbrowser, "open", (opened := []).append)
    serve._open_in_browser(link[0].strip())
    assert link[1] not in opened[0]
    for address in (link[0].strip(), opened[0]):
        stranger.context.clear_cookies()
        stranger.goto(address)
        expect(stranger.get_by_role("article")).to_contain_text("8 of 8")
        assert "secret" not in stranger.url


def test_without_the_link_the_page_says_how_to_sign_in(server, stranger):
    assert stranger.goto(server.url).status == 401
    expect(stranger.get_by_role("main")).to_contain_text("unchart secret")
    assert Axe().run(stranger).violations_count == 0
    for secret, role in (("a guess", "alert"), (f" {SECRET} ", "navigation")):
        stranger.get_by_label("Secret").fill(secret)
        stranger.get_by_role("button", name="Sign in").click()
        expect(stranger.get_by_role(role).first).to_be_visible()
    assert SECRET not in server.process.output


def test_requests_that_another_site_causes_are_refused(server):
    def status(method="GET", url="/jobs", **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return server.api.request(method, url, headers=named).status_code

    assert status(Origin=server.url) == status(Host="localhost:1") == 200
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


def test_the_secret_guards_every_route(server):
    api = httpx.Client(base_url=server.url, trust_env=False, timeout=90)
    paths = api.get("/openapi.json", headers=BEARER).json()["paths"]
    routes = [(method, re.sub(r"{\w+}", "1", path)) for path in paths for method in paths[path]]
    routes += [("get", path) for path in ("/", "/openapi.json", "/vega.js", "/static/js/main.js")]
    wrong = [{"Authorization": given} for given in (f"Bearer {SECRET}x", "Basic ?")]
    for headers in ({}, {"Cookie": f"{COOKIE['name']}=x"}, *wrong):
        assert {api.request(*route, headers=headers).status_code for route in routes} == {401}


def test_the_user_name_beside_the_secret_is_the_author(server):
    job = server.upload("Signed", {"signed.png": png((1, 2, 3))})
    [found] = server.api.get(f"/figures?job={job}").json()["figures"]
    path = f"/figures/{found['id']}"
    version = server.api.get(path).json()["version"]
    signed = {"auth": ("Copy desk", SECRET), "json": {"decorative": True}}
    figure = server.api.patch(f"{path}?version={version}", **signed).json()
    assert figure["history"][0]["author"] == "Copy desk"
