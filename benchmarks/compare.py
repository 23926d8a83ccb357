"""unchart beside its peers: CPU time and f1 on the same charts, in one process on one thread.

The readers take turns chart by chart, so whatever else slows the machine slows them alike.
"""

import argparse
import os
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

import unchart
from benchmarks.score import score_image, summary
from benchmarks.sets import Example, Record, examples

Reader = Callable[[bytes], list[Record]]
"""From an image file to its charts."""

PEERS = ("deplot", "rapidocr", "chart-text")


def _unchart(image: bytes) -> list[Record]:
    return list(msgspec.to_builtins(unchart.read(image).charts))


def _peer(name: str) -> Reader:
    if name == "deplot":
        from benchmarks.peers.deplot import DePlot

        return DePlot()
    if name == "rapidocr":
        from benchmarks.peers.rapid import StockOcr

        return StockOcr()
    from benchmarks.peers.chart_text import read

    return read


def _cpu_seconds() -> float:
    """Tesseract's count too."""
    return sum(os.times()[:4])


def _f1(sample: Sequence[Example], tables: Sequence[list[Record]]) -> float:
    pairs = zip(sample, tables, strict=True)
    return summary([score_image(e.truth, {"charts": charts}, False) for e, charts in pairs])["f1"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)

    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS)
    parser.add_argument(
        "--charts", type=int, default=20, help="from each set, of those with tables"
    )
    parser.add_argument("--kinds", nargs="+", help="only charts of these kinds")
    arguments = parser.parse_args()
    readers = {"unchart": _unchart} | {name: _peer(name) for name in arguments.peers}
    _unchart(Path("examples/bars.png").read_bytes())  # loads its models, as the peers have theirs
    print(f"{'set':12}{'charts':>7}  {'reader':12}{'CPU s':>8}{'times ours':>12}{'f1':>7}")
    for folder in arguments.sets:
        sample = [
            example
            for example in examples(folder)
            if example.truth.get("charts")
            and (not arguments.kinds or example.truth["kind"] in arguments.kinds)
        ][: arguments.charts]
        seconds = dict.fromkeys(readers, 0.0)
        tables: dict[str, list[list[Record]]] = {name: [] for name in readers}
        for example in sample:
            for name, reader in readers.items():
                started = _cpu_seconds()
                tables[name].append(reader(example.image.read_bytes()))
                seconds[name] += _cpu_seconds() - started
        for name, spent in seconds.items():
            f1 = f"{_f1(sample, tables[name]):.1f}" if any(tables[name]) else "-"
            cost = f"{spent / len(sample):8.2f}{spent / seconds['unchart']:12.1f}"
            print(f"{folder.name:12}{len(sample):7}  {name:12}{cost}{f1:>7}", flush=True)


if __name__ == "__main__":
    main()
