"""Why one image has no reading, or a book no images."""

import logging
from dataclasses import dataclass

from unchart_pipeline.describe import describe
from unchart_pipeline.errors import UnreadableImageError
from unchart_pipeline.languages import Language
from unchart_pipeline.result import Description, Reading

MAX_DETAIL = 200

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Failure:
    error: str


def failure_of(error: Exception) -> Failure:
    return Failure(str(error)) if isinstance(error, UnreadableImageError) else unexpected(error)


def unexpected(error: Exception) -> Failure:
    if isinstance(error, MemoryError):
        return Failure("There was not enough memory for this file. Save it at a smaller size.")
    log.debug("A stage raised an exception.", exc_info=error)
    detail = f"{type(error).__name__}: {error}"[:MAX_DETAIL]
    return Failure(f"This file met a fault in unchart ({detail}). Please report it.")


def describe_or_fail(
    reading: Reading, caption: str | None, language: Language
) -> Description | Failure:
    try:
        return describe(reading, caption=caption, language=language)
    except Exception as error:
        return unexpected(error)
