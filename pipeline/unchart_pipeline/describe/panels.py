"""Figures of several charts. To describe only the first would mislead."""

from collections.abc import Sequence
from dataclasses import replace

from unchart_pipeline.describe.findings.claims import Ranking
from unchart_pipeline.describe.findings.compare import leader
from unchart_pipeline.describe.wording import worded
from unchart_pipeline.describe.wording.kinds import chart_name, is_combined
from unchart_pipeline.describe.wording.speaker import Speaker
from unchart_pipeline.describe.words import Wordings, capitalised, closed, sentence, unique
from unchart_pipeline.languages import Language
from unchart_pipeline.result import Chart


def panel_findings(
    charts: Sequence[Chart], title: str | None, found: Sequence[list[Wordings]], language: Language
) -> list[Wordings]:
    """The main finding of each; where those do not fit, the panels' titles or the highest value."""
    names, mains = _names(charts, language), []
    for name, findings in zip(names, found, strict=True):
        mains += [[_led(name, text, language) for text in findings[0]]] if findings else []
    depth = max(map(len, mains), default=0)
    together = [
        " ".join(main[min(level, len(main) - 1)] for main in mains) for level in range(depth)
    ]
    titles, highest = _titles(charts, title, language), _highest(charts, names, language)
    both = f"{titles} {highest}" if titles and highest else None
    wordings = unique([*together, both, titles, highest])
    return [wordings] if wordings else []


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


def _names(charts: Sequence[Chart], language: Language) -> list[str]:
    say = language.say
    if is_combined(charts):
        marks = {"bar": say("Bars"), "line": say("Line")}
        return [
            marks.get(chart.kind) or capitalised(chart_name(chart, language)) for chart in charts
        ]
    for titles in (
        [c.title for c in charts],
        [c.y_title for c in charts],
        [c.x_title for c in charts],
    ):
        if len(unique(titles)) == len(charts):
            return list(unique(titles))
    return [say("Chart {number}", number=number) for number in range(1, len(charts) + 1)]


def _led(name: str, finding: str, language: Language) -> str:
    slots = {"finding": finding, "Finding": capitalised(finding)}
    return closed(language.say("{name}: {finding}", name=name, **slots))


def _titles(charts: Sequence[Chart], title: str | None, language: Language) -> str | None:
    titles = [language.quoted(text) for text in unique(c.title for c in charts) if text != title]
    if not titles:
        return None
    if len(titles) == len(charts):
        return sentence(language.say("the panels are {titles}", titles=language.listed(titles)))
    return sentence(language.say("the panels include {titles}", titles=language.listed(titles)))


def _highest(charts: Sequence[Chart], names: Sequence[str], language: Language) -> str | None:
    """Where all the panels measure the same thing in the same way."""
    rows = [row for chart in charts for row in chart.rows]
    measures = {(c.kind, c.stacked, row.unit, row.value_title) for c in charts for row in c.rows}
    stated = rows and (rows[0].unit or rows[0].value_title) and charts[0].kind != "box"
    if len(measures) > 1 or not stated or not (top := leader(rows)):
        return None
    chart, name = next(pair for pair in zip(charts, names, strict=True) if top in pair[0].rows)
    speaker = replace(Speaker.of(chart, language), terse=True)
    return sentence(f"{worded(Ranking('value', [top]), speaker)[0]} ({name})")
