"""A chart's values, each once: as a table where a book can hold one, else as a list."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from unchart_pipeline.describe.findings.compare import bounds, by_series, grouped, middle_of
from unchart_pipeline.describe.spoken import are_floating, significant, spoken_charts
from unchart_pipeline.describe.unnamed import is_named
from unchart_pipeline.describe.wording.amounts import number, with_unit_once
from unchart_pipeline.describe.wording.speaker import Speaker
from unchart_pipeline.describe.words import capitalised, closed, unique
from unchart_pipeline.languages import Language
from unchart_pipeline.result import Chart, Reading, Row
from unchart_pipeline.tables import measures_of, place_title

MAX_LINE_POINTS = 50  # a measured series with more is heard better by its outline
MAX_OUTLINE = 20  # points
MIN_BEND = 0.04  # of a series' range; a point nearer to its outline adds nothing
MAX_SCATTER_POINTS = 100  # of more, the findings say all that a listener could keep
MIN_FILLED = 2 / 3  # of the cells of a table with a column for each series

EXTRAS = ("min", "q1", "q3", "max", "low", "high", "size")

Column = tuple[str, list[str]]


@dataclass(frozen=True)
class DataTable:
    """The first cell of each row is its heading."""

    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


def data_tables(reading: Reading, language: Language, *, approved: bool = False) -> list[DataTable]:
    """One for each chart with values that can be trusted."""
    charts = spoken_charts(reading, language) if approved or reading.status == "read" else []
    tables = []
    for count, chart in enumerate(charts, start=1):
        speaker = Speaker.of(chart, language) if chart.rows else None
        if speaker and (rows := _told_rows(speaker)):
            caption = _heading(language, rows, chart.rows)
            name = chart.title or (len(charts) > 1 and language.say("Chart {number}", number=count))
            caption = language.say("{name}: {text}", name=caption, text=name) if name else caption
            headings, columns = zip(
                *(_by_series(speaker, rows) or _listed(speaker, rows)), strict=True
            )
            tables.append(DataTable(caption, headings, list(zip(*columns, strict=True))))
    return tables


def value_lists(speaker: Speaker) -> list[str]:
    """A paragraph for each series."""
    language, told, paragraphs = speaker.language, _told_rows(speaker), []
    for name, rows in by_series(told).items():
        heading = _heading(language, rows, by_series(speaker.chart.rows)[name])
        heading = speaker.belonging(heading, [name]) if name else heading
        entries = language.parted(
            _entry(*pair, speaker) for pair in zip(rows, speaker.names(rows), strict=True)
        )
        if len(units := {row.unit for row in rows}) == 1:
            entries = with_unit_once(entries, language, *units)
        paragraphs.append(closed(language.say("{name}: {text}", name=heading, text=entries)))
    return paragraphs


def _heading(language: Language, told: Sequence[Row], rows: Sequence[Row]) -> str:
    return language.say("Selected values") if len(told) < len(rows) else language.say("Values")


def _told_rows(speaker: Speaker) -> list[Row]:
    chart, told = speaker.chart, []
    if chart.kind == "scatter" and len(chart.rows) > MAX_SCATTER_POINTS:
        return []
    for rows in by_series(chart.rows).values():
        rows = speaker.places.ordered(rows)
        if chart.kind in ("line", "area"):
            rows = _one_a_year(rows, speaker)
            dense = sum(row.basis == "measured" for row in rows) > MAX_LINE_POINTS
            rows = _outline(rows, speaker) if dense else rows
        told += rows
    return told


def _one_a_year(rows: list[Row], speaker: Speaker) -> list[Row]:
    """Of a yearly line, which would else be given months that nobody could read off."""
    yearly = all(row.period == "year" and row.basis == "measured" for row in rows)
    if not (yearly and speaker.places.by_year) or speaker.places.labelled:
        return rows
    extremes = bounds(rows)
    return [
        min(own, key=lambda row: (row not in extremes, abs(math.remainder(row.x or 0, 1))))
        for own in grouped(rows, speaker.name).values()
    ]


def _outline(rows: Sequence[Row], speaker: Speaker) -> list[Row]:
    """The ends and the extremes, then ever the point that is furthest from a line through those."""
    xs = np.array([speaker.places.dimension.position(row) for row in rows])
    values = np.array([row.value for row in rows])
    extremes = (row for row in bounds(rows) if row.value not in values[[0, -1]])
    kept = sorted({0, len(rows) - 1, *(rows.index(middle_of(rows, row)) for row in extremes)})
    while len(kept) < MAX_OUTLINE:
        off = np.abs(values - np.interp(xs, xs[kept], values[kept]))
        off[kept] = 0
        if off.max() <= MIN_BEND * np.ptp(values):
            break
        kept = sorted([*kept, rows.index(middle_of(rows, rows[off.argmax()]))])
    return [rows[index] for index in dict.fromkeys(kept)]


def _entry(row: Row, name: str, speaker: Speaker) -> str:
    language = speaker.language
    if speaker.places.scale == "numbers":
        name = language.say("at {number}", number=name)
    if label := _own_label(row, speaker):
        name = f"{label} ({name})"
    extras = [f"{heading} {cells[0]}" for heading, cells in _extras(speaker, [row])]
    if (
        row.low is not None
        and row.high is not None
        and len(extras) == 2
        and not are_floating(speaker.chart)
    ):
        ends = speaker.part_ends(replace(row, basis="measured"), row.low, row.high)
        extras = [language.say("error bar from {start} to {end}", **ends)]
    text = f"{speaker.value(row)} ({', '.join(extras)})" if extras else speaker.value(row)
    return f"{name}, {text}" if name else text


def _own_label(row: Row, speaker: Speaker) -> str | None:
    """A point's name, as opposed to the label of a tick that it happens to stand at."""
    named = not speaker.places.labelled and any(map(str.isalpha, row.label or ""))
    return (
        row.label
        if named and not (speaker.places.in_time and speaker.chart.kind != "scatter")
        else None
    )


