"""What the browser tests do to a page."""

from axe_playwright_python.base import AXE_SCRIPT

TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]


def assert_accessible(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    run = "async (tags) => (await axe.run({runOnly: tags, preload: false})).violations"
    found = {v["id"]: [n["html"] for n in v["nodes"]] for v in page.evaluate(run, TAGS)}
    assert found == {}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def downloaded(page, name, within=None):
    with page.expect_download() as download:
        (within or page).get_by_role("button", name=name).click()
    return download.value.path()


def enter(control, text):
    control.fill(text)
    control.press("Tab")
