"""The share of a set's images given the right kind, and the CPU time, beside ReVision's method.

ReVision learns from all folds of the set but the one that it is tested on. unchart's classifier
has seen none of them.
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from benchmarks.peers.revision import ReVision
from benchmarks.sets import examples
from unchart_pipeline.classify import classify
from unchart_pipeline.geometry import Picture
from unchart_pipeline.load import load_picture


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--folds", type=int, default=5)
    arguments = parser.parse_args()
    known = [(load_picture(e.image.read_bytes()), e.truth["kind"]) for e in examples(arguments.set)]
    right: Counter[str] = Counter()
    seconds = {"unchart": 0.0, "ReVision": 0.0}
    for fold in range(arguments.folds):
        taught = [pair for i, pair in enumerate(known) if i % arguments.folds != fold]
        methods: dict[str, Callable[[Picture], str]] = {
            "unchart": lambda picture: classify([picture])[0].kind,
            "ReVision": ReVision(*zip(*taught, strict=True)).kind,
        }
        for name, method in methods.items():
            started = time.process_time()
            right[name] += sum(method(p) == kind for p, kind in known[fold :: arguments.folds])
            seconds[name] += time.process_time() - started
    for name, spent in seconds.items():
        print(f"{name:10}{right[name] / len(known):7.1%}{1000 * spent / len(known):7.1f} ms")


if __name__ == "__main__":
    main()
