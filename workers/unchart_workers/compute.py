"""The pipeline's stages on encoded images. This is all that a reading process runs."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from unchart_db.records import Bookmark, Progress, Stage, Unpacked, decode_reading
from unchart_pipeline import runtime, stages
from unchart_pipeline.batching import ahead
from unchart_pipeline.books import limits
from unchart_pipeline.books.book import Book, BookImage
from unchart_pipeline.books.formats import open_book
from unchart_pipeline.errors import SetupError, UnreadableBookError, UnreadableImageError
from unchart_pipeline.geometry import Picture
from unchart_pipeline.load import load_picture
from unchart_pipeline.options import Options
from unchart_pipeline.overlay import draw_overlay
from unchart_pipeline.result import Reading
from unchart_workers.failures import Failure, unexpected

MAX_BATCH_PIXELS = 30_000_000  # decoded at a time, so a batch of huge scans needs no more than one
# A book is opened anew for each batch of this size, which frees what PDFium has cached.
UNPACK_SECONDS, UNPACK_BYTES, UNPACK_IMAGES = 2, 4_000_000, 500

Step = Callable[[Sequence[Picture], Sequence[Progress], Options], list[Progress]]

_decoded: dict[bytes, Picture] = {}
"""The latest batch, which usually comes back for its next stage."""


def prepare(options: Options) -> str:
    """Check that images can be read here at all, and return the device that will do it."""
    stages.check_options(options)
    try:
        return runtime.device()
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise SetupError(f"The models cannot be loaded: {error}") from error


def run_stage(
    stage: Stage, images: Sequence[bytes], before: Sequence[Progress], options: Options
) -> list[Progress | Failure]:
    """Take each image through one stage. One that raises fails alone."""
    if stage != Stage.EXTRACT:
        prepare(options)
    outcomes: dict[int, Progress | Failure] = {}
    for done_with in _decoded.keys() - set(images):
        del _decoded[done_with]
    batches = _batches(images, outcomes)
    for batch in batches if stage == Stage.EXTRACT else ahead(batches):
        made = _apply(STEPS[stage], [*batch.values()], [before[index] for index in batch], options)
        outcomes.update(zip(batch, made, strict=True))
        batch.clear()
    return [outcomes[index] for index in range(len(images))]


def read_whole(
    image: bytes, options: Options, with_overlay: bool = False
) -> tuple[Reading, bytes | None] | Failure:
    """Take one image through every stage, and draw what was read where asked to."""
    prepare(options)
    picture, progress = _decode(image), Progress()
    if isinstance(picture, Failure):
        return picture
    while not progress.reading:
        [outcome] = _apply(STEPS[progress.next_stage], [picture], [progress], options)
        if isinstance(outcome, Failure):
            return outcome
        progress = outcome
    reading = decode_reading(progress.reading)
    wanted = with_overlay and reading.status != "not_a_chart"
    return reading, draw_overlay(picture, reading) if wanted else None


def unpack(path: Path, name: str, at: Bookmark) -> Unpacked | Failure:
    """The next few images of the book in a file."""
    try:
        with path.open("rb") as file, open_book(file, name) as book:
            return _unpack(book, at)
    except UnreadableBookError as error:
        return Failure(str(error))
    except Exception as error:
        return unexpected(error)


def _unpack(book: Book, at: Bookmark) -> Unpacked:
    images: list[BookImage] = []
    size, deadline = 0, time.monotonic() + UNPACK_SECONDS
    for part in range(at.part, book.parts):
        if part > at.part and time.monotonic() > deadline:
            return Unpacked(book.facts, images, Bookmark(part, 0, at.images + len(images)))
        skip = at.skip if part == at.part else 0
        for done, image in enumerate(book.images(part, skip), start=skip + 1):
            images.append(image)
            size += len(image.data)
            if at.images + len(images) > limits.MAX_IMAGES:
                raise UnreadableBookError(
                    f"It has more than {limits.MAX_IMAGES:,} images. Split it."
                )
            if size > UNPACK_BYTES or len(images) >= UNPACK_IMAGES:
                return Unpacked(book.facts, images, Bookmark(part, done, at.images + len(images)))
    return Unpacked(book.facts, images, None)


def _decode(image: bytes) -> Picture | Failure:
    try:
        return load_picture(image)
    except UnreadableImageError as error:
        return Failure(str(error))
    except Exception as error:
        return unexpected(error)


def _batches(
    images: Sequence[bytes], failures: dict[int, Progress | Failure]
) -> Iterator[dict[int, Picture]]:
    """As many pictures at a time as `_decoded` has room for, by their indices."""
    batch: dict[int, Picture] = {}
    for index, image in enumerate(images):
        if error := _remember(image):
            failures[index] = error
            continue
        batch[index] = _decoded[image]
        if sum(p.shape[0] * p.shape[1] for p in _decoded.values()) > MAX_BATCH_PIXELS:
            yield batch
            batch = {}
            _decoded.clear()
    if batch:
        yield batch


def _remember(image: bytes) -> Failure | None:
    if image not in _decoded:
        picture = _decode(image)
        if isinstance(picture, Failure):
            return picture
        _decoded[image] = picture
    return None


def _apply(
    step: Step, pictures: Sequence[Picture], before: Sequence[Progress], options: Options
) -> Sequence[Progress | Failure]:
    try:
        return step(pictures, before, options)
    except SetupError:
        raise
    except Exception as error:
        if len(pictures) == 1:
            return [unexpected(error)]
    return [_apply(step, [p], [b], options)[0] for p, b in zip(pictures, before, strict=True)]


def _classify(pictures: Sequence[Picture], _: Sequence[Progress], __: Options) -> list[Progress]:
    return [
        Progress(_encode(found), reading=_encode_reading(stages.dismiss(found)))
        for found in stages.classify(pictures)
    ]


def _detect(
    pictures: Sequence[Picture], before: Sequence[Progress], options: Options
) -> list[Progress]:
    classifications = [
        msgspec.json.decode(b.classification or b"", type=stages.Classification) for b in before
    ]
    detections = stages.detect(pictures, classifications, options)
    return [
        replace(progress, detection=stages.encode_detection(detection))
        for progress, detection in zip(before, detections, strict=True)
    ]


def _extract(pictures: Sequence[Picture], before: Sequence[Progress], _: Options) -> list[Progress]:
    detections = [stages.decode_detection(b.detection or b"") for b in before]
    return [
        replace(progress, reading=_encode_reading(reading))
        for progress, reading in zip(before, stages.extract(pictures, detections), strict=True)
    ]


def _encode(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=lambda numpy_scalar: numpy_scalar.item())


def _encode_reading(reading: Reading | None) -> bytes | None:
    if reading is None:
        return None
    record = _encode(reading)
    decode_reading(record)  # a value that is not a number fails its own image here, not a commit
    return record


STEPS: dict[Stage, Step] = {
    Stage.CLASSIFY: _classify,
    Stage.DETECT: _detect,
    Stage.EXTRACT: _extract,
}
