"""How many charts come out of some books.

Figures are only classified, which is all that decides whether one counts as a chart. With
--titles, charts that have no caption are also read, since a picture may hold its own title.
"""

import argparse
import json
import time
from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple

from unchart_pipeline.books.book import Place, page_number
from unchart_pipeline.books.formats import BOOK_SUFFIXES
from unchart_pipeline.books.unpack import batches, unpack
from unchart_pipeline.classify import classify
from unchart_pipeline.failures import Failure
from unchart_pipeline.load import load_picture
from unchart_pipeline.options import Options
from unchart_pipeline.read import read_file

NOT_CHARTS = ("other", "map", "table", "venn", "failed")


class Found(NamedTuple):
    place: Place
    title: str | None
    """Read from the pixels, and only where there is no caption."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="BOOK")
    parser.add_argument("--list", action="store_true", help="show each figure's place and kind")
    parser.add_argument("--titles", action="store_true", help="read charts that have no caption")
    parser.add_argument(
        "--counted", type=Path, metavar="JSON", help="a list of {file, chart_pages}, to score PDFs"
    )
    arguments = parser.parse_args()
    counted = json.loads(arguments.counted.read_text()) if arguments.counted else []
    truth = {book["file"]: book["chart_pages"] for book in counted}
    total: Counter[str] = Counter()
    for path in (path for path in arguments.paths if path.suffix in BOOK_SUFFIXES):
        charts = _charts(path, listing=arguments.list, titles=arguments.titles)
        if pages := truth.get(path.name):
            total.update(score := _score(charts, Counter(pages)))
            print(f"  {score}", flush=True)
    if total:
        print(f"In all: {dict(total)}")


def _charts(path: Path, *, listing: bool, titles: bool) -> list[Found]:
    kinds: Counter[str] = Counter()
    charts, started = [], time.process_time()
    for batch in batches(partial(unpack, path, path.name)):
        for image in batch.images:
            kind = "failed" if image.error else classify([load_picture(image.data)])[0].kind
            kinds[kind] += 1
            place, title = image.place, None
            if kind not in NOT_CHARTS:
                title = _title(image.data) if titles and not place.caption else None
                charts.append(Found(place, title))
            if listing:
                name = f"[title] {title}" if title else place.caption or ""
                print(f"  {place.location} {place.image_name or ''}: {kind} {name}")
    seconds = time.process_time() - started
    print(f"{path.name}: {len(charts)} charts in {kinds.total()} figures, {seconds:.1f} CPU s")
    print(f"  {dict(kinds.most_common())}", flush=True)
    return charts


def _title(data: bytes) -> str | None:
    outcome = read_file(data, Options())
    return None if isinstance(outcome, Failure) else outcome[0].title


def _score(charts: list[Found], truth: Counter[int]) -> dict[str, int]:
    """By page: what a page gives beyond its count is false, even if it is a piece of a chart."""
    found = Counter(page_number(place) for place, _ in charts)
    captioned = Counter(page_number(place) for place, _ in charts if place.caption)
    named = captioned + Counter(page_number(place) for place, title in charts if title)
    return {
        "charts": truth.total(),
        "found": (found & truth).total(),
        "false": (found - truth).total(),
        "with a caption": (captioned & truth).total(),
        "with a caption or a title that was read": (named & truth).total(),
    }


if __name__ == "__main__":
    main()
