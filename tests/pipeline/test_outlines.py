"""Bars by the edges that the segmenter gives them."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from tests.support.drawn import FIRST, NAMES, ONE, detected, drawn, near, table
from unchart_pipeline.detect.maps import Maps
from unchart_pipeline.detect.outlines import find_outlines
from unchart_pipeline.detect.record import Mark
from unchart_pipeline.extract import extract_one
from unchart_pipeline.extract.verify import unmatched
from unchart_pipeline.geometry import Box
from unchart_pipeline.layers import LOG_SHIFT, LOOK_SIZE, ROLE_CELL

SIDE = 240


def exact_maps(bars):
    """As a faultless network would give them, but for leaving no gap between bars."""
    y, x = np.mgrid[:SIDE, :SIDE]
    chance, shapes = np.zeros((SIDE, SIDE)), np.zeros((SIDE, SIDE, 4))
    for bar in bars:
        reach = np.stack([x - bar.left, y - bar.top, bar.right - x, bar.bottom - y], axis=-1)
        inside = (reach >= 0).all(axis=-1)
        chance[inside], shapes[inside] = 1, np.log1p(reach[inside]) - LOG_SHIFT
    looks = np.zeros((SIDE, SIDE, LOOK_SIZE))
    return Maps(1, looks, looks, looks, shapes[2::ROLE_CELL, 2::ROLE_CELL], {"bar": chance})


@pytest.mark.parametrize("seed", range(20))
def test_stacks_that_touch_are_parted_by_their_edges(seed):
    random = np.random.default_rng(seed)
    xs, bars = np.cumsum(random.uniform(9, 38, 6)), []
    for left, right in pairwise(xs):
        ys = 230 - np.cumsum([0, *random.uniform(9, 70, 3)])
        bars += [Box(left, ys[i + 1], right, ys[i]) for i in range(3)]
    found = np.array([bar.box for bar in find_outlines(exact_maps(bars))])
    assert len(found) == len(bars)
    assert np.abs(found[:, None] - np.array(bars)).max(axis=2).min(axis=0).max() < 0.01


def test_bars_and_outlines_are_matched_both_ways():
    bars = [Box(0, 0, 20, 100), Box(30, 40, 50, 100)]
    boxes = [Box(1, 2, 21, 100), Box(30, 70, 50, 100), Box(60, 0, 80, 100), Box(90, 0, 99, 100)]
    assert unmatched(bars, [Mark(box, (), 1) for box in boxes]) == (0.5, 0.75)


def test_outlines_stand_in_for_bars_that_the_patches_lost():
    picture, detection = detected(drawn(lambda axes: axes.bar(NAMES, FIRST, hatch="xx")))
    reading = extract_one(picture, replace(detection, bars=detection.bars[:2]))
    assert table(reading) == near(ONE)
    assert reading.status == "needs_review"


def test_lying_bars_with_long_error_bars_are_no_boxes():
    picture, detection = detected(drawn(lambda axes: axes.barh([*NAMES, "Elm"], [*FIRST, 35])))
    reading = extract_one(picture, replace(detection, bars=(), outlines=(), boxes=detection.bars))
    assert reading.kind == "bar"
    assert table(reading) == near(ONE | {(None, "Elm"): 35})
