"""Feeds a GPU, which learns from batches faster than processes can make them."""

import multiprocessing
import pickle
import random
from collections import deque
from collections.abc import Callable, Iterator
from itertools import count
from multiprocessing.process import BaseProcess
from multiprocessing.queues import Queue
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from training.segmenter.batches import Batch, batches

KEPT_CROPS = 12_000  # 27 GB
PATIENCE = 120  # seconds to wait for the first batch


def replayed(
    seed: int, pool: Path, size: int, workers: int, to_tensor: Callable[[Any], Any]
) -> Iterator[Batch]:
    """Each new batch, and between them random ones of the latest, which stay on the GPU."""
    context, seeds = multiprocessing.get_context("spawn"), count(seed)
    ready, kept = context.Queue(workers), deque[Batch](maxlen=KEPT_CROPS // size)
    makers: list[BaseProcess] = []
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            while True:
                makers = [maker for maker in makers if maker.is_alive()]
                while len(makers) < workers:  # one bad drawing must not end a run
                    arguments = (next(seeds), pool, size, Path(folder), ready)
                    makers.append(context.Process(target=_make, args=arguments, daemon=True))
                    makers[-1].start()
                if kept and ready.empty():
                    yield random.choice(kept)
                    continue
                path = ready.get(timeout=PATIENCE)
                with path.open("rb") as file:
                    kept.append(tuple(map(to_tensor, pickle.load(file))))
                path.unlink()
                yield kept[-1]
        finally:
            for maker in makers:
                maker.kill()


def _make(seed: int, pool: Path, size: int, folder: Path, ready: "Queue[Path]") -> None:
    """Batches go through files, since a pipe is too slow for a gigabyte a second."""
    for number, batch in enumerate(batches(seed, pool, size)):
        path = folder / f"{seed}-{number}"
        with path.open("wb") as file:
            pickle.dump(batch, file, protocol=5)
        ready.put(path)
