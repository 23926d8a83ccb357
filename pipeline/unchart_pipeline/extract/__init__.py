"""The extract stage: from what was detected to tables, checks and a status.

Each look at the figure is laid out and read in the usual way. Where that leaves doubt, it is read
again as each other kind that its marks allow, and in each rival way. All readings are drawn back
over the picture and compared with the other look, and the evidence chooses one and gives it its
confidence.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from unchart_pipeline.detect.record import Detection, Text
from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.agreement import agreement
from unchart_pipeline.extract.axes.reading import SUFFIXED
from unchart_pipeline.extract.bars.pyramids import halves_joined
from unchart_pipeline.extract.choosing import Attempt, contenders, merit
from unchart_pipeline.extract.evidence import with_rows, without_rows
from unchart_pipeline.extract.faint_names import with_faint_names
from unchart_pipeline.extract.judge import judged
from unchart_pipeline.extract.kinds import read_panel
from unchart_pipeline.extract.layout.figure import Figure
from unchart_pipeline.extract.layout.kind import kind_of_plot, rival_kinds, settle_kind
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.namesakes import with_namesakes
from unchart_pipeline.extract.notes import find_notes, loose_texts
from unchart_pipeline.extract.outcome import Outcome
from unchart_pipeline.extract.printed import printed_values
from unchart_pipeline.extract.scripts import other_script
from unchart_pipeline.extract.sketches import find_sketch
from unchart_pipeline.extract.unmeasured import texts_alone
from unchart_pipeline.extract.verify import misfit
from unchart_pipeline.extract.ways import WAYS, read_another_way
from unchart_pipeline.geometry import Box, Picture
from unchart_pipeline.kinds import WITHOUT_NUMBERS
from unchart_pipeline.result import Chart, Kind, Reading
from unchart_pipeline.straighten import box_in_original
from unchart_pipeline.tables import understood

PIECES = 25  # of bars; among so many, bars under a curve are likely
LIKELY = 0.15  # the classifier's score from which a rival kind is tried in every way

Outcomes = Sequence[Sequence[Outcome]]
"""Each panel's charts."""


def lay_out(picture: Picture, detection: Detection) -> list[Panel]:
    """The panels on the straightened picture."""
    figure = Figure(picture, detection)
    return figure.panels(settle_kind(figure))[0]


def extract_one(picture: Picture, detection: Detection) -> Reading:
    return extract_with_look(picture, detection)[0]


def extract_with_look(picture: Picture, detection: Detection) -> tuple[Reading, Detection]:
    """The reading, and the one look that it came from, which an editor's fixes then change."""
    best = max(all_attempts(picture, detection), key=merit)
    return with_faint_names(judged(best.reading, best.evidence), best.look, picture), best.look


def all_attempts(picture: Picture, detection: Detection) -> list[Attempt]:
    looks = replace(detection, second=None), detection.second
    return contenders(attempts(picture, look) for look in looks if look)


def attempts(picture: Picture, detection: Detection) -> Iterator[Attempt]:
    """The usual reading, and then its rivals that have rows."""
    figure = Figure(picture, detection)
    kind, scores = settle_kind(figure), detection.classification.scores
    own = _attempts_as(figure, kind)
    yield (first := next(own))
    thorough = "rows" not in first.evidence
    likely = {rival for rival, score in scores.items() if score > LIKELY}
    likely |= {"bar"} if len(detection.bars) > PIECES else set()
    if kind == "scatter" and scores.get(kind, 0) < 0.5:  # the points were seen to lie off the line
        likely -= {"line"}
    rivals = (
        islice(_attempts_as(figure, rival), None if thorough or rival in likely else 1)
        for rival in rival_kinds(figure, kind)
    )
    for attempt in chain(own, chain.from_iterable(rivals)):
        if "rows" in attempt.evidence:
            yield _as_rival(attempt, another_kind=attempt.reading.kind != first.reading.kind)


