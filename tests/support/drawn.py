"""Charts drawn with Matplotlib from known tables, and their readings."""

import io
from dataclasses import replace

import matplotlib.style
import pytest
from matplotlib.figure import Figure

from unchart_pipeline import stages
from unchart_pipeline.load import load_picture
from unchart_pipeline.options import Options
from unchart_pipeline.read import read as read_picture

NAMES = ["Oak", "Birch", "Maple", "Willow", "Cedar"]
FIRST = [42, 67, 23, 55, 81]
SECOND = [30, 18, 49, 36, 12]
YEARS = [2015, 2016, 2017, 2018, 2019]
ONE = {(None, name): value for name, value in zip(NAMES, FIRST, strict=True)}
TWO = {
    (series, name): value
    for series, values in (("North", FIRST), ("South", SECOND))
    for name, value in zip(NAMES, values, strict=True)
}
SHARES = {key: 100 * value / sum(FIRST) for key, value in ONE.items()}


def drawn(draw, style="default", size=(6.4, 4.4), dpi=100):
    with matplotlib.style.context(style):
        figure = Figure(size, dpi=dpi, layout="constrained")
        axes = figure.add_subplot()
        axes.set_title("Trees planted")
        draw(axes)
        file = io.BytesIO()
        figure.savefig(file, format="png")
    return file.getvalue()


def detected(data, options=Options()):  # noqa: B008 (frozen)
    """The picture, and the first look at it."""
    pictures = [load_picture(data)]
    [detection] = stages.detect(pictures, stages.classify(pictures), options)
    first = replace(detection, second=None)
    return pictures[0], stages.decode_detection(stages.encode_detection(first))


def read(data, options=Options()):  # noqa: B008 (frozen)
    return read_picture(load_picture(data), options).reading


def table(reading, panel=0):
    return {(row.series, row.label): row.value for row in reading.charts[panel].rows}


def near(truth):
    return pytest.approx(truth, abs=0.012 * max(map(abs, truth.values())))


def scaled(truth, factor):
    return {key: value * factor for key, value in truth.items()}
