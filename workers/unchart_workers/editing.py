"""What a reading process does for the web page, whose own process then survives any image.

The server imports this module only to name the functions, so each imports the pipeline itself.
"""

import io
from functools import lru_cache

from PIL import Image

from unchart_pipeline.editing.fixes import Fix, FixError, Sample, Traced
from unchart_pipeline.editing.layout import Layout
from unchart_pipeline.editing.table import Panel
from unchart_pipeline.errors import DeviceError, SetupError, UnreadableImageError
from unchart_pipeline.failures import Failure, unexpected
from unchart_pipeline.load import load_picture
from unchart_pipeline.options import Options
from unchart_pipeline.result import Reading

_picture = lru_cache(maxsize=1)(load_picture)  # an editor stays with one figure for a while


def preview(image: bytes, side: int) -> bytes | Failure:
    """A JPEG of what the reader saw, no larger than `side` either way."""
    try:
        shown, out = Image.fromarray(_picture(image)), io.BytesIO()
        shown.thumbnail((side, side))
        shown.save(out, "JPEG", quality=90, subsampling=0)
    except Exception as error:
        return _failure(error)
    return out.getvalue()


def layout(image: bytes, record: bytes | None) -> Layout | Failure:
    from unchart_pipeline import stages
    from unchart_pipeline.editing.record import layout_of

    try:
        return layout_of(_picture(image), stages.decode_detection(record) if record else None)
    except Exception as error:
        return _failure(error)


def measure(
    image: bytes, record: bytes | None, shown: Reading, fix: Fix, edited: bool, options: Options
) -> tuple[Reading, bytes] | Failure:
    """An image that was taken for no chart has no record yet, and is first detected."""
    from unchart_pipeline import stages
    from unchart_pipeline.editing.measure import measured_again
    from unchart_pipeline.read import detection_of

    try:
        picture = _picture(image)
        detection = (
            stages.decode_detection(record) if record else detection_of(picture, options, image)
        )
        reading, mended = measured_again(picture, detection, shown, fix, edited=edited)
        return reading, stages.encode_detection(mended)
    except Exception as error:
        return _failure(error)


def trace(
    image: bytes, record: bytes, seen: Layout, panel: Panel, sample: Sample
) -> Traced | Failure:
    from unchart_pipeline import stages
    from unchart_pipeline.editing import tracing

    try:
        return tracing.trace(_picture(image), stages.decode_detection(record), seen, panel, sample)
    except Exception as error:
        return _failure(error)


def _failure(error: Exception) -> Failure:
    if isinstance(error, DeviceError):  # so that the process is replaced
        raise error
    known = isinstance(error, FixError | SetupError | UnreadableImageError)
    return Failure(str(error)) if known else unexpected(error)
