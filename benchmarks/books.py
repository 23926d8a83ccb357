"""How many charts come out of some books.

Figures are only classified, which is all that decides whether one counts as a chart.
"""

import argparse
import json
import time
from collections import Counter
from functools import partial
from pathlib import Path

from unchart_pipeline.books.book import Place, page_number
from unchart_pipeline.books.formats import BOOK_SUFFIXES
from unchart_pipeline.books.unpack import batches, unpack
from unchart_pipeline.classify import classify
from unchart_pipeline.load import load_picture

NOT_CHARTS = ("other", "map", "table", "venn", "failed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="BOOK")
    parser.add_argument("--list", action="store_true", help="show each figure's place and kind")
    parser.add_argument(
        "--counted", type=Path, metavar="JSON", help="a list of {file, chart_pages}, to score PDFs"
    )
    arguments = parser.parse_args()
    counted = json.loads(arguments.counted.read_text()) if arguments.counted else []
    truth = {book["file"]: book["chart_pages"] for book in counted}
    total: Counter[str] = Counter()
    for path in (path for path in arguments.paths if path.suffix in BOOK_SUFFIXES):
        charts = _charts(path, listing=arguments.list)
        if pages := truth.get(path.name):
            total.update(score := _score(charts, Counter(pages)))
            print(f"  {score}", flush=True)
    if total:
        print(f"In all: {dict(total)}")


def _charts(path: Path, *, listing: bool) -> list[Place]:
    kinds: Counter[str] = Counter()
    charts, started = [], time.process_time()
    for batch in batches(partial(unpack, path, path.name)):
        for image in batch.images:
            kind = "failed" if image.error else classify([load_picture(image.data)])[0].kind
            kinds[kind] += 1
            charts += [] if kind in NOT_CHARTS else [image.place]
            if listing:
                place = image.place
                print(f"  {place.location} {place.image_name or ''}: {kind} {place.caption or ''}")
    seconds = time.process_time() - started
    print(f"{path.name}: {len(charts)} charts in {kinds.total()} figures, {seconds:.1f} CPU s")
    print(f"  {dict(kinds.most_common())}", flush=True)
    return charts


def _score(charts: list[Place], truth: Counter[int]) -> dict[str, int]:
    """By page: what a page gives beyond its count is false, even if it is a piece of a chart."""
    found = Counter(map(page_number, charts))
    captioned = Counter(page_number(place) for place in charts if place.caption)
    return {
        "charts": truth.total(),
        "found": (found & truth).total(),
        "false": (found - truth).total(),
        "with a caption": (captioned & truth).total(),
    }


if __name__ == "__main__":
    main()
