"""A figure's alt text and long description, put together from its charts' findings."""

import re
from collections.abc import Sequence
from dataclasses import replace

from unchart_pipeline.describe.findings import findings
from unchart_pipeline.describe.findings.claims import Either, Finding, Meetings, Quartiles, Ranking
from unchart_pipeline.describe.fitting import Roll, fitted
from unchart_pipeline.describe.panels import panel_findings, panel_heading, panel_roll
from unchart_pipeline.describe.spoken import spoken_charts
from unchart_pipeline.describe.subject import (
    MAX_SUBJECT,
    PERCENTAGE,
    figure_subtitle,
    figure_title,
    openings,
    remark,
    unsure_opening,
)
from unchart_pipeline.describe.texts import DIGIT
from unchart_pipeline.describe.unnamed import is_named
from unchart_pipeline.describe.wording import cells, worded
from unchart_pipeline.describe.wording.kinds import figure_names
from unchart_pipeline.describe.wording.layout import axis_titles, layout, series_named
from unchart_pipeline.describe.wording.sketches import sketch_findings
from unchart_pipeline.describe.wording.speaker import Speaker
from unchart_pipeline.describe.wording.tabulation import value_lists
from unchart_pipeline.describe.words import Wordings, closed, sentence, unique
from unchart_pipeline.languages import Language, language_for
from unchart_pipeline.result import Chart, Description, Reading

MAX_ALT_FINDINGS = 3  # more belong in the long description, even where they would fit
MAX_ALT_LABELS = 12
MAX_ALT_SERIES = 6
NO_NAME = re.compile(
    r".|S[eé]rie?s? ?1|(?:Daten)?[Rr]eihe ?1"
)  # a letter, or a spreadsheet's default


def describe(
    reading: Reading,
    *,
    caption: str | None = None,
    approved: bool = False,
    language: Language | None = None,
    tabled: bool = False,
) -> Description:
    """Words for a blind reader, who can check nothing. An image that is no chart gets none.

    Of a figure that needs review, only what is sure is said, until a person has approved it.
    With `tabled`, the long description lists no values, since `data_tables` will follow it.
    """
    language = language or language_for(None)
    if reading.kind == "other" or reading.status == "failed":
        return Description(alt_text=None, long_description=None, written_in=language.tag)
    has_rows = any(chart.rows for chart in reading.charts)
    if not (approved or reading.status == ("read" if has_rows else "no_table")):
        alt_text = fitted(unsure_opening(reading, caption, language), [], Roll())
        # A book needs no link to a page that says the same again.
        more = None if tabled else alt_text
        return Description(alt_text=alt_text, long_description=more, written_in=language.tag)

    reading = replace(reading, status="read") if has_rows else reading
    charts, title = spoken_charts(reading, language), figure_title(reading)
    names = {title, *(name for c in charts for row in c.rows for name in (row.series, row.label))}
    notes = (note for note in reading.notes if not {note, PERCENTAGE.sub("", note)} & names)
    reading = replace(reading, notes=tuple(notes))
    kind = figure_names(replace(reading, charts=tuple(charts)), language)
    starts = openings(kind, reading, charts, caption, language)
    if has_rows:
        main, body = _of_values(charts, title, remark(reading), language, tabled)
    else:
        main, body = _of_drawing(reading, title, language)
    main = main[:MAX_ALT_FINDINGS]
    if main and (note := remark(reading)):
        main.append((_notes([note], language),))
    lead = [starts[0].text]
    if title and title not in lead[0] and len(title) <= MAX_SUBJECT:
        reading = replace(reading, notes=(title, *reading.notes))
    if (subtitle := figure_subtitle(reading)) and subtitle not in lead[0]:
        lead.append(sentence(subtitle))
    if any(row.basis == "measured" for chart in charts for row in chart.rows):
        lead.append(language.say("Values given as “about” are estimates from the chart."))
    paragraphs = [" ".join(lead), *body, _notes(unique(reading.notes), language)]
    return Description(
        alt_text=fitted(starts, main, _roll(charts, title, language)),
        long_description="\n\n".join(filter(None, paragraphs)),
        written_in=language.tag,
    )


def _roll(charts: Sequence[Chart], title: str | None, language: Language) -> Roll:
    """A listener who hears of one series or panel should know which others there are."""
    if len(charts) != 1:
        return panel_roll(charts, title, language)
    names = unique(row.series for row in charts[0].rows)
    if not all(map(is_named, names)) or charts[0].kind == "heatmap" or len(names) < 2:
        return Roll()
    counted = language.say("it has {count} series", count=language.spelled(len(names)))
    listed = [series_named(names, language)] * (len(names) <= MAX_ALT_SERIES)
    return Roll(names, tuple(map(sentence, [*listed, counted])))


