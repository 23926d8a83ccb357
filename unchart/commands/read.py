"""`unchart read`: images and books to standard output, with nothing stored."""

import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from unchart.formats import RESULT_FORMATS
from unchart.library import described, options_for, tag_for
from unchart.terminal import Exit, count, say
from unchart_db.errors import RequestError
from unchart_pipeline.books.book import Place
from unchart_pipeline.content import BookCopy
from unchart_pipeline.errors import UnreadableImageError
from unchart_pipeline.failures import Failure
from unchart_pipeline.result import Result
from unchart_pipeline.unread import BY_SUFFIX, advice, type_by_name
from unchart_workers.direct import DirectPool
from unchart_workers.settings import Settings, usable_cores
from unchart_workers.sources import LocalFile, walk

OVERLAY_SUFFIX = ".overlay.png"

Image = tuple[tuple[LocalFile, Place | None, str | None], bytes | Failure]
"""Its file, its place in a book and that book's language, then its content."""

ENDED = {"needs_review": "to review", "no_table": "with no table", "not_a_chart": "with no chart"}


def run(arguments: Namespace) -> Exit:
    paths: list[Path] = arguments.paths
    if not any(path.exists() for path in paths):
        raise RequestError(f"There is no file or folder at {paths[0]}.")
    options = options_for(arguments.ocr or "ppocr", arguments.language)
    tag = tag_for(arguments.write_in)
    overlays = Overlays(arguments.overlay) if arguments.overlay else None
    found = (file for path in paths for file in walk(path, in_order=True))
    wanted = (file for file in found if not (overlays and overlays.is_one(file)))
    seen: Counter[str] = Counter()
    size = arguments.workers or usable_cores()
    with closing(DirectPool(options, size, Settings.from_environment().time_limit)) as pool:
        RESULT_FORMATS[arguments.format](sys.stdout, _results(pool, wanted, overlays, seen, tag))
    others = seen.pop("passed over", 0)
    types = Counter({kind: seen.pop(kind) for kind in set(BY_SUFFIX.values()) & seen.keys()})
    if others or seen.total() != 1 or seen["failed"]:
        parts = "".join(f", {n:,} {ENDED.get(own, own)}" for own, n in seen.most_common())
        passed_over = f" Passed over {count(others, 'other file')}." if others else ""
        say(f"{count(seen.total(), 'figure')}{parts}.{passed_over}{advice(types)}")
    return Exit.SOME_FAILED if seen["failed"] else Exit.DONE


class Overlays:
    """A folder of overlays, in which no two images share a name and no input is overwritten."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder.resolve()
        self._used: set[Path] = set()

    def is_one(self, file: LocalFile) -> bool:
        return (
            not file.named
            and file.name.endswith(OVERLAY_SUFFIX)
            and file.path.resolve().is_relative_to(self._folder)
        )

    def save(self, file: LocalFile, place: Place | None, png: bytes) -> None:
        name, number = Path(file.name or file.path.name), 1
        if place:  # a name from within a book must not choose the folder
            own = Path(place.image_name or place.location).stem
            name = name.parent / f"{name.stem}-figures" / (re.sub(r"\W", "-", own) + ".png")
        folder, stem = self._folder / name.parent, name.stem.encode(errors="replace")[:200]
        base = stem.decode(errors="ignore")
        path = folder / f"{base}{OVERLAY_SUFFIX}"
        while path in self._used:
            number += 1
            path = folder / f"{base}-{number}{OVERLAY_SUFFIX}"
        self._used.add(path)
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(png)


def _results(
    pool: DirectPool,
    files: Iterable[LocalFile],
    overlays: Overlays | None,
    seen: Counter[str],
    tag: str | None,
) -> Iterator[Result]:
    """In the order of the files, and counted by status."""
    images = (image for file in files for image in _images(pool, file, seen))
    for (file, place, own), outcome in pool.read(images, with_overlays=bool(overlays)):
        reading, png = (outcome, None) if isinstance(outcome, Failure) else outcome
        if overlays and png:
            overlays.save(file, place, png)
        result = described(file.source, reading, place, tag or own)
        seen[result.status] += 1
        yield result


def _images(pool: DirectPool, file: LocalFile, seen: Counter[str]) -> Iterator[Image]:
    try:
        content = file.read()
        if isinstance(content, BookCopy):
            with closing(content):
                yield from _book_images(pool, file, content)
        elif content is None:
            seen.update(filter(None, ["passed over", type_by_name(file.name)]))
        else:
            yield (file, None, None), content
    except UnreadableImageError as error:
        yield (file, None, None), Failure(str(error))


def _book_images(pool: DirectPool, file: LocalFile, book: BookCopy) -> Iterator[Image]:
    found = 0
    for batch in pool.unpack(book.path, file.source):
        found += len(batch.images)
        for image in batch.images:
            content = Failure(image.error) if image.error else image.data
            yield (file, image.place, batch.facts.language), content
    if not found:
        say(f"{file.source} has no figures.")
