"""The detect stage: what is where in a chart, and what its texts say."""

from pipeline.classify import Classification
from pipeline.detect.maps import segment
from pipeline.detect.marks import find_markers, find_plots, find_rectangles, find_swatches, stencil
from pipeline.detect.record import Detection
from pipeline.detect.sizing import segmenter_scale
from pipeline.detect.strands import find_strands
from pipeline.detect.text_lines import find_lines
from pipeline.detect.texts import read_texts
from pipeline.geometry import Picture
from pipeline.layers import Layer
from pipeline.options import Options
from pipeline.straighten import find_skew, straightened

STENCILS: tuple[Layer, ...] = ("pie", "cut", "leader", "area", "whisker", "line")


def detect_one(picture: Picture, classification: Classification, options: Options) -> Detection:
    skew = find_skew(picture)
    picture = straightened(picture, skew)
    maps = segment(picture, segmenter_scale(picture))
    swatches = find_swatches(maps)
    return Detection(
        classification,
        skew,
        maps.pixel,
        texts=read_texts(picture, find_lines(maps), swatches, options),
        plots=find_plots(maps),
        swatches=swatches,
        bars=find_rectangles(maps, "bar"),
        boxes=find_rectangles(maps, "box"),
        markers=find_markers(maps),
        strands=find_strands(maps),
        stencils={layer: stencil(maps, layer) for layer in STENCILS},
    )
