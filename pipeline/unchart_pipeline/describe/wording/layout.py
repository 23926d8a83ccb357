"""The part of a long description that says what the axes and the series are."""

from collections.abc import Sequence

from unchart_pipeline.describe.findings.compare import bounds, by_position, has_empty_places
from unchart_pipeline.describe.findings.ranking import MAX_TOLD
from unchart_pipeline.describe.spoken import are_floating
from unchart_pipeline.describe.unnamed import is_named
from unchart_pipeline.describe.wording.speaker import Speaker
from unchart_pipeline.describe.words import unique
from unchart_pipeline.languages import Language
from unchart_pipeline.result import Chart
from unchart_pipeline.tables import Measure, measures_of, place_title


def axis_titles(chart: Chart, language: Language) -> list[str]:
    return [*_axis(language, True, chart.x_title), *_axis(language, False, chart.y_title)]


def series_named(names: Sequence[str], language: Language) -> str:
    if not any(map(is_named, names)):
        return language.say(
            "it has {count} series, which are not named", count=language.spelled(len(names))
        )
    return language.say_count(
        "the series is {names}",
        "the {count} series are {names}",
        len(names),
        names=language.listed(names),
    )


def layout(speaker: Speaker) -> list[str]:
    """The axes with the ranges that the data covers, and the series."""
    chart, language = speaker.chart, speaker.language
    count, names = len(by_position(chart.rows)), unique(row.series for row in chart.rows)
    if chart.kind == "heatmap":
        return axis_titles(chart, language)
    series = [series_named(names, language)] if names else []
    if chart.kind == "pie":
        return [
            language.say_count("it has one slice", "it has {count} slices", len(chart.rows)),
            *series,
        ]
    if chart.kind == "radar":
        return [language.say_count("it has one spoke", "it has {count} spokes", count), *series]
    upright = chart.orientation != "horizontal"
    told = _axis(language, upright, place_title(chart), _extent(speaker, count))
    for index, measure in enumerate(measures_of(chart)):
        extent, title = _range(measure, speaker), measure.title
        bare = extent and not any(map(str.isalpha, title or ""))  # `%`, which the values have
        content = _content(language, None if bare and measure.unit else title, extent)
        if not index:
            told += _axis(language, not upright, content)
        elif content:
            told.append(language.say("another axis shows {content}", content=content))
    return [*told, *series]


def _extent(speaker: Speaker, count: int) -> str | None:
    language, ordered = speaker.language, speaker.places.ordered(speaker.chart.rows)
    if not speaker.name(ordered[0]):
        return None
    # An empty bin or category has no row, so only those with data can be counted.
    if speaker.chart.histogram:
        bars = speaker.chart.kind != "scatter"
        return language.say_count("one bar", "{count} bars", count) if bars else None
    if speaker.places.scale == "categories":
        return language.say_count("data for one category", "data for {count} categories", count)
    ends = {"start": speaker.name(ordered[0]), "end": speaker.name(ordered[-1])}
    if ends["start"] == ends["end"]:
        return None
    if speaker.places.scale == "numbers":
        ends = speaker.x_ends(ordered[0], ordered[-1])
    return language.say("data from {start} to {end}", **ends)


def _range(measure: Measure, speaker: Speaker) -> str | None:
    """Not of a few values, which it would only repeat, nor of the parts of something, nor where
    the lowest may be a zero that has no row."""
    chart, (low, high) = speaker.chart, bounds(measure.rows)
    parts = chart.stacked or chart.kind == "box" or are_floating(chart)
    if (
        parts
        or chart.histogram
        or has_empty_places(chart)
        or len(measure.rows) <= MAX_TOLD
        or low.value == high.value
    ):
        return None
    return speaker.language.say("values from {start} to {end}", **speaker.ends(low, high))


def _content(language: Language, title: str | None, extent: str | None) -> str | None:
    return (
        language.say("{title}, with {extent}", title=title, extent=extent)
        if title and extent
        else title or extent
    )


def _axis(
    language: Language, horizontal: bool, title: str | None, extent: str | None = None
) -> list[str]:
    if not (content := _content(language, title, extent)):
        return []
    if horizontal:
        return [language.say("the horizontal axis shows {content}", content=content)]
    return [language.say("the vertical axis shows {content}", content=content)]
