"""The reading that a worker hands to its reading process, by `Reader.call`.

The worker imports this module only to name the functions, so each imports the pipeline itself.
"""

from collections.abc import Iterator, Sequence

from unchart_pipeline.errors import SetupError
from unchart_pipeline.failures import Failure, failure_of, unexpected
from unchart_pipeline.geometry import Picture
from unchart_pipeline.load import load_picture
from unchart_pipeline.options import Options
from unchart_pipeline.progress import Progress
from unchart_pipeline.result import Reading

MAX_BATCH_PIXELS = 30_000_000  # decoded at a time, so a batch of huge scans needs no more than one

_decoded: dict[bytes, Picture] = {}
"""The latest batch, which usually comes back for its next stage."""


def prepare(options: Options) -> str:
    from unchart_pipeline import read

    return read.prepare(options)


def unused_gpu() -> str | None:
    """Why an installation for CUDA reads on its CPUs, as a clause."""
    from unchart_pipeline import runtime

    return runtime.cuda_obstacle() if runtime.built_for_cuda() else None


def read_file(
    image: bytes, options: Options, with_overlay: bool
) -> tuple[Reading, bytes | None] | Failure:
    from unchart_pipeline import read

    return read.read_file(image, options, with_overlay)


def run_stage(
    images: Sequence[bytes], before: Sequence[Progress], options: Options
) -> list[Progress | Failure]:
    """Take images, all equally far on, through their next stage. One that raises fails alone."""
    from unchart_pipeline.batching import ahead

    outcomes: dict[int, Progress | Failure] = {}
    for done_with in _decoded.keys() - set(images):
        del _decoded[done_with]
    batches = _batches(images, outcomes)
    if before[0].next_stage != "extract":  # which needs no network
        prepare(options)
        batches = ahead(batches)
    for batch in batches:
        files = [images[index] for index in batch]
        made = _advance([*batch.values()], [before[index] for index in batch], options, files)
        outcomes.update(zip(batch, made, strict=True))
        batch.clear()
    return [outcomes[index] for index in range(len(images))]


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
        try:
            _decoded[image] = load_picture(image)
        except Exception as error:
            return failure_of(error)
    return None


def _advance(
    pictures: Sequence[Picture],
    before: Sequence[Progress],
    options: Options,
    files: Sequence[bytes],
) -> Sequence[Progress | Failure]:
    from unchart_pipeline.read import advance

    try:
        return advance(pictures, before, options, files)
    except SetupError:
        raise
    except Exception as error:
        if len(pictures) == 1:
            return [unexpected(error)]
    each = zip(pictures, before, files, strict=True)
    return [_advance([picture], [done], options, [file])[0] for picture, done, file in each]
