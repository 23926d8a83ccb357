"""Reading with no job and no database: for `unchart read` and `unchart describe`."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from unchart_pipeline.books.bookmark import Bookmark, Unpacked
from unchart_pipeline.books.unpack import batches, unpack
from unchart_pipeline.failures import Failure
from unchart_pipeline.options import Options
from unchart_pipeline.result import Reading
from unchart_workers.compute import read_file
from unchart_workers.reader import Reader, ReaderDiedError, Readers

Key = TypeVar("Key")
T = TypeVar("T")

ReadingOrFailure = tuple[Reading, bytes | None] | Failure
"""A reading with its overlay, if one was wanted."""

AHEAD = 32  # images in hand for each process, so that one slow chart does not idle the others
MAX_AHEAD_BYTES = 200_000_000
TRIES = 2  # a process may be killed for another's use of memory


class DirectPool:
    def __init__(self, options: Options, size: int, time_limit: float) -> None:
        self.options, self._size = options, size
        self._readers, self._threads = Readers(size, time_limit), ThreadPoolExecutor(size)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._readers.stop()

    def unpack(self, path: Path, name: str) -> Iterator[Unpacked]:
        """Raises UnreadableBookError."""

        def batch(at: Bookmark) -> Unpacked | Failure:
            return self._try("book", lambda reader: reader.call(unpack, path, name, at))

        return batches(lambda at: self._threads.submit(batch, at).result())

    def read(
        self, images: Iterable[tuple[Key, bytes | Failure]], *, with_overlays: bool = False
    ) -> Iterator[tuple[Key, ReadingOrFailure]]:
        """Read the images side by side, and give the outcomes in their order."""

        def read_one(image: bytes | Failure) -> ReadingOrFailure:
            if isinstance(image, Failure):
                return image
            return self._try(
                "image", lambda reader: reader.call(read_file, image, self.options, with_overlays)
            )

        in_hand: deque[tuple[Key, Future[ReadingOrFailure], int]] = deque()
        for key, image in images:
            size = len(image) if isinstance(image, bytes) else 0
            in_hand.append((key, self._threads.submit(read_one, image), size))
            while in_hand and (in_hand[0][1].done() or self._is_full([s for *_, s in in_hand])):
                key, future, _ = in_hand.popleft()
                yield key, future.result()
        for key, future, _ in in_hand:
            yield key, future.result()

    def _is_full(self, sizes: list[int]) -> bool:
        heavy = len(sizes) > self._size and sum(sizes) > MAX_AHEAD_BYTES
        return heavy or len(sizes) > AHEAD * self._size

    def _try(self, what: str, work: Callable[[Reader], T]) -> T | Failure:
        for _ in range(TRIES):
            try:
                with self._readers.borrow() as reader:
                    return work(reader)
            except ReaderDiedError as error:
                cause = error
        return Failure(f"This {what} stopped its reader {TRIES} times: {cause}.")
