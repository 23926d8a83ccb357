"""The page that `describe -o NAME.html` writes, in a real browser."""

from dataclasses import replace

from axe_playwright_python.sync_playwright import Axe

from tests.support.books import PHOTO, epub, images_of, pets, wording
from unchart_pipeline.books.book import Facts
from unchart_pipeline.books.page import write_page
from unchart_pipeline.books.wording import Choices

HOSTILE = '"><script>alert(1)</script>'


def test_a_books_charts_are_on_one_accessible_page_that_needs_nothing_else(page, tmp_path):
    figure = '<figure><img src="../chart.png"/><figcaption>Pets &lt;b></figcaption></figure>'
    images = images_of(epub(figure + '<img src="../photo.png"/><img src="../chart.png"/>'))
    read, unchecked = wording(pets(label=HOSTILE)), wording(pets(777, status="needs_review"))
    words = [replace(read, alt_text=HOSTILE), PHOTO, unchecked]
    found = {image.place: own for image, own in zip(images, words, strict=True)}
    with (tmp_path / "charts.html").open("wb") as out:
        facts = Facts(format="epub", title=HOSTILE, language="en")
        write_page(out, "pets.epub", facts, images, found, Choices())

    page.goto((tmp_path / "charts.html").as_uri())
    pictures = page.locator("img").evaluate_all("all => all.map(i => [i.alt, i.naturalWidth])")
    assert pictures == [[HOSTILE, 8], [unchecked.alt_text, 8]]
    assert page.get_by_role("rowheader").all_inner_texts() == [HOSTILE, "Cats"]
    page.get_by_role("link").first.click()
    shown = page.locator(":target").inner_text()
    assert ("book/text/1.xhtml" in shown, "Pets <b>" in shown) == (True, True)
    assert "777" not in page.inner_text("body")
    assert Axe().run(page).response["violations"] == []
