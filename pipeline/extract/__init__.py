"""The extract stage: from what was detected to tables, checks and a status."""

from dataclasses import replace

from pipeline.detect.record import Detection
from pipeline.extract.kinds import READERS
from pipeline.extract.layout import find_plots, settle_kind
from pipeline.extract.outcome import Outcome
from pipeline.extract.panels import Panel, split_panels, with_axes
from pipeline.geometry import Picture
from pipeline.result import Chart, Kind, Reading, Status
from pipeline.straighten import box_in_original, straightened

WITHOUT_NUMBERS: tuple[Kind, ...] = ("map", "table", "venn")
MAX_LABELS = 40


def extract_one(picture: Picture, detection: Detection) -> Reading:
    kind = settle_kind(detection)
    if kind == "other":
        return Reading(kind=kind, status="not_a_chart")
    straight = straightened(picture, detection.skew)
    panels, title = split_panels(straight, detection, find_plots(straight, detection, kind))
    if kind in WITHOUT_NUMBERS:
        labels = [
            t.text
            for t in detection.texts
            if t.role != "title" and t.confidence > 0.8 and not t.text[0].isdigit()
        ]
        return Reading(
            kind=kind,
            status="no_table",
            title=title,
            labels=tuple(dict.fromkeys(labels))[:MAX_LABELS],
        )
    if kind not in ("pie", "radar"):
        panels = with_axes(panels)
    outcomes = [_read(panel, kind) for panel in panels]
    reasons = [
        f"Panel {number}: {doubt}" if len(outcomes) > 1 else doubt
        for number, outcome in enumerate(outcomes, 1)
        for doubt in dict.fromkeys(outcome.doubts)
    ]
    charts = tuple(_in_original(outcome.chart, picture, detection.skew) for outcome in outcomes)
    tables = sum(bool(chart.rows) for chart in charts)
    if 0 < tables < len(charts) and not reasons:
        reasons.append("Some panels gave no table.")
    status: Status = "needs_review" if reasons else "read" if tables else "no_table"
    names = (
        []
        if tables
        else [t.text for panel in panels for t in panel.texts("series_label", "legend_entry")]
    )
    return Reading(
        kind=kind,
        status=status,
        reasons=tuple(reasons),
        title=title,
        charts=charts,
        labels=tuple(dict.fromkeys(names)),
    )


def _read(panel: Panel, kind: Kind) -> Outcome:
    outcome = READERS[kind](panel)
    return replace(outcome, chart=replace(outcome.chart, kind=kind))


def _in_original(chart: Chart, picture: Picture, skew: float) -> Chart:
    rows = (
        replace(row, box=row.box and box_in_original(row.box, picture, skew)) for row in chart.rows
    )
    return replace(chart, rows=tuple(rows))
