"""A page's figures: each with its labels and its caption, and without the body text."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from unchart_pipeline.books.captions import is_caption
from unchart_pipeline.books.pdf.drawings import MAX_LETTER, Core, find_cores, is_letters
from unchart_pipeline.books.pdf.grouping import clipped, share_inside
from unchart_pipeline.books.pdf.headings import Headings, caption_of
from unchart_pipeline.books.pdf.ink import Blot, Grey, find_blots
from unchart_pipeline.books.pdf.lines import Line, Texts, has_tick_labels, joined, sort_lines
from unchart_pipeline.books.pdf.panels import Region, as_figures
from unchart_pipeline.books.pdf.tagged import Tagged, cores_as_tagged, tag_of
from unchart_pipeline.geometry import Box

SURVEY_SIDE = 1400  # pixels; 120 to the inch on A4, where small print keeps its lines apart
EM_RANGE = (1 / 100, 1 / 30)  # of the page's longer side: from small print to a slide's
LARGE_TYPE = 1 / 70  # of that side
MIN_SCAN_SIDE = 1000  # pixels; print cannot be read in fewer
PAPER_TONES = 20  # grey levels
MAX_TITLE_LINES = 4
MARGIN, MAX_BANNER = 0.11, 0.065  # of the page's height
FLAT = 6  # times as wide as high
# The rest is in em.
WORD_GAP, TYPED_WORD_GAP = 1, 1.6
SPECK = 0.35
REACH = np.array([4, 2])  # across, for a legend, and down
TITLE_REACH = 3.5  # down, for a text that is centred on the figure
MAX_GROWTH = np.array([25, 12])  # beyond the core
PADDING = 0.6
MAX_HANDWRITING = 7
MIN_SIDE, MIN_LABELS = 10, 2  # a logo, a signature or an ornament falls short of one


@dataclass(frozen=True)
class Survey:
    """What is known of a page. On a scan `lines` is the OCR layer, which serves for its words."""

    grey: Grey
    lines: Sequence[Line] = ()
    pictures: Sequence[Box] = ()
    scan_side: float | None = None
    """The longer side, in pixels, of a page-filling picture."""
    tags: Sequence[Tagged] = ()
    tagged_captions: Sequence[Box] = ()


def find_regions(survey: Survey) -> list[Region]:
    """In reading order."""
    page, lines, pictures, tags = survey.grey, survey.lines, survey.pictures, survey.tags
    scanned, whole = survey.scan_side is not None, Box(0, 0, *page.shape[::-1])
    hidden = [] if scanned else [*(line.box for line in lines), *pictures]
    blots = find_blots(page, hidden, scanned=scanned)
    em = _em(max(page.shape), [b.box for b in blots] if scanned else [line.box for line in lines])
    texts = sort_lines(_all_lines(blots, lines, em, scanned=scanned), em, survey.tagged_captions)
    drawn = [
        clipped(b, whole) for b in _drawings(blots, pictures, texts, tags, em, scanned=scanned)
    ]
    if _is_one_figure(page, drawn, texts, em, survey.scan_side):
        return [Region(whole, tag=tag_of(whole, tags))]
    alone = [p for p in pictures if not any(share_inside(p, box) > 0.8 for box in drawn)]
    headings = Headings([] if scanned else lines, texts, whole, em)  # OCR knows no styles
    regions = as_figures(drawn, alone, tags, texts, headings, whole, em)
    return [region for region in regions if not _is_ornament(region, whole)]


def _drawings(
    blots: Sequence[Blot],
    pictures: Sequence[Box],
    texts: Texts,
    tags: Sequence[Tagged],
    em: float,
    *,
    scanned: bool,
) -> list[Box]:
    plots = [picture for picture in pictures if has_tick_labels(picture, texts.labels, em)]
    cores, loose = find_cores(blots, plots, texts, em)
    photos = [picture for picture in pictures if picture not in plots]
    cores = [core for core in cores if sum(share_inside(core.box, p) for p in photos) < 0.6]
    cores = cores_as_tagged(cores, [*texts.labels, *loose, *pictures], tags, em)
    boxes = zip(cores, _with_labels(cores, loose, texts, em), strict=True)
    return [box for core, box in boxes if _is_figure(core, box, texts, em, scanned=scanned)]


def _is_ornament(region: Region, page: Box) -> bool:
    """The logo in a running head, or a heading that is set as a picture."""
    if region.tag or (region.caption and is_caption(region.caption.text)):
        return False
    box = region.box
    in_margin = min(box.bottom, page.bottom - box.top) < MARGIN * page.height
    return in_margin or box.height < min(MAX_BANNER * page.height, box.width / FLAT)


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


def _is_figure(core: Core, box: Box, texts: Texts, em: float, *, scanned: bool) -> bool:
    if core.tagged or caption_of(box, texts, em) or has_tick_labels(core.box, texts.labels, em):
        return True
    if scanned and core.box.height < MAX_HANDWRITING * em:
        return False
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
