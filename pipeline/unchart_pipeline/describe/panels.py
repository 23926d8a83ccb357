"""Figures of several charts. To describe only the first would mislead."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from unchart_pipeline.describe.findings import findings
from unchart_pipeline.describe.findings.claims import Course, Journey, Pause, Ranking
from unchart_pipeline.describe.findings.compare import by_series, leader
from unchart_pipeline.describe.findings.ranking import ranking
from unchart_pipeline.describe.fitting import Roll
from unchart_pipeline.describe.wording import worded
from unchart_pipeline.describe.wording.changes import shape_of
from unchart_pipeline.describe.wording.comparisons import highest_of
from unchart_pipeline.describe.wording.kinds import are_mixed, brief_name, chart_name, is_combined
from unchart_pipeline.describe.wording.speaker import Speaker, led
from unchart_pipeline.describe.words import Wordings, capitalised, closed, fullest, sentence, unique
from unchart_pipeline.languages import Language
from unchart_pipeline.result import Chart

MAX_NAME = 30  # characters; shorter titles say more than the findings that would take their room
LETTERED = re.compile(r"\(?([A-Za-z])\) ")


def panel_findings(
    charts: Sequence[Chart], found: Sequence[list[Wordings]], language: Language
) -> list[Wordings]:
    """The main finding of each; where those do not fit, the highest value."""
    alike = len({chart.title for chart in charts}) == 1 and found[0]
    if alike and all(own[:1] == found[0][:1] for own in found):  # one table, drawn several ways
        return [tuple(map(sentence, found[0][0]))]
    if gauges := _gauges(charts):
        speaker = Speaker.of(gauges, language)
        return [tuple(map(sentence, worded(ranking(gauges.rows), speaker)))]
    names, letters = _names(charts, language), _letters(charts, language)
    simple = all(len(by_series(chart.rows)) == 1 for chart in charts)  # else titles say more
    long = simple and max(map(len, names)) > MAX_NAME
    common = list(found[0][0]) if found[0] else []
    for own in found:
        common = [text for text in common if own and text in own[0]]
    each = [
        sentence(language.say("in each chart, {finding}", finding=text, Finding=capitalised(text)))
        for text in common
    ]
    wordings = unique(
        [
            *_in_turn(charts, names, found, language),
            *each[:1],
            *_tops(charts, (names, letters), language),
            *(_in_turn(charts, letters, found, language) if long else []),
            _highest(charts, names, language),
        ]
    )
    return [wordings] if wordings else []


def panel_roll(charts: Sequence[Chart], title: str | None, language: Language) -> Roll:
    titles = [text for text in unique(chart.title for chart in charts) if text != title]
    listed = language.listed([*map(language.quoted, titles)])
    if len(titles) == len(charts):
        return Roll(titles, (sentence(language.say("the panels are {titles}", titles=listed)),))
    return Roll(titles, (sentence(language.say("the panels include {titles}", titles=listed)),))


def panel_heading(
    charts: Sequence[Chart], number: int, title: str | None, language: Language
) -> list[str]:
    if len(charts) == 1:
        return []
    chart = charts[number - 1]
    name = chart_name(chart, language)
    if chart.title and chart.title != title:
        name = language.say("{kind} titled {title}", kind=name, title=language.quoted(chart.title))
    return [
        language.say(
            "{name}: {text}", name=language.say("Chart {number}", number=number), text=name
        )
    ]


def _gauges(charts: Sequence[Chart]) -> Chart | None:
    """Panels of one named value each, as one chart. The rest of a ring has no name."""
    rows = tuple(row for chart in charts for row in chart.rows if row.label)
    single = all(sum(bool(row.label) for row in chart.rows) == 1 for chart in charts)
    named = single and len(unique(row.label for row in rows)) == len(charts)
    alike = len({(chart.kind, row.unit) for chart in charts for row in chart.rows}) == 1
    return Chart(kind="bar", rows=rows) if named and alike and charts[0].kind != "box" else None


def _in_turn(
    charts: Sequence[Chart],
    names: Sequence[str],
    found: Sequence[list[Wordings]],
    language: Language,
) -> list[str]:
    mains, shapes = [], []
    for chart, name, own in zip(charts, names, found, strict=True):
        main = next(iter(findings(chart)), None)
        shape = shape_of(main, language) if isinstance(main, Course | Journey | Pause) else None
        if own:
            mains.append([_led(name, text, charts, language) for text in own[0]])
            shapes.append(_led(name, shape, charts, language) if shape else mains[-1][-1])
    return [*_ever_briefer(mains), " ".join(shapes)]


def _led(name: str, finding: str, charts: Sequence[Chart], language: Language) -> str:
    """Lone boxes or bars that each have a label need no other name."""
    labelled = len(unique(c.rows[0].label for c in charts if len(c.rows) == 1)) == len(charts)
    named = finding.startswith(name)
    return sentence(finding) if labelled or named else closed(led(name, finding, language))


def _ever_briefer(mains: Sequence[Sequence[str]]) -> Iterator[str]:
    """All the panels, each told about as fully as the others."""
    if len({len(texts) for texts in mains}) == 1:
        yield from map(" ".join, zip(*mains, strict=True))
        return
    lengths = sorted({len(text) for texts in mains for text in texts}, reverse=True)
    for length in lengths:
        yield " ".join(fullest(tuple(texts), length) or min(texts, key=len) for texts in mains)


def _names(charts: Sequence[Chart], language: Language) -> list[str]:
    say = language.say
    if is_combined(charts):
        marks = {"bar": say("Bars"), "line": say("Line")}
        return [
            marks.get(chart.kind) or capitalised(chart_name(chart, language)) for chart in charts
        ]
    sorts = zip(*((c.title, c.y_title, c.x_title, _lone_name(c)) for c in charts), strict=True)
    titles = next((own for own in sorts if len(unique(own)) > 1), tuple(c.title for c in charts))
    others = [say("Chart {number}", number=number) for number in range(1, len(charts) + 1)]
    if are_mixed(charts):
        others = [capitalised(brief_name(chart, language)) for chart in charts]
    if len(unique(titles)) < sum(map(bool, titles)):  # a grid's, which need their row's as well
        return others
    return [title or other for title, other in zip(titles, others, strict=True)]


def _letters(charts: Sequence[Chart], language: Language) -> list[str]:
    """For where the titles are too long: `Chart a` after a title's `(a)`, else `Chart 1`."""
    found = (LETTERED.match(chart.title or "") for chart in charts)
    return [
        language.say("Chart {number}", number=letter[1] if letter else number)
        for number, letter in enumerate(found, start=1)
    ]