def _as_rival(attempt: Attempt, another_kind: bool) -> Attempt:
    """It was one guess of several, which an editor must be told if it goes to review."""
    reading = attempt.reading
    if not reading.reasons:
        doubt = Doubt(Code.UNSURE_KIND if another_kind else Code.SECOND_TRY)
        reading = replace(reading, status="needs_review", reasons=(str(doubt),))
    evidence = attempt.evidence | {"ANOTHER KIND" if another_kind else "ANOTHER WAY": 1}
    return Attempt(reading, evidence, attempt.look)


def _attempts_as(figure: Figure, kind: Kind) -> Iterator[Attempt]:
    if kind == "other" or kind in WITHOUT_NUMBERS:
        reading = texts_alone(figure.detection, kind)
        yield Attempt(reading, without_rows(reading, figure.detection), figure.detection)
        return
    panels = figure.panels(kind)[0]
    kinds = [kind_of_plot(p.plot, figure, kind) if len(panels) > 1 else kind for p in panels]
    usual = list(map(read_panel, panels, kinds))
    yield (first := _attempt(figure, kind, usual))
    for name in WAYS:
        outcomes = list(map(partial(read_another_way, name), panels, kinds, usual))
        if outcomes != usual:
            attempt = _attempt(figure, kind, outcomes)
            if "rows" not in first.evidence or agreement(attempt.reading, first.reading)[1]:
                yield replace(attempt, evidence=attempt.evidence | {f"way {name}": 1})


def _attempt(figure: Figure, kind: Kind, outcomes: Outcomes) -> Attempt:
    (panels, title), texts = figure.panels(kind), figure.detection.texts
    outcomes = with_namesakes(panels, outcomes)
    if len(panels) == 1 and outcomes[0][0].chart.kind == "scatter":
        kind = "scatter"  # a dot plot, whose intervals look like lines
    charts = [[outcome.chart for outcome in own] for own in outcomes]
    reading = _of_charts(kind, panels, list(chain(*charts)), title, texts)
    doubts = _doubts(panels, outcomes)
    if reading.status == "read":
        doubts = [("", doubt) for doubt in other_script(figure.detection)] + doubts
        misfits = list(map(misfit, panels, charts))
        evidence = with_rows(reading, panels, [doubt for _, doubt in doubts], misfits)
    if doubts:
        spots = {f"{prefix}{doubt}": doubt.box for prefix, doubt in doubts}
        reading = replace(
            reading, status="needs_review", reasons=tuple(spots), spots=tuple(spots.values())
        )
    elif reading.status == "no_table" and kind in ("line", "area"):
        reading = replace(reading, sketches=tuple(map(find_sketch, panels)))
    if not any(chart.rows for chart in reading.charts):
        evidence = without_rows(reading, figure.detection)
    reading = _in_original(reading, figure.picture, figure.detection.skew)
    return Attempt(reading, evidence, figure.detection)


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
        subtitle=panels[0].subtitle if alone else None,
        notes=find_notes(panels, charts),
        charts=tuple(halves_joined(panels, charts)),
    )
    if any(chart.rows for chart in charts):
        axes = [axis for panel in panels for axis in (panel.x, panel.y, panel.second_y)]
        printed = (v.text.text for panel in panels for v in printed_values(panel.found.texts))
        remarks = loose_texts(texts)
        multiplied = any(axis.multiplied for axis in axes) or any(map(SUFFIXED.search, printed))
        return understood(reading, range(len(charts) * multiplied), remarks)
    names = (t.text for panel in panels for t in panel.texts("series_label", "legend_entry"))
    return replace(reading, status="no_table", labels=tuple(dict.fromkeys(names)))


def _doubts(panels: Sequence[Panel], read: Outcomes) -> list[tuple[str, Doubt]]:
    """Each with the words that say which panel it is in, and with a box."""
    if not panels:
        return [("", Doubt(Code.NO_PIE))]
    doubts = [
        (f"Panel {number}: " * (len(panels) > 1), replace(doubt, box=doubt.box or panel.plot))
        for number, (panel, outcomes) in enumerate(zip(panels, read, strict=True), 1)
        for doubt in chain(panel.doubts, *(outcome.doubts for outcome in outcomes))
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
