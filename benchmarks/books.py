"""How many charts come out of some books.

Figures are only classified, which is all that decides whether one counts as a chart.
"""

import argparse
import time
from collections import Counter
from functools import partial
from pathlib import Path

from unchart_pipeline.books.formats import BOOK_SUFFIXES
from unchart_pipeline.books.unpack import batches, unpack
from unchart_pipeline.classify import classify
from unchart_pipeline.load import load_picture

NOT_CHARTS = ("other", "map", "table", "venn", "failed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="BOOK")
    parser.add_argument("--list", action="store_true", help="show each figure's place and kind")
    arguments = parser.parse_args()
    for path in (path for path in arguments.paths if path.suffix in BOOK_SUFFIXES):
        _charts(path, listing=arguments.list)


def _charts(path: Path, *, listing: bool) -> None:
    kinds: Counter[str] = Counter()
    started = time.process_time()
    for batch in batches(partial(unpack, path, path.name)):
        for image in batch.images:
            kind = "failed" if image.error else classify([load_picture(image.data)])[0].kind
            kinds[kind] += 1
            if listing:
                print(f"  {image.place.location} {image.place.image_name or ''}: {kind}")
    charts = sum(count for kind, count in kinds.items() if kind not in NOT_CHARTS)
    seconds = time.process_time() - started
    print(f"{path.name}: {charts} charts in {kinds.total()} figures, {seconds:.1f} CPU s")
    print(f"  {dict(kinds.most_common())}", flush=True)


if __name__ == "__main__":
    main()
