"""The way into the pipeline: `read` for one picture, and `advance` for a job's batches.

Both pass the same encoded records from stage to stage, so both give the same tables.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import msgspec

from unchart_pipeline import runtime, stages
from unchart_pipeline.classify import MODEL
from unchart_pipeline.errors import SetupError
from unchart_pipeline.failures import Failure, failure_of
from unchart_pipeline.geometry import Picture
from unchart_pipeline.load import load_picture, load_runs
from unchart_pipeline.options import Options
from unchart_pipeline.overlay import draw_overlay
from unchart_pipeline.progress import Progress, StageName, decode_reading, encode, encode_reading
from unchart_pipeline.result import Reading

Step = Callable[[Sequence[Picture], Sequence[Progress], Options, Sequence[bytes]], list[Progress]]


@dataclass(frozen=True)
class Findings:
    """A reading, and what led to it."""

    progress: Progress

    @property
    def classification(self) -> stages.Classification:
        return _classification(self.progress)

    @property
    def detection(self) -> stages.Detection | None:
        """None for a picture that is no chart."""
        record = self.progress.detection
        return stages.decode_detection(record) if record else None

    @property
    def reading(self) -> Reading:
        return decode_reading(self.progress.reading or b"")


def read(picture: Picture, options: Options, file: bytes = b"") -> Findings:
    """`file` is what the picture was loaded from, which may know its texts."""
    return Findings(_run_until(lambda progress: progress.reading, picture, options, file))


def detection_of(picture: Picture, options: Options, file: bytes = b"") -> stages.Detection:
    """What the detector finds, even in a picture that the classifier takes for no chart."""
    found = _run_until(lambda progress: progress.detection, picture, options, file)
    return replace(stages.decode_detection(found.detection or b""), second=None)


def read_file(
    image: bytes, options: Options, with_overlay: bool = False
) -> tuple[Reading, bytes | None] | Failure:
    """`read` for the bytes of a file, with a drawing of what was read where that is asked for."""
    prepare(options)
    try:
        picture = load_picture(image)
        reading = read(picture, options, image).reading
        wanted = with_overlay and reading.status != "not_a_chart"
        return reading, draw_overlay(picture, reading) if wanted else None
    except SetupError:
        raise
    except Exception as error:
        return failure_of(error)


def advance(
    pictures: Sequence[Picture],
    before: Sequence[Progress],
    options: Options,
    files: Sequence[bytes],
) -> list[Progress]:
    """Take pictures that have got equally far through their next stage."""
    return STEPS[before[0].next_stage](pictures, before, options, files)


def prepare(options: Options) -> str:
    """Check that images can be read here at all, and return the device that will do it."""
    stages.check_options(options)
    try:
        runtime.session(MODEL)
        return runtime.device()
    except SetupError:
        raise
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise SetupError(f"The models cannot be loaded: {error}") from error


def _run_until(
    output: Callable[[Progress], object], picture: Picture, options: Options, file: bytes
) -> Progress:
    prepare(options)
    progress = Progress()
    while not output(progress):
        [progress] = advance([picture], [progress], options, [file])
    return progress


def _classify(pictures: Sequence[Picture], *_: object) -> list[Progress]:
    found = stages.classify(pictures)
    finished = map(stages.dismiss, pictures, found)
    return [
        Progress(encode(classification), reading=encode_reading(reading) if reading else None)
        for classification, reading in zip(found, finished, strict=True)
    ]


def _detect(
    pictures: Sequence[Picture],
    before: Sequence[Progress],
    options: Options,
    files: Sequence[bytes],
) -> list[Progress]:
    detections = stages.detect(
        pictures, [_classification(b) for b in before], options, [*map(load_runs, files)]
    )
    return [
        replace(progress, detection=stages.encode_detection(detection))
        for progress, detection in zip(before, detections, strict=True)
    ]


def _extract(pictures: Sequence[Picture], before: Sequence[Progress], *_: object) -> list[Progress]:
    detections = [stages.decode_detection(b.detection or b"") for b in before]
    extracted = stages.extract(pictures, detections)
    return [
        replace(progress, reading=encode_reading(reading), detection=stages.encode_detection(look))
        for progress, (reading, look) in zip(before, extracted, strict=True)
    ]


def _classification(progress: Progress) -> stages.Classification:
    return msgspec.json.decode(progress.classification or b"", type=stages.Classification)


STEPS: dict[StageName, Step] = {"classify": _classify, "detect": _detect, "extract": _extract}
