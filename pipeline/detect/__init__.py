"""The detect stage: what is where in a chart, and what its texts say."""

from pipeline.classify import Classification
from pipeline.detect.glyphs import with_glyphs
from pipeline.detect.maps import segment
from pipeline.detect.marks import find_markers, find_plots, find_swatches, stencil
from pipeline.detect.record import Detection
from pipeline.detect.rectangles import find_rectangles
from pipeline.detect.sizing import segmenter_scale
from pipeline.detect.strands import find_strands
from pipeline.detect.text_lines import find_lines
from pipeline.detect.texts import read_texts
from pipeline.geometry import Box, Picture
from pipeline.layers import Layer
from pipeline.options import Options
from pipeline.straighten import find_skew, straightened

STENCILS: tuple[Layer, ...] = ("pie", "cut", "leader", "area", "whisker", "line")


def detect_one(picture: Picture, classification: Classification, options: Options) -> Detection:
    skew = find_skew(picture)
    picture = straightened(picture, skew)
    maps = segment(picture, segmenter_scale(picture))
    swatches, lines = find_swatches(maps), find_lines(maps)
    lettered = [Box.around(line.corners(0.3, 0.3, 0.4)) for line in lines]
    bars, boxes = find_rectangles(picture, maps, lettered)
    return Detection(
        classification,
        skew,
        maps.pixel,
        texts=read_texts(picture, with_glyphs(picture, lines, swatches), swatches, options),
        plots=find_plots(maps),
        swatches=swatches,
        bars=bars,
        boxes=boxes,
        markers=find_markers(maps),
        strands=find_strands(maps),
        stencils={layer: stencil(maps, layer) for layer in STENCILS},
    )
