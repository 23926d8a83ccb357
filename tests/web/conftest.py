"""One real server and one real browser for all of these tests, each with figures of its own."""

import io
import re
import shutil

import pytest
from matplotlib.figure import Figure

from tests.support.site import Site
from tests.support.web import COOKIE, Server, seed


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("web")) as site:
        seed(site.folder / "home")
        yield (running := Server(site, "--max-upload", 3))
        running.process.terminate()
        assert (running.process.finish(), "Traceback" in running.process.output) == (0, False)


@pytest.fixture(scope="session")
def two_ticks():
    """A plain bar chart whose scale rests on the ticks 20 and 80 alone, so that either sets it."""
    figure, out = Figure(figsize=(5, 3.6), dpi=100, layout="tight"), io.BytesIO()
    axes = figure.subplots()
    axes.bar(["Dogs", "Cats", "Fish"], [70, 50, 30])
    axes.set(ylim=(0, 100), yticks=[20, 80], title="Pets in the town", ylabel="Homes")
    figure.savefig(out)
    return out.getvalue()


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)  # only a test that is failing waits this long
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def context(playwright):
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    assert program, "These tests need Chromium, which `make test` installs."
    browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
    signed_in = browser.new_context(viewport={"width": 1280, "height": 900})
    signed_in.add_cookies([COOKIE])
    return signed_in


@pytest.fixture
def page(context):
    """Fails its test after a script's error, a breach of the policy, or a request elsewhere."""
    page, faults = context.new_page(), []
    page.set_default_timeout(60_000)
    local = re.compile(r"http://127\.0\.0\.1:|blob:|data:|file:")
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.on("request", lambda sent: local.match(sent.url) or faults.append(sent.url))
    yield page
    page.close()
    assert faults == []
