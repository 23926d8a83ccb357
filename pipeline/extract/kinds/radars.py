"""Reads radar charts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pipeline.detect.record import Text
from pipeline.extract.appearance import Appearance, distances, ink_along, lab, sampled
from pipeline.extract.naming import key_inks
from pipeline.extract.numbers import parse_number
from pipeline.extract.outcome import Outcome, illegible, measure
from pipeline.extract.panels import Panel
from pipeline.extract.printed import nearest_pairs
from pipeline.extract.scales import Scale, fit_scale
from pipeline.extract.traces import inked_strands
from pipeline.geometry import Box, Floats
from pipeline.result import Chart, Row

POINT_ERROR = 1.5  # segmenter pixels
UNCHECKED = "Radar charts are measured from their labels and rings alone: check the values."


def read(panel: Panel) -> Outcome:
    chart = Chart(kind="radar", title=panel.title)
    texts = [
        t
        for t in panel.found.texts
        if t.role not in ("title", "legend_entry") and t.box.gap(panel.plot) < 4 * panel.text_height
    ]
    names = [text for text in texts if not parse_number(text.text)]
    if len(names) < 3:
        return Outcome(chart, ("The labels of the spokes could not be read.",))
    centre = _centre(panel, len(names))
    turns = _spoke_turns(centre, names)
    scale = _scale(panel, centre, [text for text in texts if parse_number(text.text)])
    if not scale:
        return Outcome(
            chart, ("The scale could not be read.",) if len(texts) > len(names) + 1 else ()
        )
    strands = inked_strands(panel)
    inks = (
        key_inks(panel) or [max(strands, key=lambda strand: strand.length).ink] if strands else []
    )
    series: list[str | None] = [key.text.text for key in panel.keys] or [None]
    rows = []
    for name, turn in sorted(
        zip(names, turns, strict=True), key=lambda pair: (pair[1] + np.pi / 2 + 0.01) % (2 * np.pi)
    ):
        way = np.array([np.cos(turn), np.sin(turn)])
        for i, reach in _corners(panel, centre, way, inks).items():
            value, uncertainty = measure(scale, reach, POINT_ERROR * panel.found.pixel)
            box = Box.around([centre + way * reach]).grown(3 * panel.found.pixel)
            rows.append(
                Row(
                    series=series[i], label=name.text, value=value, uncertainty=uncertainty, box=box
                )
            )
    rows.sort(key=lambda row: series.index(row.series))
    return Outcome(replace(chart, rows=tuple(rows)), (UNCHECKED, *illegible(names)))


def _centre(panel: Panel, spokes: int) -> Floats:
    """The middle of the web. One with an odd number of straight sides is not centred in its box."""
    plot = panel.plot
    flat = np.cos(np.pi / spokes)
    polygon = spokes % 2 and abs(
        plot.height / plot.width - (1 + flat) / 2 / np.sin(np.pi * (spokes // 2) / spokes)
    ) < abs(plot.height / plot.width - 1)
    guess = np.array([plot.centre[0], plot.top + plot.height / (1 + flat if polygon else 2)])
    # Rings are thin lines all round the true centre, so there the radial profile is sharpest.
    turns, reaches = (
        np.linspace(0, 2 * np.pi, 24 * (not polygon) or spokes, endpoint=False) - np.pi / 2,
        np.arange(0.15 * plot.width, 0.52 * plot.width),
    )
    rays = np.stack([np.cos(turns), np.sin(turns)], axis=1)[:, None] * reaches[:, None]
    for step in (4, 2, 1, 0.5):
        trials = guess + step * panel.found.pixel * np.mgrid[-2:3, -2:3].reshape(2, -1).T
        profiles = np.median(
            sampled(panel.picture, trials[:, None, None] + rays).mean(axis=3), axis=1
        )
        guess = trials[(np.diff(profiles) ** 2).sum(axis=1).argmax()]
    return np.asarray(guess)


def _spoke_turns(centre: Floats, names: Sequence[Text]) -> Floats:
    """Spokes are evenly spread, and one of them points up or right."""
    seen = np.array([np.arctan2(*(np.subtract(text.box.centre, centre))[::-1]) for text in names])
    step = 2 * np.pi / len(names)
    options = [start + np.round((seen - start) / step) * step for start in (-np.pi / 2, 0)]
    return np.asarray(min(options, key=lambda turns: np.abs(turns - seen).sum()))


def _scale(panel: Panel, centre: Floats, numbers: Sequence[Text]) -> Scale | None:
    """From the distance to the centre. Labels sit beside their rings, all at the same offset."""
    if len(numbers) < 3:
        return None
    offsets = np.array([(text.box.left, text.box.centre[1]) for text in numbers]) - centre
    way = np.linalg.svd(offsets - offsets.mean(axis=0))[2][0]
    way = way if offsets.mean(axis=0) @ way > 0 else -way
    way = np.round(way) if np.abs(way).max() > 0.98 else way
    values = np.array([number.value for text in numbers if (number := parse_number(text.text))])
    fit = fit_scale(offsets @ way, values, 0.7 * panel.text_height)
    if not fit or sum(fit.agrees) < 3:
        return None
    at_centre = min(
        (0, values.min(), 2 * np.sort(values)[0] - np.sort(values)[1]),
        key=lambda v: abs(fit.scale.position(v)),
    )
    offset = fit.scale.position(at_centre)
    return fit.scale.shifted(-offset) if abs(offset) < 1.5 * panel.text_height else fit.scale


def _corners(
    panel: Panel, centre: Floats, way: Floats, inks: Sequence[Appearance]
) -> dict[int, float]:
    """For each series, how far out its line meets a spoke."""
    pixel, paper = panel.found.pixel, panel.paper
    reaches = np.arange(0, 0.6 * max(panel.plot.width, panel.plot.height), 0.5 * pixel)
    points = centre + way * reaches[:, None]
    marked = np.flatnonzero(sampled(panel.found.stencil("line"), points / pixel))
    runs = [run for run in np.split(marked, np.flatnonzero(np.diff(marked) > 1) + 1) if len(run)]
    if not runs or not inks:
        return {}
    contrast = np.linalg.norm(lab(sampled(panel.picture, points)) - paper, axis=1) ** 2 + 1
    costs = distances(
        inks, [ink_along(panel.picture, points[run], pixel, paper, None) for run in runs]
    )
    own = dict(nearest_pairs(costs, np.inf if not costs.size else costs.max() + 1))
    chosen = {
        i: runs[own.get(i, int(np.argmax([len(run) for run in runs])))] for i in range(len(inks))
    }
    return {i: float(np.average(reaches[run], weights=contrast[run])) for i, run in chosen.items()}
