"""A region of a page as a PNG file: upright, and with the text that is set over it."""

import cv2
import numpy as np

from unchart_pipeline.books.pdf.grouping import share_inside
from unchart_pipeline.books.pdf.page import Page
from unchart_pipeline.books.turning import turns_of_texts, turns_to_upright
from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.load import as_png
from unchart_pipeline.runs import MAX_RUNS, Run, with_runs

DRAWN_SIDE = 1200  # pixels for the longer side of a vector figure
MAX_SIDE = 2400  # and the most for a picture
FAINTEST = 20  # levels by which a letter differs from what is behind it


def crop(page: Page, box: Box, *, scanned: bool) -> bytes:
    density = _density(page, box)
    picture = page.render(box, density)
    found = [] if scanned else _visible_text(page, box, density, picture)
    is_picture = not found or any(_fills(box, item.box) for item in page.items if item.density)
    own = [turns for *_, turns in found]
    turns = turns_to_upright([*own, *turns_of_texts(picture)] if is_picture else own)
    runs = [Run.around(text, _turned(corners, picture, turns)) for text, corners, _ in found]
    return with_runs(as_png(np.rot90(picture, turns)), runs)


def _fills(box: Box, picture: Box) -> bool:
    return share_inside(box, picture) > 0.95


def _density(page: Page, box: Box) -> float:
    """A picture keeps its own resolution."""
    side = max(box.width, box.height)
    own = [item.density for item in page.items if item.density and _fills(box, item.box)]
    return min(max(own), MAX_SIDE / side) if own else DRAWN_SIDE / side


def _visible_text(
    page: Page, box: Box, density: float, picture: Picture
) -> list[tuple[str, Floats, int]]:
    """Drawing the page without its text shows which letters are hidden, clipped or covered."""
    if not 0 < page.letters.count_in(box) <= 10 * MAX_RUNS:
        return []
    with page.without_text():
        changed = cv2.absdiff(picture, page.render(box, density)).max(axis=2) > FAINTEST

    def in_pixels(points: Floats) -> Floats:
        return (points - box[:2]) * density

    def shows(letter: Box) -> bool:
        (left, top), (right, bottom) = in_pixels(np.reshape(letter, (2, 2))).clip(0).astype(int)
        return bool(changed[top : bottom + 1, left : right + 1].any())

    return [(text, in_pixels(at), turns) for text, at, turns in page.letters.runs(box, shows)]


def _turned(points: Floats, picture: Picture, turns: int) -> Floats:
    height, width = picture.shape[:2]
    for _ in range(turns):
        points, height, width = np.column_stack([points[:, 1], width - points[:, 0]]), width, height
    return points