def _by_series(speaker: Speaker, rows: Sequence[Row]) -> list[Column] | None:
    """A column for each series, where they share their places and have one number each."""
    language, ordered = speaker.language, speaker.places.ordered(rows)
    placed = zip(speaker.names(ordered), ordered, strict=True)
    cells = {(name, row.series): speaker.value(row) for name, row in placed}
    names, series = list(dict.fromkeys(name for name, _ in cells)), by_series(rows)
    fits = len(cells) == len(rows) and len(cells) >= MIN_FILLED * len(names) * len(series)
    plain = speaker.chart.kind != "scatter" and not _extras(speaker, rows)
    if len(series) < 2 or not (fits and plain and all(names)):
        return None
    nothing = language.say("no value")
    return [
        (_place_heading(speaker), names),
        *(
            (_column_heading(s, language), [cells.get((n, s), nothing) for n in names])
            for s in series
        ),
    ]


def _listed(speaker: Speaker, rows: Sequence[Row]) -> list[Column]:
    say, chart = speaker.language.say, speaker.chart
    names = [
        name or say("Item {number}", number=count)
        for count, name in enumerate(speaker.names(rows), start=1)
    ]
    columns = [(_place_heading(speaker), names)]
    if any(labels := [_own_label(row, speaker) for row in rows]):
        columns.append((say("Label"), [label or say("none") for label in labels]))
    if any(row.series for row in rows):
        columns.append((say("Series"), [row.series or say("none") for row in rows]))
    columns.append((_value_heading(chart, speaker.language), [speaker.value(row) for row in rows]))
    return columns + _extras(speaker, rows)


def _column_heading(series: str | None, language: Language) -> str:
    if not series:
        return language.say("Value")
    return series if is_named(series) else capitalised(series)


def _place_heading(speaker: Speaker) -> str:
    say = speaker.language.say
    general = {"numbers": "x", "time": say("Period"), "categories": say("Category")}
    return place_title(speaker.chart) or general[speaker.places.scale]


def _value_heading(chart: Chart, language: Language) -> str:
    titles = unique(measure.title for measure in measures_of(chart))
    if chart.kind == "box":
        return language.say("Median")
    if are_floating(chart):
        return language.say("Length")
    return titles[0] if len(titles) == 1 else language.say("Value")


def _extras(speaker: Speaker, rows: Sequence[Row]) -> list[Column]:
    """The numbers that these rows have beside their values."""
    say = speaker.language.say
    present = [name for name in EXTRAS if any(getattr(row, name) is not None for row in rows)]
    floating = "low" in present and are_floating(speaker.chart)
    headings = {
        "min": say("Minimum"),
        "q1": say("Lower quartile"),
        "q3": say("Upper quartile"),
        "max": say("Maximum"),
        "low": say("Lower end") if floating else say("Lower end of error bar"),
        "high": say("Upper end") if floating else say("Upper end of error bar"),
        "size": say("Size"),
    }
    return [(headings[name], [_extra(row, name, speaker) for row in rows]) for name in present]


def _extra(row: Row, name: str, speaker: Speaker) -> str:
    value = getattr(row, name)
    if value is None:
        return speaker.language.say("no value")
    if name == "size":
        return speaker.about(number(speaker.language, significant(value, 2)))
    # A printed value does not make its error bar exact.
    return speaker.value(
        replace(row, value=value, basis="measured" if name in ("low", "high") else row.basis)
    )
