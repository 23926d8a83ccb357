"""A page's figures: each with its labels and its caption, and without the body text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from unchart_pipeline.books.pdf.drawings import MAX_LETTER, Core, find_cores, is_letters
from unchart_pipeline.books.pdf.grouping import clipped, share_inside
from unchart_pipeline.books.pdf.ink import Blot, Grey, find_blots
from unchart_pipeline.books.pdf.lines import Line, Texts, has_tick_labels, joined, sort_lines
from unchart_pipeline.geometry import Box

EM_RANGE = (1 / 100, 1 / 30)  # of the page's longer side: from small print to a slide's
LARGE_TYPE = 1 / 70  # of that side
MIN_SCAN_SIDE = 1000  # pixels; print cannot be read in fewer
PAPER_TONES = 20  # grey levels
MAX_TITLE_LINES = 4
# The rest is in em.
WORD_GAP, TYPED_WORD_GAP = 1, 1.6
SPECK = 0.35
REACH = np.array([4, 2])  # across, for a legend, and down
TITLE_REACH = 3.5  # down, for a text that is centred on the figure
MAX_GROWTH = np.array([25, 12])  # beyond the core
PADDING = 0.6
MAX_CAPTION_GAP = 8
MIN_SIDE, MIN_LABELS = 10, 2  # a logo, a signature or an ornament falls short of one


@dataclass(frozen=True)
class Region:
    box: Box
    caption: str | None = None


def find_regions(
    page: Grey, lines: Sequence[Line], pictures: Sequence[Box], scan_side: float | None
) -> list[Region]:
    """In reading order. `scan_side` is the longer side, in pixels, of a page-filling picture.

    On a scan `lines` is the OCR layer, which serves only for its words.
    """
    scanned, whole = scan_side is not None, Box(0, 0, *page.shape[::-1])
    hidden = [] if scanned else [*(line.box for line in lines), *pictures]
    blots = find_blots(page, hidden, scanned=scanned)
    em = _em(max(page.shape), [b.box for b in blots] if scanned else [line.box for line in lines])
    texts = sort_lines(_all_lines(blots, lines, em, scanned=scanned), em)
    plots = [picture for picture in pictures if has_tick_labels(picture, texts.labels, em)]
    cores, loose = find_cores([b for b in blots if not is_letters(b, em)], plots, texts, em)
    photos = [picture for picture in pictures if picture not in plots]
    cores = [core for core in cores if sum(share_inside(core.box, p) for p in photos) < 0.6]
    drawn = [
        clipped(box, whole)
        for core, box in zip(cores, _with_labels(cores, loose, texts, em), strict=True)
        if _is_figure(core, box, texts, em)
    ]
    if _is_one_figure(page, drawn, texts, em, scan_side):
        return [Region(whole)]
    alone = [p for p in pictures if not any(share_inside(p, box) > 0.8 for box in drawn)]
    boxes = sorted([*drawn, *alone], key=lambda box: (box.top // (3 * em), box.left))
    return _sharing_captions([Region(box, _caption(box, texts, em)) for box in boxes], em)


def _is_one_figure(
    page: Grey, drawn: Sequence[Box], texts: Texts, em: float, scan_side: float | None
) -> bool:
    """Whether the page is no sheet of a book, but a chart or a photograph saved as a PDF."""
    if texts.captions or len(texts.prose) > MAX_TITLE_LINES:
        return False
    large_type = em > LARGE_TYPE * max(page.shape)
    if scan_side is None:
        return large_type and not texts.prose and sum(box.area for box in drawn) > page.size / 2
    sample = page[::8, ::8]
    on_paper = (abs(sample - np.median(sample)) < PAPER_TONES).mean() > 0.5
    return large_type or scan_side < MIN_SCAN_SIDE or not on_paper


def _is_figure(core: Core, box: Box, texts: Texts, em: float) -> bool:
    if _caption(box, texts, em) or has_tick_labels(core.box, texts.labels, em):
        return True
    labels = sum(box.contains(label.centre) for label in texts.labels)
    return labels >= MIN_LABELS and min(box.width, box.height) >= MIN_SIDE * em


def _em(side: int, boxes: Sequence[Box]) -> float:
    low, high = (side * share for share in EM_RANGE)
    heights = [box.height for box in boxes if low / 2 < box.height < high]
    return max(median(heights), low) if heights else low


def _all_lines(
    blots: Sequence[Blot], lines: Sequence[Line], em: float, *, scanned: bool
) -> list[Line]:
    """Letters that are only ink make lines too, as do markers and a legend's swatches."""
    letters = [blot.box for blot in blots if is_letters(blot, em)]
    if not scanned:
        return [*lines, *map(Line, joined(letters, WORD_GAP * em))]
    letters = [box for box in letters if max(box.width, box.height) > SPECK * em]
    rows = joined(letters, TYPED_WORD_GAP * em)
    words: dict[Box, list[str]] = {b: [] for b in rows if max(b.width, b.height) > 2 * SPECK * em}
    for line in sorted(lines, key=lambda line: line.box.left):
        row = max(words, key=line.box.shared_area, default=None)
        if row and row.shared_area(line.box):
            words[row].append(line.text)
    return [Line(row, " ".join(texts)) for row, texts in words.items()]


