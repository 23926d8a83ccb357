"""Reads scatter and bubble charts, and dot plots."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.appearance import (
    delta_e,
    lab,
    sampled,
)
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.alike_markers import with_alike_markers
from unchart_pipeline.extract.lines.bubbles import with_bubbles
from unchart_pipeline.extract.lines.leftovers import has_loose_points
from unchart_pipeline.extract.lines.piles import counted_piles
from unchart_pipeline.extract.lines.point_names import point_series
from unchart_pipeline.extract.lines.rows import (
    Place,
    is_continuous,
    point_rows,
    too_flat,
    unscaled,
    with_error_bars,
)
from unchart_pipeline.extract.lines.shapes import stamps, unlikeness
from unchart_pipeline.extract.lines.solid_markers import with_solid_markers
from unchart_pipeline.extract.outcome import Outcome
from unchart_pipeline.geometry import Floats
from unchart_pipeline.result import Row

SURE = 0.6  # the confidence of a marker that needs no other evidence
ODD = 0.07  # unlikeness to the usual marker of a series
BUBBLES = 1.7  # the ratio of large to small radii from which size is a value
MAX_RADIUS = 40  # segmenter pixels
SPECK = 0.12  # of a usual marker's ink


def read_sure_points(panel: Panel) -> Outcome | None:
    """Without the doubtful markers, which may be the dots of a line or parts of letters."""
    sure = tuple(marker for marker in panel.found.markers if marker.confidence > SURE)
    return _read(panel.finding(markers=sure)) if sure else None


def read(panel: Panel) -> Outcome:
    panel = with_bubbles(_without_specks(panel))
    if not any(marker.box.width for marker in panel.found.markers):
        panel = with_alike_markers(with_solid_markers(panel))
    return _read(panel)


def _read(panel: Panel) -> Outcome:
    chart = panel.empty_chart("scatter")
    panel = replace(panel, y=panel.y.even_or_not())
    centres = np.array([marker.box.centre for marker in panel.found.markers]).reshape(-1, 2)
    if piles := counted_piles(panel, centres):
        return Outcome(replace(chart, rows=piles), (Doubt(Code.COUNTED_DOTS),))
    if outcome := unscaled(panel, chart):
        return outcome
    if not len(centres):
        return Outcome(chart, (Doubt(Code.NO_MARKS, ("points",)),))
    names, doubts = point_series(panel, centres)
    rims = np.array([marker.box.width / 2 for marker in panel.found.markers])
    radii = np.where(rims > 0, rims, _radii(panel, centres))
    sized = (
        rims.any()
        and len(radii) > 3
        and np.percentile(radii, 85)
        > BUBBLES * max(float(np.percentile(radii, 15)), 2 * panel.found.pixel)
    )
    rows: list[Row] = []
    for name in dict.fromkeys(names):
        own = sorted(
            (i for i, other in enumerate(names) if other == name), key=lambda i: centres[i, 0]
        )
        found, more = _rows(panel, name, centres[own])
        if sized:
            found = [
                replace(row, size=round(100 * (radii[i] / radii.max()) ** 2))
                for row, i in zip(found, own, strict=True)
            ]
        rows += with_error_bars(panel, found, panel.y)
        doubts += more
    if not sized and _are_crowded(panel, centres, names, radii):
        doubts.append(Doubt(Code.CROWDED_POINTS))
    elif not sized and (len(rows) < 3 or has_loose_points(panel, float(np.median(radii)))):
        doubts.append(Doubt(Code.UNUSED_POINT))
    if sized:
        doubts.append(Doubt(Code.BUBBLES))
    return Outcome(replace(chart, rows=tuple(rows)), (*doubts, *too_flat(rows)))


def _without_specks(panel: Panel) -> Panel:
    """The dots of a grid are taken for markers, but hold far less ink than the real ones."""
    markers = panel.found.markers
    if len(markers) < 5:
        return panel
    centres = np.array([marker.box.centre for marker in markers])
    inks = (stamps(panel, centres, 6 * panel.found.pixel) ** 2).sum(axis=1)
    least = SPECK * np.percentile(inks, 70)
    kept = (m for m, ink in zip(markers, inks, strict=True) if ink > least or m.confidence > 0.7)
    return replace(panel, found=replace(panel.found, markers=tuple(kept)))


def _are_crowded(panel: Panel, centres: Floats, names: Sequence[str | None], radii: Floats) -> bool:
    """A marker that looks unlike the others of its series has another under it, or is none."""
    apart = np.linalg.norm(centres[:, None] - centres, axis=2) + np.eye(len(centres)) * 1e9
    found = stamps(panel, centres, max(1.5 * float(np.median(radii)), 4 * panel.found.pixel))
    for name in set(names):
        own = found[[other == name for other in names]]
        if unlikeness(own, np.median(own, axis=0)[None]).max() > ODD:
            return True
    return bool((apart < 0.8 * (radii[:, None] + radii)).any())


def _rows(panel: Panel, name: str | None, points: Floats) -> tuple[list[Row], list[Doubt]]:
    if is_continuous(panel.x):
        rows, doubts = point_rows(panel, name, points, panel.y)
        return [replace(row, label=None) for row in rows], doubts
    nearest = np.abs(points[:, :1] - panel.x.positions).argmin(axis=1)
    rows = point_rows(panel, name, points, panel.y)[0]
    spots = [Place(panel.x.labels[i].text) for i in nearest]
    doubts = [panel.x.doubt(Code.NEAREST_LABEL)]
    return [
        replace(row, label=spot.label, x=None) for row, spot in zip(rows, spots, strict=True)
    ], doubts


def _radii(panel: Panel, centres: Floats) -> Floats:
    """How far each marker's own colour reaches in most directions."""
    turns, steps = (
        np.linspace(0, 2 * np.pi, 12, endpoint=False),
        np.arange(0, MAX_RADIUS, 0.5) * panel.found.pixel,
    )
    rays = np.stack([np.cos(turns), np.sin(turns)], axis=1)[:, None] * steps[:, None]
    colours = lab(sampled(panel.picture, centres[:, None, None] + rays))
    changed = delta_e(colours - colours[:, :, :1]) > 18
    changed[..., -1] = True
    return np.asarray(np.percentile(steps[changed.argmax(axis=2)], 35, axis=1))
