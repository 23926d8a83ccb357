"""Says what a change to the reader moved.

    python -m benchmarks.regress SET... --save     # before the change
    python -m benchmarks.regress SET...            # after it
    python -m benchmarks.regress SET... --off lines.ends.to_its_ends bars.tips.to_its_tip
    python -m benchmarks.regress SET... --worn --save   # on copies that no rule was tuned on

Detections are kept by image and networks, so a second run only extracts.
"""

import argparse
import hashlib
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from PIL import Image, ImageDraw, ImageOps

from benchmarks import steps
from benchmarks.score import MEASURES, score_image, summary
from benchmarks.sets import Example, Record, examples
from unchart_pipeline.classify import classify
from unchart_pipeline.detect import detect
from unchart_pipeline.detect.record import Detection, decode_detection, encode_detection
from unchart_pipeline.errors import UnreadableImageError
from unchart_pipeline.extract import all_attempts, choosing, extract_one
from unchart_pipeline.extract.evidence import Evidence
from unchart_pipeline.extract.judge import judged
from unchart_pipeline.geometry import Picture
from unchart_pipeline.load import load_picture
from unchart_pipeline.options import Options
from unchart_pipeline.overlay import draw_overlay
from unchart_pipeline.result import Reading
from unchart_pipeline.runtime import MODELS

KEPT = Path("build/regress")
RUN = KEPT / "run.json"
MOVED = 0.02  # of f1; a smaller change is not listed
WORN_SIDE = 700  # pixels; a smaller picture is hardly shrunk
TILE, COLUMNS, MAX_TILES = (660, 460), 3, 12

Scores = dict[str, float]


@dataclass(frozen=True)
class Tried:
    scores: Scores
    evidence: Evidence


@dataclass(frozen=True)
class Scored:
    scores: Scores
    maker: str
    attempts: tuple[Tried, ...] = ()
    """The usual reading, and then its rivals."""


def load_run(saved: Path) -> dict[str, Scored]:
    return msgspec.json.decode(saved.read_bytes(), type=dict[str, Scored])


@dataclass(frozen=True)
class Case:
    example: Example
    picture: Picture
    detection: Detection
    worn: bool = False

    @property
    def name(self) -> str:
        return f"{self.example.image.parent.name}{'-worn' * self.worn}/{self.example.image.stem}"

    def scores(self, reading: Reading) -> Scores:
        return score_image(self.example.truth, as_record(reading), strict=False)


def as_record(reading: Reading) -> Record:
    record: Record = msgspec.to_builtins(reading, enc_hook=lambda number: number.item())
    return record


@cache
def detections_folder() -> Path:
    networks = b"".join(path.read_bytes() for path in sorted(MODELS.glob("*.onnx")))
    return KEPT / hashlib.sha256(networks).hexdigest()[:12]


def worn_copy(picture: Picture) -> bytes:
    """At another size, with another margin and as a JPEG, so that the networks err in new ways."""
    dice = np.random.default_rng(picture.sum())
    image = ImageOps.expand(Image.fromarray(picture), int(dice.integers(24)), tuple(picture[0, 0]))
    least = np.clip(WORN_SIDE / max(image.size), 0.55, 1)
    copy = io.BytesIO()
    ImageOps.scale(image, least * dice.uniform(0.85, 1.3)).save(
        copy, "JPEG", quality=int(dice.integers(55, 90))
    )
    return copy.getvalue()


def cases(chosen: Sequence[Example], again: bool = False, worn: bool = False) -> Iterator[Case]:
    detections_folder().mkdir(parents=True, exist_ok=True)
    for example in chosen:
        image = example.image.read_bytes()
        try:
            image = worn_copy(load_picture(image)) if worn else image
            picture = load_picture(image)
        except UnreadableImageError as error:
            print(f"{example.image} is left out: {error}")
            continue
        kept = detections_folder() / hashlib.sha256(image).hexdigest()[:24]
        if again or not kept.exists():
            [found] = classify([picture])
            blank = found.is_no_chart
            [detection] = [Detection(found)] if blank else detect([picture], [found], Options())
            kept.write_bytes(encode_detection(detection))
        yield Case(example, picture, decode_detection(kept.read_bytes()), worn)


def movement(before: Scores, after: Scores) -> str | None:
    """The measures that moved, in words."""
    moved = [
        f"{measure} {before[measure]:.2f} > {after[measure]:.2f}"
        for measure in MEASURES
        if measure in before and measure in after and abs(before[measure] - after[measure]) > MOVED
    ]
    return ", ".join(moved) or None