def _with_labels(cores: Sequence[Core], loose: Sequence[Box], texts: Texts, em: float) -> list[Box]:
    """Grow all figures at once, the nearest label first, so that each gets its own."""
    boxes = [core.box for core in cores]
    barriers = [*texts.prose, *(caption.box for caption in texts.captions)]
    pieces = np.array([*texts.labels, *loose]).reshape(-1, 4)
    open_to = np.array([_may_join(core, pieces, em) for core in cores], bool)
    while open_to.any():
        distances = np.array(
            [_distances(box, core, pieces, em) for box, core in zip(boxes, cores, strict=True)]
        )
        distances[~open_to] = np.inf
        figure, piece = map(int, np.unravel_index(distances.argmin(), distances.shape))
        if distances[figure, piece] > 1:
            break
        box, grown = boxes[figure], Box.union([boxes[figure], Box(*pieces[piece])])
        others = [*barriers, *boxes[:figure], *boxes[figure + 1 :]]
        if any(grown.shared_area(other) > box.shared_area(other) + em for other in others):
            open_to[figure, piece] = False
        else:
            boxes[figure] = grown
            open_to[:, _within(pieces, grown)] = False
    return [_padded(b, c, [*barriers, *boxes], em) for b, c in zip(boxes, cores, strict=True)]


def _may_join(core: Core, pieces: np.ndarray, em: float) -> np.ndarray:
    across, down = MAX_GROWTH * em
    left, top, right, bottom = core.box
    limit = core.frame or Box(left - across, top - down, right + across, bottom + down)
    return _within(pieces, limit.grown(1))


def _within(pieces: np.ndarray, box: Box) -> np.ndarray:
    return np.asarray(((pieces[:, :2] >= box[:2]) & (pieces[:, 2:] <= box[2:])).all(axis=1))


def _distances(box: Box, core: Core, pieces: np.ndarray, em: float) -> np.ndarray:
    """As a share of the reach. A frame vouches for all that is in it."""
    gaps = np.maximum(np.maximum(pieces[:, :2] - box[2:], box[:2] - pieces[:, 2:]), 0) / em
    middles = (pieces[:, 0] + pieces[:, 2]) / 2
    off_centre = np.minimum(abs(middles - core.box.centre[0]), abs(middles - box.centre[0]))
    reach = np.where(off_centre[:, None] < MAX_LETTER * em, [REACH[0], TITLE_REACH], REACH)
    return np.asarray(np.hypot(*(gaps / reach).T) / (4 if core.frame else 1))


def _padded(box: Box, core: Core, others: Sequence[Box], em: float) -> Box:
    """A margin on each side that has room for one."""
    wide = box.grown(PADDING * em)
    for side in range(4):
        grown = box._replace(**{Box._fields[side]: wide[side]})
        if all(grown.shared_area(other) <= box.shared_area(other) for other in others):
            box = grown
    return clipped(box, core.frame) if core.frame else box


def _caption(box: Box, texts: Texts, em: float) -> str | None:
    """The nearest, with a preference for one below."""

    def distance(caption: Line) -> float:
        below = caption.box.centre[1] > box.bottom and caption.box.overlap(box, 0) > 0
        return box.gap(caption.box) * (1 if below else 2)

    nearest = min(texts.captions, key=distance, default=None)
    return nearest.text if nearest and distance(nearest) <= MAX_CAPTION_GAP * em else None


def _sharing_captions(regions: list[Region], em: float) -> list[Region]:
    """Panels that stand together share a caption, which mostly follows the last."""
    for index in reversed(range(len(regions))):
        region = regions[index]
        near = (r for r in [region, *regions] if r.caption and r.box.gap(region.box) < 3 * em)
        regions[index] = replace(region, caption=next(near, region).caption)
    return regions
