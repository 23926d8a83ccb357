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
from unchart_pipeline.detect.record import Detection
from unchart_pipeline.detect.rectangles import find_rectangles
from unchart_pipeline.detect.sideways import level_letters, looks_sideways
from unchart_pipeline.detect.sizing import segmenter_scale
from unchart_pipeline.detect.squares import with_square_keys
from unchart_pipeline.detect.strands import find_strands
from unchart_pipeline.detect.text_lines import TextLine, clear_of_keys, find_lines
from unchart_pipeline.detect.texts import as_texts, read_all
from unchart_pipeline.detect.typeset import typeset_lines
from unchart_pipeline.geometry import Box, Picture
from unchart_pipeline.kinds import FILLED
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
    found = _detect(pictures, classifications, [*map(find_skew, pictures)], options, runs)
    for i, first in enumerate(found):
        if looks_sideways(first.texts):
            skews = [first.skew + 90, first.skew - 90]
            kinds = classify([straightened(pictures[i], skew) for skew in skews])
            turned = _detect([pictures[i]] * 2, kinds, skews, options, ())
            found[i] = max(first, *turned, key=lambda own: level_letters(own.texts))
    return found


def _detect(
    pictures: Sequence[Picture],
    classifications: Sequence[Classification],
    skews: Sequence[float],
    options: Options,
    runs: Sequence[Runs],
) -> list[Detection]:
    straight = [straightened(*pair) for pair in zip(pictures, skews, strict=True)]
    marked = {
        i: _marks(straight[i], maps, Detection(classifications[i], skews[i], maps.pixel))
        for i, maps in segment(straight, [segmenter_scale(picture) for picture in straight])
    }
    sorted_lines = [
        typeset_lines(marked[i][1], () if skews[i] else own, len(straight[i]) / len(pictures[i]))
        for i, own in enumerate(runs or [()] * len(pictures))
    ]
    reads = read_all(straight, [unknown for _, unknown in sorted_lines], options)
    return [
        replace(found, texts=as_texts(straight[i], sorted_lines[i][0] + reads[i], found.swatches))
        for i, (found, _) in sorted(marked.items())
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
        boxes=boxes,
        markers=find_markers(maps),
        strands=find_strands(maps),
        stencils={layer: stencil(maps, layer) for layer in STENCILS},
    )
    keys = [swatch.box for swatch in swatches]
    return found, [clear_of_keys(line, keys) for line in with_glyphs(picture, lines, swatches)]