def merit(scores: Scores) -> float:
    faults = sum(scores.get(name, 0) for name in ("invented", "missed", "miscalled"))
    gains = scores.get("f1", 0) + 0.1 * (scores.get("whole", 0) + scores["kind"])
    return gains + 0.1 * (scores.get("trust", 1) - faults) + 0.01 * scores.get("read", 0)


def compare(found: Iterator[Case], saved: Path, save: bool) -> None:
    before, after, tiles = load_run(saved) if saved.exists() else {}, {}, []
    for case in found:
        tried = all_attempts(case.picture, case.detection)
        best, truth = max(tried, key=choosing.merit), case.example.truth
        reading = judged(best.reading, best.evidence)
        maker = truth.get("maker") or truth.get("origin", "").split(":")[0]
        each = (Tried(case.scores(judged(a.reading, a.evidence)), a.evidence) for a in tried)
        after[case.name] = Scored(case.scores(reading), maker, tuple(each))
        old, new = before.get(case.name, after[case.name]).scores, after[case.name].scores
        if words := movement(old, new):
            gain = merit(new) - merit(old)
            line = f"{'better' if gain >= 0 else 'WORSE '} {case.name}: {words}"
            print(line)
            tiles.append((gain, _tile(draw_overlay(case.picture, reading), line)))
            tiles = sorted(tiles, key=lambda tile: tile[0])[:MAX_TILES]
    for title in dict.fromkeys(name.split("/")[0] for name in after):
        names = [name for name in after if name.startswith(f"{title}/")]
        old, new = (
            summary([run.get(n, after[n]).scores for n in names]) for run in (before, after)
        )
        print(title, *(f"{m} {new[m]} ({new[m] - old.get(m, 0):+.1f})" for m in new), sep="  ")
    if tiles:
        contact_sheet([tile for _, tile in tiles]).save(KEPT / "moved.png")
        print(f"Overlays, the worst change first: {KEPT / 'moved.png'}")
    if save:
        saved.write_bytes(msgspec.json.encode(before | after))


def weigh(found: Iterator[Case], names: Sequence[str]) -> None:
    """Each step is switched off by itself, on the images where it acts."""
    gains: dict[str, list[tuple[float, str]]] = {name: [] for name in names}
    for case in found:
        with steps.watched(names) as acted:
            with_it = merit(case.scores(extract_one(case.picture, case.detection)))
        for name in acted:
            with steps.switched_off(name):
                gain = with_it - merit(case.scores(extract_one(case.picture, case.detection)))
            gains[name] += [(gain, case.name)] * (abs(gain) > MOVED)
    for name, moved in gains.items():
        helped, hurt = ([n for g, n in sorted(moved) if g * sign > 0] for sign in (1, -1))
        total = sum(gain for gain, _ in moved)
        print(f"{name} gains {total:+.2f}: helps {len(helped)}, hurts {len(hurt)}", *hurt[:3])


def _tile(overlay: bytes, caption: str) -> Image.Image:
    tile, shown = Image.new("RGB", TILE, "white"), Image.open(io.BytesIO(overlay))
    shown.thumbnail((TILE[0], TILE[1] - 20))
    tile.paste(shown, (0, 20))
    ImageDraw.Draw(tile).text((4, 2), caption, "black", font_size=13)
    return tile


def contact_sheet(tiles: Sequence[Image.Image]) -> Image.Image:
    rows = -(-len(tiles) // COLUMNS)
    sheet = Image.new("RGB", (TILE[0] * COLUMNS, TILE[1] * rows), "white")
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (index % COLUMNS * TILE[0], index // COLUMNS * TILE[1]))
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.regress",
        description=__doc__,
        formatter_class=argparse.RawTextHelpFormatter,
    )
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--save", action="store_true", help="keep this run to compare with")
    parser.add_argument("--run", type=Path, default=RUN, help="the saved run")
    parser.add_argument("--kinds", nargs="+", help="only images of these true kinds")
    parser.add_argument("--images", type=int, help="only so many of each set")
    parser.add_argument("--detect", action="store_true", help="detect anew, after a change there")
    parser.add_argument("--worn", action="store_true", help="read a worn copy of each image")
    parser.add_argument("--off", nargs="+", metavar="STEP", help="weigh these functions of extract")
    args = parser.parse_args()
    chosen = []
    for folder in args.sets:
        own = [e for e in examples(folder) if not args.kinds or e.truth["kind"] in args.kinds]
        chosen += own[: args.images]
    if args.off:
        weigh(cases(chosen, args.detect, args.worn), args.off)
    else:
        compare(cases(chosen, args.detect, args.worn), args.run, args.save)


if __name__ == "__main__":
    main()