def _lone_name(chart: Chart) -> str | None:
    """Of the only series, or of the only category."""
    for names in ({row.series for row in chart.rows}, {row.label for row in chart.rows}):
        if len(names) == 1 and None not in names:
            return names.pop()
    return None


def _tops(
    charts: Sequence[Chart], namings: Sequence[Sequence[str]], language: Language
) -> list[str]:
    """`The largest shares are 90% for Blast (a) and 50% for Heat (b).`"""
    mains = [next(iter(findings(chart)), None) for chart in charts]
    tops = [main for main in mains if isinstance(main, Ranking) and len(main.top) == 1]
    if len(tops) < len(charts) or len({top.measure for top in tops}) > 1:
        return []
    speakers = (replace(Speaker.of(chart, language), terse=True) for chart in charts)
    points = [speaker.point(top.top[0]) for speaker, top in zip(speakers, tops, strict=True)]
    lists = (
        language.listed([f"{point} ({name})" for point, name in zip(points, ways, strict=True)])
        for ways in namings
    )
    return [sentence(highest_of(language, tops[0].measure, len(tops), text)) for text in lists]


def _highest(charts: Sequence[Chart], names: Sequence[str], language: Language) -> str | None:
    """Where all the panels measure the same thing in the same way."""
    rows = [row for chart in charts for row in chart.rows]
    measures = {(c.kind, c.stacked, row.unit, row.value_title) for c in charts for row in c.rows}
    stated = rows and (rows[0].unit or rows[0].value_title) and charts[0].kind not in ("box", "pie")
    if len(measures) > 1 or not stated or not (top := leader(rows)):
        return None
    chart, name = next(pair for pair in zip(charts, names, strict=True) if top in pair[0].rows)
    speaker = replace(Speaker.of(chart, language), terse=True)
    return sentence(f"{worded(Ranking('value', [top]), speaker)[0]} ({name})")