def _of_values(
    charts: Sequence[Chart], title: str | None, note: str | None, language: Language, tabled: bool
) -> tuple[list[Wordings], list[str]]:
    """The alt text's findings, and the paragraphs of the long description."""
    told: list[list[Wordings]] = []
    paragraphs = []
    for number, chart in enumerate(charts, start=1):
        heading = panel_heading(charts, number, title, language)
        if not chart.rows:
            told.append([])
            paragraphs.append(_paragraph([*heading, *axis_titles(chart, language)]))
            continue
        speaker, found = Speaker.of(chart, language), findings(chart)
        found = [*map(_without_meetings, found)] if DIGIT.search(note or "") else found
        told.append([worded(finding, speaker) for finding in found])
        paragraphs.append(_paragraph([*heading, *layout(speaker)]))
        paragraphs.append(_paragraph([_beside_values(finding, speaker) for finding in found]))
        told_in_full = any(isinstance(finding, Quartiles) for finding in found)
        paragraphs += [] if tabled or told_in_full else value_lists(speaker)
    if len(charts) > 1:
        return panel_findings(charts, told, language), paragraphs
    main = [tuple(map(sentence, wordings)) for wordings in told[0]]
    return _with_lone_series(charts[0], title, main, told[0], language), paragraphs


def _without_meetings(finding: Finding) -> Finding:
    """Where a note has numbers, they are likely those of the crossing, and better than ours."""
    if isinstance(finding, Either) and any(isinstance(one, Meetings) for one in finding.findings):
        return finding.findings[-1]
    return finding


def _with_lone_series(
    chart: Chart, title: str | None, main: list[Wordings], told: list[Wordings], language: Language
) -> list[Wordings]:
    """The name of the only series often says what the values are of."""
    names = {row.series for row in chart.rows}
    name = names.pop()
    known = " ".join(unique([title, chart.x_title, chart.y_title])).casefold()
    if names or not name or NO_NAME.fullmatch(name) or not told or name.casefold() in known:
        return main
    speaker = Speaker.of(chart, language)
    return [(*(closed(speaker.led(name, text)) for text in told[0]), main[0][-1]), *main[1:]]


def _beside_values(finding: Finding, speaker: Speaker) -> str:
    """A finding that would tell every value is cut to its point, since the values follow."""
    if isinstance(finding, Ranking) and finding.every:
        return (
            worded(finding._replace(every=(), second=None, bottom=()), speaker)[0]
            if finding.bottom
            else ""
        )
    return worded(finding, speaker)[0]


def _of_drawing(
    reading: Reading, title: str | None, language: Language
) -> tuple[list[Wordings], list[str]]:
    """Likewise for a figure without numbers: a sketch, a map, a Venn diagram or a table."""
    charts = reading.charts
    told = [sketch_findings(sketch, language) for sketch in reading.sketches[: len(charts)]]
    told += [[]] * (len(charts) - len(told))
    names = (
        [cells.summary(reading.cells, language)] if reading.cells else _labels(reading, language)
    )
    paragraphs = [
        _paragraph(
            [
                *panel_heading(charts, number, title, language),
                *axis_titles(chart, language),
                *(wordings[0] for wordings in found),
            ]
        )
        for number, (chart, found) in enumerate(zip(charts, told, strict=True), start=1)
    ]
    paragraphs.append(_paragraph([wordings[0] for wordings in names]))
    paragraphs += cells.rows(reading.cells, language)
    main = [
        tuple(map(sentence, found)) for found in (told[0] if len(told) == 1 and told[0] else names)
    ]
    if len(charts) > 1:
        main = panel_findings(charts, told, language) + main
    return main, paragraphs


def _labels(reading: Reading, language: Language) -> list[Wordings]:
    names = unique(reading.labels)
    if reading.kind == "map":  # whose borders and symbols are read as stray letters
        names = tuple(name for name in names if len(name) > (2 if name.islower() else 1))
    counts = [len(names), *range(min(len(names), MAX_ALT_LABELS), 0, -1)]
    lists = (language.listed(names[:count]) for count in counts if count)
    return [
        unique(language.say("its labels include {names}", names=text) for text in lists)
    ] * bool(names)


def _notes(texts: Sequence[str], language: Language) -> str:
    """The figure's own words, which are quoted since we do not vouch for what they claim."""
    notes = [language.quoted(note) for note in texts]
    if not notes:
        return ""
    return closed(
        language.say_count(
            "A note on the figure reads {notes}",
            "Notes on the figure read {notes}",
            len(notes),
            notes=language.listed(notes),
        )
    )


def _paragraph(texts: Sequence[str]) -> str:
    return " ".join(sentence(text) for text in texts if text)
