"""A TIFF file of several pages, as a scanned book."""

import warnings
from collections.abc import Iterator
from itertools import count
from typing import IO

import cv2
import numpy as np
from PIL import Image
from PIL.TiffImagePlugin import TiffImageFile

from unchart_pipeline.books.book import BookImage, Facts, Place
from unchart_pipeline.books.limits import MAX_PAGES
from unchart_pipeline.books.pdf.regions import SURVEY_SIDE, Survey, find_regions
from unchart_pipeline.books.turning import turns_of_texts, turns_to_upright
from unchart_pipeline.errors import UnreadableBookError, UnreadableImageError
from unchart_pipeline.geometry import Picture
from unchart_pipeline.load import as_png, load_frame
from unchart_pipeline.straighten import resized

MAX_SIDE = 2400  # pixels of a figure
SUBFILE_TYPE, NO_PAGE = 254, 0b101  # a thumbnail or a mask of another frame


class TiffBook:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._frames = file, page_frames(file, MAX_PAGES + 1)
        self.facts, self.parts = Facts(format="tiff"), len(self._frames)
        if self.parts > MAX_PAGES:
            raise UnreadableBookError(f"The TIFF has more than {MAX_PAGES:,} pages. Split it.")

    def images(self, part: int, skip: int = 0) -> Iterator[BookImage]:
        location = f"page {part + 1}"
        try:
            page = load_frame(self._file, self._frames[part])
        except UnreadableImageError as error:
            if not skip:
                yield BookImage(Place(location=location), error=str(error))
            return
        for number, figure in list(enumerate(_figures(page)))[skip:]:
            upright = np.rot90(figure, turns_to_upright(turns_of_texts(figure)))
            yield BookImage(Place(location=location, repeat=number), as_png(upright))


def page_frames(file: IO[bytes], most: int) -> list[int]:
    """The numbers of the frames that are pages. A damaged one is the last."""
    frames: list[int] = []
    number = 0
    file.seek(0)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=["TIFF"]) as tiff:
            assert isinstance(tiff, TiffImageFile)
            for number in count():
                tiff.seek(number)
                frames += [] if tiff.tag_v2.get(SUBFILE_TYPE, 0) & NO_PAGE else [number]
                if len(frames) >= most or number > 4 * MAX_PAGES:
                    break
    except EOFError:
        pass
    except Exception:  # decoding that frame will say what is wrong with it
        frames.append(number)
    return frames


def _figures(page: Picture) -> Iterator[Picture]:
    side = max(page.shape)
    scale = SURVEY_SIDE / side
    grey = np.asarray(cv2.cvtColor(resized(page, scale), cv2.COLOR_RGB2GRAY), np.uint8)
    for region in find_regions(Survey(grey, scan_side=side)):
        left, top, right, bottom = (round(edge / scale) for edge in region.box)
        figure = page[top : bottom + 1, left : right + 1]
        yield (
            resized(figure, MAX_SIDE / max(figure.shape))
            if max(figure.shape) > MAX_SIDE
            else figure
        )
