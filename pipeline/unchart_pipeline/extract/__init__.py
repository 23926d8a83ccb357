"""The extract stage: from what was detected to tables, checks and a status."""

from collections.abc import Sequence
from dataclasses import replace

from unchart_pipeline.detect.record import Detection
from unchart_pipeline.extract.cells import find_cells
from unchart_pipeline.extract.kinds import read_panel
from unchart_pipeline.extract.layout.panel_axes import with_axes
from unchart_pipeline.extract.layout.panels import Panel, split_panels
from unchart_pipeline.extract.layout.plots import find_plots, settle_kind
from unchart_pipeline.extract.outcome import LEGIBLE, Outcome
from unchart_pipeline.extract.sketches import find_sketch
from unchart_pipeline.extract.spots import spot_of
from unchart_pipeline.geometry import Box, Picture
from unchart_pipeline.result import Chart, Kind, Reading
from unchart_pipeline.straighten import box_in_original, straightened

WITHOUT_NUMBERS: tuple[Kind, ...] = ("map", "table", "venn")
MAX_LABELS = 40


def lay_out(picture: Picture, detection: Detection) -> tuple[Kind, list[Panel], str | None]:
    """The figure's kind, its panels on the straightened picture, and its title."""
    kind, straight = settle_kind(detection), straightened(picture, detection.skew)
    panels, title = split_panels(straight, detection, find_plots(straight, detection, kind))
    return (
        kind,
        panels if kind in ("pie", "radar", "other", *WITHOUT_NUMBERS) else with_axes(panels),
        title,
    )


def extract_one(picture: Picture, detection: Detection) -> Reading:
    kind, panels, title = lay_out(picture, detection)
    if kind == "other":
        return Reading(kind=kind, status="not_a_chart")
    if not panels:
        return Reading(kind=kind, status="needs_review", reasons=("No pie was found.",))
    if kind in WITHOUT_NUMBERS:
        return _texts_alone(detection, kind)
    outcomes = [read_panel(panel, kind) for panel in panels]
    spots = _reasons(panels, outcomes)
    reasons = tuple(spots)
    charts = tuple(
        _in_original(outcome.chart, picture, detection.skew) for own in outcomes for outcome in own
    )
    title = charts[0].title if len(panels) == 1 else title
    boxes = tuple(box and box_in_original(box, picture, detection.skew) for box in spots.values())
    reading = Reading(
        kind=kind, status="read", reasons=reasons, spots=boxes, title=title, charts=charts
    )
    if any(chart.rows for chart in charts):
        return replace(reading, status="needs_review") if reasons else reading
    names = (t.text for panel in panels for t in panel.texts("series_label", "legend_entry"))
    curved = kind in ("line", "area") and not reasons
    return replace(
        reading,
        status="needs_review" if reasons else "no_table",
        labels=tuple(dict.fromkeys(names)),
        sketches=tuple(find_sketch(panel) for panel in panels) if curved else (),
    )


def _texts_alone(detection: Detection, kind: Kind) -> Reading:
    """A title is a text of that role with nothing above it or beside it."""
    texts, title = sorted(detection.texts, key=lambda text: text.box.top), None
    if len(texts) > 1 and texts[0].role == "title" and texts[1].box.top > texts[0].box.bottom:
        title = texts.pop(0).text
    if kind == "table":
        return Reading(kind=kind, status="no_table", title=title, cells=find_cells(texts))
    names = (t.text for t in texts if t.confidence > LEGIBLE and t.text[0].isalpha())
    labels = tuple(dict.fromkeys(names))[:MAX_LABELS]
    return Reading(kind=kind, status="no_table", title=title, labels=labels)


def _reasons(panels: Sequence[Panel], read: Sequence[Sequence[Outcome]]) -> dict[str, Box | None]:
    """Each with the spot that it is about."""
    reasons: dict[str, Box | None] = {
        f"Panel {number}: {doubt}" if len(panels) > 1 else doubt: spot_of(
            doubt, panel, outcome.chart
        )
        for number, (panel, outcomes) in enumerate(zip(panels, read, strict=True), 1)
        for outcome in outcomes
        for doubt in outcome.doubts
    }
    tables = sum(bool(outcomes[0].chart.rows) for outcomes in read)
    if 0 < tables < len(panels) and not reasons:
        reasons["Some panels gave no table."] = None
    return reasons


def _in_original(chart: Chart, picture: Picture, skew: float) -> Chart:
    rows = (
        replace(row, box=row.box and box_in_original(row.box, picture, skew)) for row in chart.rows
    )
    return replace(chart, rows=tuple(rows))
