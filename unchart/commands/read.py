"""`unchart read`: images to standard output, with nothing stored."""

import sys
from argparse import Namespace
from collections import Counter, deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from db.errors import RequestError
from db.records import failed_result
from pipeline.errors import UnreadableImageError
from pipeline.options import Options
from pipeline.result import Result
from unchart.formats import RESULT_FORMATS
from unchart.library import described, options_for
from unchart.terminal import Exit, count, say
from workers.failures import Failure
from workers.reader import ReaderDiedError, Readers
from workers.settings import Settings, usable_cores
from workers.sources import LocalFile, walk

AHEAD = 32  # files in hand for each process, so that one slow chart does not idle the others
TRIES = 2  # a process may be killed for another's use of memory
OVERLAY_SUFFIX = ".overlay.png"


def run(arguments: Namespace) -> Exit:
    paths: list[Path] = arguments.paths
    if not any(path.exists() for path in paths):
        raise RequestError(f"There is no file or folder at {paths[0]}.")
    options = options_for(arguments.ocr or "ppocr", arguments.language)
    overlays = Overlays(arguments.overlay) if arguments.overlay else None
    found = (file for path in paths for file in walk(path, in_order=True))
    wanted = (file for file in found if not (overlays and overlays.is_one(file)))
    seen: Counter[str] = Counter()

    def counted(results: Iterable[Result | None]) -> Iterator[Result]:
        for result in results:
            seen[result.status if result else "passed over"] += 1
            if result:
                yield result

    size = arguments.workers or usable_cores()
    with closing(_read_all(wanted, options, overlays, size)) as results:
        RESULT_FORMATS[arguments.format](sys.stdout, counted(results))
    others = seen.pop("passed over", 0)
    if others or seen.total() != 1 or seen["failed"]:
        parts = "".join(f", {n:,} {status.replace('_', ' ')}" for status, n in seen.most_common())
        passed_over = f" Passed over {count(others, 'other file')}." if others else ""
        say(f"{count(seen.total(), 'figure')}{parts}.{passed_over}")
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

    def save(self, file: LocalFile, png: bytes) -> None:
        name, number = Path(file.name or file.path.name), 1
        folder, stem = self._folder / name.parent, name.stem.encode(errors="replace")[:200]
        base = stem.decode(errors="ignore")
        path = folder / f"{base}{OVERLAY_SUFFIX}"
        while path in self._used:
            number += 1
            path = folder / f"{base}-{number}{OVERLAY_SUFFIX}"
        self._used.add(path)
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(png)


Outcome = tuple[Result | None, bytes | None]
"""A result, or None for a file that is no image, and its overlay."""


def _read_all(
    files: Iterable[LocalFile], options: Options, overlays: Overlays | None, size: int
) -> Generator[Result | None, None, None]:
    """The results in the order of the files."""
    readers = Readers(size, Settings.from_environment().time_limit)
    threads = ThreadPoolExecutor(size)
    in_hand: deque[tuple[LocalFile, Future[Outcome]]] = deque()

    def oldest() -> Result | None:
        file, future = in_hand.popleft()
        result, png = future.result()
        if overlays and png:
            overlays.save(file, png)
        return result

    try:
        for file in files:
            in_hand.append((file, threads.submit(_read, readers, file, options, bool(overlays))))
            if len(in_hand) > AHEAD * size:
                yield oldest()
        while in_hand:
            yield oldest()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        readers.stop()


def _read(readers: Readers, file: LocalFile, options: Options, with_overlay: bool) -> Outcome:
    try:
        data = file.read()
    except UnreadableImageError as error:
        return failed_result(file.source, str(error)), None
    if data is None:
        return None, None
    for _ in range(TRIES):
        try:
            with readers.borrow() as reader:
                outcome = reader.read_whole(data, options, with_overlay)
        except ReaderDiedError as error:
            outcome = Failure(f"This image stopped its reader {TRIES} times: {error}.")
        else:
            break
    reading, png = (outcome, None) if isinstance(outcome, Failure) else outcome
    return described(file.source, reading), png
