"""Reads radar charts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.appearance import (
    INK_STEP,
    Appearance,
    distances,
    ink_along,
    lab,
    sampled,
)
from unchart_pipeline.extract.axes.numbers import parse_number
from unchart_pipeline.extract.axes.rings import on_rings
from unchart_pipeline.extract.axes.scales import Scale, fit_scale
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.names import key_inks
from unchart_pipeline.extract.lines.traces import inked_strands
from unchart_pipeline.extract.outcome import Outcome, illegible, measure
from unchart_pipeline.extract.printed import nearest_pairs
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.result import Chart, Row

POINT_ERROR = 2.8  # segmenter pixels
MAX_NOTES = 5
MAX_SPOKES = 40


def read(panel: Panel) -> Outcome:
    chart = Chart(kind="radar", title=panel.title)
    keyed = [key.text.box for key in panel.keys]
    parts = [
        part
        for t in panel.found.texts
        for part in (t.lines if t.role == "title" and t.lines else (t,))
    ]
    texts = [text for text in parts if text.box not in keyed]
    spokes = _spokes([text for text in texts if not parse_number(text.text)])
    if not spokes:
        return Outcome(chart, (Doubt(Code.NO_LABELS, ("spokes",)),))
    names, turns, centre = spokes
    titles = [text.text for text in texts if text.role == "title" and text not in names]
    chart = replace(chart, title=" ".join(titles) or None)
    scale = _scale(panel, centre, [text for text in texts if parse_number(text.text)])
    if not scale:
        return Outcome(
            chart, (Doubt(Code.NO_SCALE, ("radial",)),) if len(texts) > len(names) + 1 else ()
        )
    count = round(2 * np.pi / np.diff(np.sort(turns)).min())
    rings = [number.value for text in texts if (number := parse_number(text.text))]
    centre, scale = on_rings(
        panel.picture, centre, scale, rings, (turns[0], count), panel.found.pixel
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
    unnamed = [Doubt(Code.UNNAMED_SPOKE)] * (count > len(names))
    rows.sort(key=lambda row: series.index(row.series))
    return Outcome(
        replace(chart, rows=tuple(rows)), (Doubt(Code.RADAR), *unnamed, *illegible(names))
    )


def _spokes(texts: list[Text]) -> tuple[list[Text], Floats, Floats] | None:
    """The names that stand evenly around one centre, their spokes' directions, and that centre.
    Titles and notes are let go, one by one, while that helps the rest to fit."""
    if not 3 <= len(texts) <= MAX_SPOKES:
        return None

    def fit(
        names: list[Text], gaps: Sequence[int | None] = (None,)
    ) -> tuple[float, list[Text], Floats, Floats]:
        ways = product((-np.pi / 2, 0), (True, False), gaps)
        trials = (_fitted_spokes(names, *way) for way in ways)
        turns, centre, miss = min(trials, key=lambda trial: trial[2])
        return miss / names[0].height + 0.3 * (len(texts) - len(names)), names, turns, centre

    fits = [fit(texts)]
    while len(fits) <= MAX_NOTES and len(names := fits[-1][1]) > 3:
        fits.append(
            min((fit(names[:i] + names[i + 1 :]) for i in range(len(names))), key=lambda f: f[0])
        )
    miss, names, turns, centre = min(fits, key=lambda f: f[0])
    if miss > 2:  # a name may have been lost
        named = [text for text in texts if text.role not in ("title", "other")]
        gapped = fit(named, range(len(named) + 1)) if len(named) > 3 else fits[0]
        miss, names, turns, centre = (
            gapped if gapped[0] < miss - 1 else (miss, names, turns, centre)
        )
    return (names, turns, centre) if miss < 2.5 else None


def _fitted_spokes(
    names: Sequence[Text], start: float, by_centre: bool, gap: int | None
) -> tuple[Floats, Floats, float]:
    """Even spokes, one of them at `start`, their centre, and how far they pass from the names.
    A name stands on its spoke with its middle, or with its nearer end. Spoke `gap` has none."""
    points = np.array([name.box.centre for name in names])
    seen = np.arctan2(*(points - points.mean(axis=0)).T[::-1])
    step = 2 * np.pi / (len(names) + (gap is not None))
    ranks = np.argsort(np.argsort((seen - start + step / 2) % (2 * np.pi)))
    turns = start + step * (ranks if gap is None else ranks + (ranks >= gap))
    ways = np.column_stack([np.cos(turns), np.sin(turns)])
    if not by_centre:
        sizes = np.array([(name.box.width, name.box.height) for name in names])
        points = points - sizes * np.clip(1.5 * ways, -0.5, 0.5)
    across = ways[:, ::-1] * (1, -1)
    centre = np.linalg.lstsq(across, (across * points).sum(axis=1), rcond=None)[0]
    offsets = points - centre
    misses = np.abs((offsets * across).sum(axis=1)).mean() + 0.5 * np.std(
        (offsets * ways).sum(axis=1)
    )
    return turns, centre, float(misses)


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
    if not fit or sum(fit.agrees) < 3 or fit.scale.logarithmic:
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
    reaches = np.arange(0, 0.75 * max(panel.plot.width, panel.plot.height), 0.5 * pixel)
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
    return {
        i: _on_ink(
            panel, centre, way, float(np.average(reaches[run], weights=contrast[run])), inks[i]
        )
        for i, run in chosen.items()
    }


def _on_ink(panel: Panel, centre: Floats, way: Floats, guess: float, ink: Appearance) -> float:
    """The middle of the series' own colour on the spoke. The network rounds sharp corners off."""
    reaches = guess + np.linspace(-9, 9, 73) * panel.found.pixel
    colours = lab(sampled(panel.picture, centre + way * reaches[:, None])) * (0.75, 1, 1) / INK_STEP
    own = np.flatnonzero(np.linalg.norm(colours - ink.colour[:3], axis=1) < 0.7)
    runs = [run for run in np.split(own, np.flatnonzero(np.diff(own) > 2) + 1) if len(run)]
    return min(
        (float(reaches[run].mean()) for run in runs),
        key=lambda reach: abs(reach - guess),
        default=guess,
    )
