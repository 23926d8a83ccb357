"""The stages that `read` chains. Each takes a list, so a GPU can be filled."""

from collections.abc import Sequence

from unchart_pipeline.classify import Classification, classify
from unchart_pipeline.detect import detect
from unchart_pipeline.detect.ocr import check_options
from unchart_pipeline.detect.record import Detection, decode_detection, encode_detection
from unchart_pipeline.extract import extract_one, extract_with_look
from unchart_pipeline.geometry import Picture
from unchart_pipeline.result import Reading

__all__ = [
    "Classification",
    "Detection",
    "check_options",
    "classify",
    "decode_detection",
    "detect",
    "dismiss",
    "encode_detection",
    "extract",
]


def dismiss(picture: Picture, classification: Classification) -> Reading | None:
    """The final reading of an image that need go no further, else None."""
    return extract_one(picture, Detection(classification)) if classification.is_no_chart else None


def extract(
    pictures: Sequence[Picture], detections: Sequence[Detection]
) -> list[tuple[Reading, Detection]]:
    return [extract_with_look(*pair) for pair in zip(pictures, detections, strict=True)]
