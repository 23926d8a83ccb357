"""The extract stage: from what was detected to tables, checks and a status."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from unchart_pipeline.detect.record import Detection, Text
from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.axes.reading import SUFFIXED
from unchart_pipeline.extract.bars.pyramids import halves_joined
from unchart_pipeline.extract.cells import find_cells
from unchart_pipeline.extract.evidence import Evidence, with_rows, without_rows
from unchart_pipeline.extract.judge import judged
from unchart_pipeline.extract.kinds import read_panel
from unchart_pipeline.extract.layout.panel_axes import with_axes
from unchart_pipeline.extract.layout.panels import Panel, heading, split_panels
from unchart_pipeline.extract.layout.plots import find_plots, kind_of_plot, settle_kind
from unchart_pipeline.extract.notes import find_notes
from unchart_pipeline.extract.outcome import LEGIBLE, Outcome
from unchart_pipeline.extract.printed import printed_values
from unchart_pipeline.extract.scripts import other_script
from unchart_pipeline.extract.sketches import find_sketch
from unchart_pipeline.extract.verify import misfit
from unchart_pipeline.geometry import Box, Picture
from unchart_pipeline.kinds import WITHOUT_AXES, WITHOUT_NUMBERS
from unchart_pipeline.result import Chart, Kind, Reading
from unchart_pipeline.straighten import box_in_original, straightened
from unchart_pipeline.tables import understood

MAX_LABELS = 40


def lay_out(picture: Picture, detection: Detection) -> tuple[Kind, list[Panel], str | None]:
    """The figure's kind, its panels on the straightened picture, and its title."""
    if detection.classification.kind == "other":
        return "other", [], None
    straight = straightened(picture, detection.skew)
    if (kind := settle_kind(straight, detection)) == "other":
        return kind, [], None
    panels, title = split_panels(straight, detection, find_plots(straight, detection, kind))
    return kind, panels if kind in WITHOUT_AXES and len(panels) == 1 else with_axes(panels), title


def extract_one(picture: Picture, detection: Detection) -> Reading:
    return judged(*examine(picture, detection))


def examine(picture: Picture, detection: Detection) -> tuple[Reading, Evidence]:
    """A reading that has no confidence yet, and all that speaks for or against it."""
    kind, panels, title = lay_out(picture, detection)
    doubts: list[tuple[str, Doubt]] = []
    if kind == "other":
        reading = Reading(kind=kind, status="not_a_chart")
    elif kind in WITHOUT_NUMBERS:
        reading = _texts_alone(detection, kind)
    else:
        kinds = [kind_of_plot(p.plot, detection, kind) if len(panels) > 1 else kind for p in panels]
        outcomes = list(map(read_panel, panels, kinds))
        if len(panels) == 1 and outcomes[0][0].chart.kind == "scatter":
            kind = "scatter"  # a dot plot, whose intervals look like lines
        charts = [[outcome.chart for outcome in own] for own in outcomes]
        reading = _of_charts(kind, panels, list(chain(*charts)), title, detection.texts)
        doubts = _doubts(panels, outcomes)
        if reading.status == "read":
            doubts = [("", doubt) for doubt in other_script(detection.texts)] + doubts
        if doubts:
            spots = {f"{prefix}{doubt}": doubt.box for prefix, doubt in doubts}
            reading = replace(
                reading, status="needs_review", reasons=tuple(spots), spots=tuple(spots.values())
            )
        elif reading.status == "no_table" and kind in ("line", "area"):
            reading = replace(reading, sketches=tuple(map(find_sketch, panels)))
    if any(chart.rows for chart in reading.charts):
        misfits = list(map(misfit, panels, charts))
        evidence = with_rows(reading, panels, [doubt for _, doubt in doubts], misfits)
    else:
        evidence = without_rows(reading, detection)
    return _in_original(reading, picture, detection.skew), {
        k: float(v) for k, v in evidence.items() if v
    }


def _of_charts(
    kind: Kind,
    panels: Sequence[Panel],
    charts: Sequence[Chart],
    title: str | None,
    texts: Sequence[Text],
) -> Reading:
    alone = len(panels) == 1
    reading = Reading(
        kind=kind,
        status="read",
        title=charts[0].title if alone else title,
        subtitle=heading(panels[0].found.texts, panels[0].plot)[1] if alone else None,
        notes=find_notes(panels, charts),
        charts=tuple(halves_joined(panels, charts)),
    )
    if any(chart.rows for chart in charts):
        axes = [axis for panel in panels for axis in (panel.x, panel.y, panel.second_y)]
        printed = (v.text.text for panel in panels for v in printed_values(panel.found.texts))
        remarks = [t.text for t in texts if t.role in ("other", "title", "x_tick", "y_tick")]
        multiplied = any(axis.multiplied for axis in axes) or any(map(SUFFIXED.search, printed))
        return understood(reading, range(len(charts) * multiplied), remarks)
    names = (t.text for panel in panels for t in panel.texts("series_label", "legend_entry"))
    return replace(reading, status="no_table", labels=tuple(dict.fromkeys(names)))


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


def _doubts(panels: Sequence[Panel], read: Sequence[Sequence[Outcome]]) -> list[tuple[str, Doubt]]:
    """Each with the words that say which panel it is in, and with a box."""
    if not panels:
        return [("", Doubt(Code.NO_PIE))]
    doubts = [
        (f"Panel {number}: " * (len(panels) > 1), replace(doubt, box=doubt.box or panel.plot))
        for number, (panel, outcomes) in enumerate(zip(panels, read, strict=True), 1)
        for outcome in outcomes
        for doubt in outcome.doubts
    ]
    tables = sum(bool(outcomes[0].chart.rows) for outcomes in read)
    return doubts or [("", Doubt(Code.EMPTY_PANEL))] * (0 < tables < len(panels))


def _in_original(reading: Reading, picture: Picture, skew: float) -> Reading:
    def moved(box: Box | None) -> Box | None:
        return box and box_in_original(box, picture, skew)

    charts = (
        replace(chart, rows=tuple(replace(row, box=moved(row.box)) for row in chart.rows))
        for chart in reading.charts
    )
    return replace(reading, charts=tuple(charts), spots=tuple(map(moved, reading.spots)))
