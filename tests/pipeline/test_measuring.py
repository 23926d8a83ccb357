"""The geometry that turns pixels into values, each rule on a tiny drawn picture."""

import cv2
import numpy as np
import pytest
import scipy.signal

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.axes.reading import read_axis
from unchart_pipeline.extract.axes.scales import fit_scale
from unchart_pipeline.extract.bars.edges import edge_near
from unchart_pipeline.extract.lines.traces import corners
from unchart_pipeline.extract.peaks import find_peaks
from unchart_pipeline.geometry import Box
from unchart_pipeline.straighten import box_in_original, find_skew, straightened

FINE = 10


def painted(size, *rectangles):
    """Rectangles with edges between pixels, on white."""
    fine = np.full((size * FINE, size * FINE, 3), 255, np.uint8)
    for box, colour in rectangles:
        left, top, right, bottom = (round(edge * FINE) for edge in box)
        fine[top:bottom, left:right] = colour
    return cv2.resize(fine, (size, size), interpolation=cv2.INTER_AREA)


@pytest.mark.parametrize("outline", [0, 1, 2])
def test_an_edge_is_measured_to_a_fraction_of_a_pixel(outline):
    for top in np.random.default_rng(0).uniform(15, 25, 12).round(1):
        bar = Box(10, top, 40, 55)
        picture = painted(
            60, (bar.grown(outline / 2), 0), (bar.grown(-outline / 2), (90, 170, 220))
        )
        assert edge_near(picture, bar, 1, top + 1, 2.2) == pytest.approx(top, abs=0.3)


def test_blank_paper_has_no_edge():
    assert edge_near(painted(60), Box(10, 20, 40, 55), 1, 20, 2) is None


@pytest.mark.parametrize("logarithmic", [False, True])
def test_a_scale_outvotes_a_misread_label(logarithmic):
    random = np.random.default_rng(1)
    for _ in range(100):
        count, pitch = random.integers(5, 12), random.uniform(20, 90)
        levels = np.arange(count) - random.integers(3)
        values = 10.0**levels if logarithmic else levels * 10.0 ** random.integers(-3, 6)
        positions, printed = 40 + pitch * np.arange(count), values.copy()
        wrong = random.integers(count)
        printed[wrong] = 777 * abs(values).max()
        fit = fit_scale(positions + random.normal(0, 0.2, count), printed, 4)
        assert fit.scale.logarithmic == logarithmic
        assert list(fit.agrees) == [i != wrong for i in range(count)]
        assert [fit.scale.position(v) for v in values] == pytest.approx(positions, abs=0.8)
        assert fit.scale.position(fit.scale.value(99.0)) == pytest.approx(99)


def side_axis(labels, zoom=1, lift=0):
    """An axis with a tick mark every 20 pixels and labels from the top down."""
    ticks = [zoom * (20.5 + 20 * i) for i in range(len(labels))]
    marks = [(Box(26 * zoom, y - zoom / 2, 30 * zoom, y + zoom / 2), 0) for y in ticks]
    texts = [
        Text(
            label,
            "y_tick",
            Box(4 * zoom, y - (4 + lift) * zoom, 22 * zoom, y + (4 - lift) * zoom),
            8 * zoom,
        )
        for label, y in zip(labels, ticks, strict=True)
    ]
    plot = Box(30 * zoom, ticks[0], 120 * zoom, ticks[-1])
    return read_axis(painted(130 * zoom, *marks), plot, texts, 1), ticks


@pytest.mark.parametrize("zoom", [1, 2])
def test_a_scale_follows_tick_marks_and_not_the_middle_of_the_text(zoom):
    axis, ticks = side_axis(["30", "20", "10", "0"], zoom, lift=3)
    assert axis.ruled and not axis.doubts
    assert axis.scale.value(ticks[1]) == pytest.approx(20, abs=0.05)


@pytest.mark.parametrize(
    ("labels", "top"),
    [
        (["1,5", "1,0", "0,5", "0,0"], 1.5),
        (["1,500", "1,000", "500", "0"], 1500),
        (["1.500", "1.000", "500", "0"], 1500),
        (["30.000", "20.000", "10.000", "0"], 30_000),
        (["0.003", "0.002", "0.001", "0"], 0.003),
        (["40,000", "30.000", "20,000", "10.000", "0"], 40_000),
        (["1", "8", "6", "4", "2"], 1),
        (["1.5", "10", "0.5", "0"], 1.5),
        (["30", "20", "10", "0", "10"], 30),
    ],
)
def test_the_decimal_mark_is_decided_for_the_whole_axis(labels, top):
    axis, ticks = side_axis(labels)
    assert axis.scale.value(ticks[0]) == pytest.approx(top, rel=0.005)
    assert not axis.doubts


@pytest.mark.parametrize(
    "labels", [["4.000", "3.000", "2.000"], ["80", "70", "60", "50", "0"], ["10", "0"]]
)
def test_an_ambiguous_broken_or_unchecked_axis_is_doubted(labels):
    assert side_axis(labels)[0].doubts


def test_words_make_no_scale():
    assert side_axis(["High", "Middle", "Low"])[0].scale is None


def test_corners_redraw_a_line():
    random = np.random.default_rng(2)
    for _ in range(30):
        knots = np.arange(0, 241, 40)
        heights = random.uniform(20, 60, len(knots)) * (-1) ** np.arange(len(knots))
        points = np.column_stack([np.arange(241), np.interp(np.arange(241), knots, heights)])
        assert corners(points, 0.5) == list(knots)


@pytest.mark.parametrize("degrees", [0, -2.2, 1.3])
def test_a_skewed_scan_is_straightened_and_its_boxes_lead_back(degrees):
    bars = [Box(40 + 60 * i, 60 + 30 * i, 80 + 60 * i, 260) for i in range(4)]
    scan = straightened(painted(300, *((bar, 40) for bar in bars)), degrees)
    skew = find_skew(scan)
    assert skew == pytest.approx(-degrees, abs=0.2)
    left, top, right, bottom = box_in_original(bars[0].grown(-18), scan, skew)
    assert scan[top + 5 : bottom - 5, (left + right) // 2].max() < 60


def test_peaks_are_those_that_scipy_finds():
    random = np.random.default_rng(2)
    for _ in range(300):
        profile = np.repeat(random.uniform(0, 10, 25), random.integers(1, 4, 25))
        limits = {"height": random.uniform(0, 8), "prominence": random.uniform(0, 6)}
        limits["distance"], widest = int(random.integers(1, 9)), int(random.integers(1, 5))
        expected = scipy.signal.find_peaks(profile, plateau_size=(1, widest), **limits)[0]
        assert find_peaks(profile, widest=widest, **limits).tolist() == expected.tolist()
