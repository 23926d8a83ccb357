"""CPU time and peak memory by stage: on a set, by the size of the image, and by number of marks.

Each row is measured in a process of its own, once its models have loaded. Linux only.
"""

import argparse
import io
import multiprocessing
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.memory import peak_megabytes, reset_peak
from benchmarks.sets import examples
from unchart_pipeline import stages
from unchart_pipeline.describe import describe
from unchart_pipeline.load import load_picture
from unchart_pipeline.options import Options

STAGES = ("load", "classify", "detect", "extract", "describe")
USUAL_DPI = 130  # 0.7 megapixels, as a textbook's charts
REPEATS = 5


def _costs(images: Sequence[bytes]) -> str:
    seconds, peaks = dict.fromkeys(STAGES, 0.0), dict.fromkeys(STAGES, 0)

    def timed(stage: str, work: Callable[..., Any], *args: object) -> Any:
        reset_peak()
        started, made = time.process_time(), work(*args)
        seconds[stage] += time.process_time() - started
        peaks[stage] = max(peaks[stage], peak_megabytes())
        return made

    def read(image: bytes) -> None:
        pictures = [timed("load", load_picture, image)]
        kinds = timed("classify", stages.classify, pictures)
        if not (reading := stages.dismiss(pictures[0], kinds[0])):
            found = timed("detect", stages.detect, pictures, kinds, Options())
            [(reading, _)] = timed("extract", stages.extract, pictures, found)
        timed("describe", describe, reading)

    read(Path("examples/bars.png").read_bytes())
    seconds, peaks = dict.fromkeys(STAGES, 0.0), dict.fromkeys(STAGES, 0)
    for image in images:
        read(image)
    cells = (f"{1000 * seconds[stage] / len(images):7.0f} {peaks[stage]:4}" for stage in STAGES)
    return "".join(cells) + f"{1000 * sum(seconds.values()) / len(images):8.0f}"


def _drawn(kind: str, marks: int, pixels: float = 1) -> bytes:
    from matplotlib.figure import Figure  # here, so that the measured process does without it

    figure = Figure((8, 5.2), dpi=USUAL_DPI * pixels**0.5, layout="constrained")
    axes = figure.add_subplot(title="Rainfall by station", xlabel="Station", ylabel="Millimetres")
    xs, values = np.random.default_rng(0).uniform(10, 90, (2, marks))
    if kind == "bar":
        axes.bar(np.arange(1, marks + 1), values)
    else:
        axes.scatter(xs, values, s=16)
    file = io.BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()


def _rows(folder: Path, most: int) -> Iterator[tuple[str, list[bytes]]]:
    for name, wanted in (("charts", True), ("other images", False)):
        own = [e for e in examples(folder) if (e.truth["kind"] != "other") == wanted][:most]
        if own:
            yield f"{len(own)} {name}", [example.image.read_bytes() for example in own]
    for pixels in (0.3, 1, 3, 10):
        yield f"pixels × {pixels}", [_drawn("bar", 8, pixels)] * REPEATS
    for kind, counts in (("bar", (10, 100)), ("point", (10, 100, 1000))):
        for count in counts:
            yield f"{count} {kind}s", [_drawn(kind, count)] * REPEATS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--images", type=int, default=100, help="of charts, and of other images")
    arguments = parser.parse_args()
    print(f"{'ms, and MB':18}" + "".join(f"{stage:>12}" for stage in STAGES) + f"{'all':>8}")
    for name, images in _rows(arguments.set, arguments.images):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            print(f"{name:18}{fresh.submit(_costs, images).result()}", flush=True)


if __name__ == "__main__":
    main()
