"""What a figure is called: its caption, else the heading over it or at the head of its row."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median

from unchart_pipeline.books.pdf.lines import Line, Style, Texts, as_one
from unchart_pipeline.geometry import Box

# In em:
MAX_CAPTION_GAP = 8
MAX_HEADING_GAP = 7  # which leaves room for a subtitle
MAX_ROW_GAP = 16
ALIGNED = 3
RUNNING_HEAD = 0.08  # of the page's height
HEAD = 0.25  # of a figure's height, in which its own title stands
STANDS_OUT = 1.05  # times the prominence of the figure's labels
AS_PROMINENT, BOLD = 0.75, 1.35
MAX_LINES = 4
TYPEWRITER = re.compile(rb"(?i)mon[ol](?!t)|courier|consol|menlo|[mf]tt\d")  # code, as a rule
WORD = re.compile(r"[^\W\d]{3}")


def caption_of(box: Box, texts: Texts, em: float) -> Line | None:
    """The nearest, with a preference for one below."""

    def distance(caption: Line) -> float:
        below = caption.box.centre[1] > box.bottom and caption.box.overlap(box, 0) > 0
        return box.gap(caption.box) * (1 if below else 2)

    nearest = min(texts.captions, key=distance, default=None)
    return nearest if nearest and distance(nearest) <= MAX_CAPTION_GAP * em else None


class Headings:
    """A heading is a few lines in one style, which is not that of the body text."""

    def __init__(self, lines: Sequence[Line], texts: Texts, page: Box, em: float) -> None:
        prose = set(texts.prose)
        styles = Counter(line.style for line in lines if line.box in prose)
        body = {style for style, count in styles.most_common(1) if count > MAX_LINES}
        self._lines, self._em = [line for line in lines if line.style], em
        self._body = [line.box for line in lines if line.style in body and line.box in prose]
        self._running_head = RUNNING_HEAD * page.height
        level = [line for line in self._lines if line.box.width > line.box.height]
        self._headings = [
            heading
            for block in _blocks(level)
            if len(block) <= MAX_LINES and not any(line.box in self._body for line in block)
            if WORD.search((heading := as_one(block, lines)).text)
            and not (heading.style and TYPEWRITER.search(heading.style.font))
            and not heading.text.endswith((".", ":"))
            and not any(heading.box.shared_area(caption.box) for caption in texts.captions)
        ]

    def of(self, figure: Box, others: Sequence[Box]) -> Line | None:
        labels = [_prominence(line.style) for line in self._lines if _holds(figure, line)]
        usual = labels if len(labels) > MAX_LINES else [_prominence(x.style) for x in self._lines]
        least = STANDS_OUT * median(usual or [0])
        inside = [heading for heading in self._headings if _holds(figure, heading)]
        free = [
            heading
            for heading in self._headings
            if _prominence(heading.style) > least
            and (heading in inside or not any(_holds(other, heading) for other in others))
            and not _has_peer(heading, inside)
            and not any(map(_between(heading.box, figure).shared_area, [*self._body, *others]))
        ]
        over = [heading for heading in free if self._is_over(heading.box, figure)]
        if not over:
            beside = (heading for heading in free if self._heads_row(heading.box, figure))
            return min(beside, key=lambda heading: heading.box.top, default=None)
        most = max(_prominence(heading.style) for heading in over)
        prominent = (h for h in over if _prominence(h.style) >= AS_PROMINENT * most)
        return max(prominent, key=lambda heading: len(heading.text))

    def _is_over(self, box: Box, figure: Box) -> bool:
        near = -MAX_HEADING_GAP * self._em < box.bottom - figure.top < HEAD * figure.height
        shifts = box.left - figure.left, box.centre[0] - figure.centre[0]
        aligned = min(map(abs, shifts)) < ALIGNED * self._em
        near &= box.centre[1] > min(self._running_head, figure.top)
        return near and (aligned or box.overlap(figure, 0) > figure.width / 2)

    def _heads_row(self, box: Box, figure: Box) -> bool:
        level = abs(box.top - figure.top) < ALIGNED * self._em
        return level and 0 < figure.left - box.right < MAX_ROW_GAP * self._em


def _blocks(lines: Sequence[Line]) -> Iterator[list[Line]]:
    rest = sorted(lines, key=lambda line: line.box.top)
    while rest:
        block = [rest.pop(0)]
        while (index := _follower(block[-1], rest)) is not None:
            block.append(rest.pop(index))
        yield block


def _follower(last: Line, rest: Sequence[Line]) -> int | None:
    for index, line in enumerate(rest):
        if line.box.top > last.box.bottom + last.box.height:
            break
        if _alike(line.style, last.style) and line.box.overlap(last.box, 0) > 0:
            return index
    return None


def _alike(one: Style | None, other: Style | None) -> bool:
    """A bold heading may go on in italics. Under one that is not bold, they are a subtitle."""
    both_bold = one and other and one.bold and other.bold and one.size == other.size
    return one == other or bool(both_bold)


def _has_peer(heading: Line, inside: Sequence[Line]) -> bool:
    """Texts of one style side by side in a figure name its panels or columns, not the whole."""
    return heading in inside and any(
        other != heading
        and other.style == heading.style
        and abs(other.box.top - heading.box.top) < heading.box.height / 2
        for other in inside
    )


def _prominence(style: Style | None) -> float:
    return style.size * (BOLD if style.bold else 1) if style else 0


def _holds(figure: Box, line: Line) -> bool:
    return figure.contains(line.box.centre)


def _between(heading: Box, figure: Box) -> Box:
    """It has no area where the heading is not over the figure."""
    left, right = max(heading.left, figure.left), min(heading.right, figure.right)
    return Box(left, heading.bottom, right, figure.top)
