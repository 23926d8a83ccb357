"""The command line by the clock: its start, and two workers beside one. It needs idle cores."""

import argparse
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from benchmarks.memory import peak_megabytes
from benchmarks.sets import examples
from deploy.local_cluster import UNCHART

STARTS = 7


def _seconds(*words: str | Path) -> float:
    started = time.monotonic()
    subprocess.run([*UNCHART, *words], check=True, capture_output=True)
    return time.monotonic() - started


def _rate(images: list[Path], workers: int) -> tuple[float, int]:
    """Images a second, starting included, and the peak megabytes of the largest process."""
    words: list[str | Path] = [*UNCHART, "read", *images, "--workers", str(workers)]
    started, peak = time.monotonic(), 0
    with psutil.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as command:
        while True:
            with suppress(psutil.NoSuchProcess, OSError, IndexError):  # a process has just ended
                peak = max([peak, *(peak_megabytes(child.pid) for child in command.children())])
            with suppress(psutil.TimeoutExpired):
                if command.wait(0.5):
                    raise RuntimeError("unchart read failed.")
                return len(images) / (time.monotonic() - started), peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--images", type=int, default=300)
    arguments = parser.parse_args()
    for words in (["--help"], ["read", "examples/bars.png"]):
        seconds = median(_seconds(*words) for _ in range(STARTS))
        print(f"unchart {' '.join(words):24}{seconds:6.2f} s", flush=True)
    images = [example.image for example in examples(arguments.set)[: arguments.images]]
    rates = {workers: _rate(images, workers) for workers in (1, 2)}
    for workers, (rate, peak) in rates.items():
        gain = rate / rates[1][0]
        print(f"--workers {workers}: {rate:.2f} images a second, {gain:.2f} times one's, {peak} MB")


if __name__ == "__main__":
    main()
