"""The detect stage: what is where in a chart, and what its texts say."""

from collections.abc import Sequence
from dataclasses import replace

from unchart_pipeline.classify import Classification, classify
from unchart_pipeline.detect.glyphs import with_glyphs
from unchart_pipeline.detect.maps import Maps, segment
from unchart_pipeline.detect.marks import (
    find_markers,
    find_plots,
    find_swatches,
    stencil,
)
from unchart_pipeline.detect.outlines import find_outlines
from unchart_pipeline.detect.recall import recalled
from unchart_pipeline.detect.record import Detection
from unchart_pipeline.detect.rectangles import find_rectangles
from unchart_pipeline.detect.sideways import level_letters, looks_sideways
from unchart_pipeline.detect.sizing import second_size, segmenter_scale
from unchart_pipeline.detect.squares import with_square_keys
from unchart_pipeline.detect.strands import find_strands
from unchart_pipeline.detect.text_lines import TextLine, clear_of_keys, find_lines
from unchart_pipeline.detect.texts import as_texts, read_all
from unchart_pipeline.detect.typeset import typeset_lines
from unchart_pipeline.geometry import Box, Picture
from unchart_pipeline.kinds import FILLED, WITHOUT_NUMBERS
from unchart_pipeline.layers import Layer
from unchart_pipeline.options import Options
from unchart_pipeline.runs import Runs
from unchart_pipeline.straighten import find_skew, straightened

STENCILS: tuple[Layer, ...] = ("pie", "cut", "leader", "area", "whisker", "line")


def detect(
    pictures: Sequence[Picture],
    classifications: Sequence[Classification],
    options: Options,
    runs: Sequence[Runs] = (),
) -> list[Detection]:
    """Each network sees the pictures together, so that a GPU can be filled.

    `runs` has for each the text that its file sets over it.
    """
    runs = runs or [()] * len(pictures)
    blanks = map(Detection, classifications, map(find_skew, pictures))
    found = _looked_at(pictures, list(blanks), options, runs)
    for i, first in enumerate(found):
        if looks_sideways(first.texts):
            skews = [first.skew + 90, first.skew - 90]
            kinds = classify([straightened(pictures[i], skew) for skew in skews])
            blanks = map(Detection, kinds, skews)
            turned = _looked_at([pictures[i]] * 2, list(blanks), options, [()] * 2)
            found[i] = max(first, *turned, key=lambda own: level_letters(own.texts))
    return with_second_looks(pictures, found, options, runs)


def with_second_looks(
    pictures: Sequence[Picture], found: Sequence[Detection], options: Options, runs: Sequence[Runs]
) -> list[Detection]:
    """At another size the segmenter makes other mistakes."""
    charts = [i for i, own in enumerate(found) if _may_have_table(own)]
    again = _looked_at(
        [pictures[i] for i in charts],
        [found[i] for i in charts],
        options,
        [runs[i] for i in charts],
    )
    seconds = dict(zip(charts, again, strict=True))
    return [replace(own, second=seconds.get(i)) for i, own in enumerate(found)]


def _next_pixel(straight: Picture, before: Detection) -> float:
    if before.stencils:
        return before.pixel / second_size(before.stencil("line").size)
    return 1 / segmenter_scale(straight)


def _may_have_table(found: Detection) -> bool:
    numbered = any(letter.isdigit() for text in found.texts for letter in text.text)
    kind = found.classification.kind
    return kind not in WITHOUT_NUMBERS and (numbered or kind == "pie")


def _looked_at(
    pictures: Sequence[Picture], before: Sequence[Detection], options: Options, runs: Sequence[Runs]
) -> list[Detection]:
    """`before` has each picture's kind and turn, and all that an earlier look found."""
    straight = [straightened(own, known.skew) for own, known in zip(pictures, before, strict=True)]
    before = [
        replace(own, pixel=_next_pixel(picture, own))
        for picture, own in zip(straight, before, strict=True)
    ]
    marked, known, unknown = {}, {}, {}
    for i, maps in segment(straight, [1 / own.pixel for own in before]):
        marked[i], lines = _marks(straight[i], maps, before[i])
        scale = len(straight[i]) / len(pictures[i])
        typeset, lines = typeset_lines(lines, () if before[i].skew else runs[i], scale)
        clear, unknown[i] = recalled(lines, before[i].texts)
        known[i] = typeset + clear
    order = range(len(pictures))
    alphabets: Sequence[str | None] = [own.alphabet for own in before if own.stencils]
    reads, alphabets = read_all(straight, [unknown[i] for i in order], alphabets, options)
    return [
        replace(
            marked[i],
            texts=as_texts(straight[i], known[i] + reads[i], marked[i].swatches),
            alphabet=alphabets[i],
        )
        for i in order
    ]


def _marks(picture: Picture, maps: Maps, blank: Detection) -> tuple[Detection, list[TextLine]]:
    """All but the texts, and the lines that have yet to be read."""
    lines, swatches = find_lines(maps), find_swatches(maps)
    if blank.classification.kind in FILLED:
        lines, swatches = with_square_keys(picture, lines, swatches)
    lettered = [Box.around(line.corners(0.3, 0.3, 0.4)) for line in lines]
    bars, boxes = find_rectangles(picture, maps, lettered)
    found = replace(
        blank,
        plots=find_plots(maps),
        swatches=swatches,
        bars=bars,
        outlines=find_outlines(maps),
        boxes=boxes,
        markers=find_markers(maps),
        strands=find_strands(maps),
        stencils={layer: stencil(maps, layer) for layer in STENCILS},
    )
    keys = [swatch.box for swatch in swatches]
    return found, [clear_of_keys(line, keys) for line in with_glyphs(picture, lines, swatches)]
