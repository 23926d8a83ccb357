"""The opening sentence: the kind of figure, and what it is about."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from unchart_pipeline.books.captions import without_number
from unchart_pipeline.describe.findings.compare import by_series
from unchart_pipeline.describe.fitting import Opening
from unchart_pipeline.describe.places import Places
from unchart_pipeline.describe.spoken import is_count
from unchart_pipeline.describe.texts import DIGIT, DOLLARS, is_scrap, unmarked
from unchart_pipeline.describe.wording.kinds import is_combined
from unchart_pipeline.describe.wording.speaker import is_unit, place_unit, without_unit
from unchart_pipeline.describe.words import sentence, shortened, unique
from unchart_pipeline.kinds import WITHOUT_NUMBERS
from unchart_pipeline.languages import Language
from unchart_pipeline.result import Chart, Reading
from unchart_pipeline.tables import measures_of, place_title, split_unit, value_title
from unchart_pipeline.tables.calendar import plain
from unchart_pipeline.tables.labels import TIME_TITLE
from unchart_pipeline.tables.stated import KNOWN, axis_unit

MAX_SUBJECT = 110  # characters of a title that must make way for a finding
MAX_CAPTION = 50  # characters; a longer one explains, and a good axis title serves better
MIN_REMARK = 3  # different words or numbers
STEM = 5  # letters by which two words count as the same

CITATION = re.compile(r"https?:|www\.|©|\b(?:19|20)\d\d\b|^\w+ ?:")
FIRST_PANEL = re.compile(r"(?:\w+ ){0,2}\(a\)(?!,? (?:\w+ )?\(b\))", re.IGNORECASE)
HERE = re.compile(r"\b(?:here|hier|ici|aqu[ií])\W*$")
PERCENTAGE = re.compile(r"[\s(]*[\d.,]+ ?%\)?$")
RESPONDENTS = re.compile(
    r"[\d.,]+ (?:responses|answers|votes|antworten|réponses|respuestas|risposte|respostas)"
    r"|n ?= ?[\d.,]+",
    re.IGNORECASE,
)
WORD = re.compile(r"[^\W\d_]{3,}")
CREDIT = re.compile(
    r"(?:\(\s*|^|(?<=[.;] ))"
    r"(?:(?:(?:data )?sources?|quellen?|fuentes?|font[ei]s?) ?:|credits?\b|attribution:|used with"
    r"|adapted from|©).*",
    re.IGNORECASE,
)
ANNOUNCEMENT = re.compile(
    r"^(?:[\w.-]+ ){0,4}?(?:charts?|graphs?|graphic|plots?|histogram|figure|diagram|map) "
    r"(?:that |here |above |below )?(?:show|illustrate|depict|display|present)(?:s|ing)? "
    r"(?:that )?",
    re.IGNORECASE,
)
NO_SUBJECT = re.compile(
    r"^(?:\w+ ){0,3}(?:chart|graph|plot|histogram)s? (?:is|are|has|have|can|may) |\byour?\b|^we ",
    re.IGNORECASE,
)  # a lesson on charts, or an instruction
FORMULA = re.compile(r"[=<>≤≥] ?(?![ $€£−-]*[\d.,]+(?![\w.,(]))")  # but not `2010 = 100`
EQUATION = re.compile(r"[yŷ] = [-−]?[\d.,]+x [-−+] [\d.,]+")  # of a fitted line
SYMBOL = re.compile(r"[A-Z]{2,}[a-z\d₀-₉]?|[A-Z][a-z\d₀-₉]?")
# A full stop after an initial or a common abbreviation ends no sentence.
SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\bvs)(?<!\b[DMS][rt])(?<!\bNo)(?<!\b[a-z])(?<!\bMio)(?<!\bMrd)(?<!\bbzw)"
    r"\.(?= [A-ZÀ-Ü(“\"]|$)|(?<=[a-z]{5})\.(?= \d)| — "
)


class Axes(NamedTuple):
    measure: str | None
    across: str | None


def figure_title(reading: Reading) -> str | None:
    """Not one that belongs to a single panel, as it does where only that panel lacks its own, or
    another has one just like it."""
    titles = [chart.title for chart in reading.charts]
    title = reading.title
    if len(set(titles)) == 1:
        title = title or titles[0]
    elif title and not is_combined(reading.charts):
        alike = any(_are_alike(title, own or "") for own in titles)
        title = None if alike or titles.count(None) == 1 else title
    labels = {row.label for chart in reading.charts for row in chart.rows}
    series = {row.series for chart in reading.charts for row in chart.rows}
    labels |= series if len(series) > 1 else set()
    if title and PERCENTAGE.sub("", title) in labels:  # one mark's or one series', set apart
        return None
    if title and title.startswith("(") and title.find(")") == len(title) - 1:  # a subtitle alone
        return None
    if title and (_is_tally(title) or RESPONDENTS.fullmatch(title)):  # of the values, no subject
        return None
    return unmarked(without_number(title or "")) or None


def figure_subtitle(reading: Reading) -> str | None:
    """Not one that says the title again, or a scrap with half of its brackets."""
    text, title = reading.subtitle or "", figure_title(reading)
    if _is_within(text, title or "") or is_scrap(text):
        return None
    return None if RESPONDENTS.fullmatch(text) else unmarked(text.removesuffix(f" {title}"))


def remark(reading: Reading) -> str | None:
    """The figure's one short annotation, which is often its point. A source is none."""
    notes = [note for note in reading.notes if not CREDIT.match(note) and _stands_alone(note)]
    if len(notes) != 1 or len(notes[0]) > 2 * MAX_CAPTION or CITATION.search(notes[0]):
        return None
    words = len(set(WORD.findall(notes[0]))) + any(map(str.isdigit, notes[0]))
    return notes[0] if words >= MIN_REMARK or EQUATION.fullmatch(notes[0]) else None


def caption_subject(caption: str | None) -> str | None:
    """A caption's first sentence, without its figure number or credit."""
    text = CREDIT.sub("", without_number(" ".join((caption or "").split())))
    first = SENTENCE_END.split(text, maxsplit=1)[0].strip()
    if FIRST_PANEL.match(first):  # it speaks of that one only
        return None
    if NO_SUBJECT.search(first) and not ANNOUNCEMENT.match(first):
        return None
    if FORMULA.search(first):  # a book's fractions and powers come to us flattened
        return None
    return first if any(letter.isalpha() for letter in first) else None


def openings(
    names: tuple[str, str],
    reading: Reading,
    charts: Sequence[Chart],
    caption: str | None,
    language: Language,
) -> list[Opening]:
    """The subject is the title or else the caption, with such axis titles as add to it."""
    axes, title = _axes(charts, language), figure_title(reading)
    units = {row.unit for chart in charts for row in chart.rows}
    general = not axes.measure or _is_general(axes.measure, units)
    if title and _may_be_remark(title, charts):
        if not axes.measure:
            text = language.say(
                "{kind} with the text {texts}", kind=names[0], texts=language.quoted(title)
            )
            return [Opening(sentence(text), 0), Opening(sentence(names[0]), 2)]
    elif title:
        found = _openings(names, title, True, axes, charts, language)
        found.append(
            Opening(_opening(names[1], shortened(title, MAX_SUBJECT), True, None, language), 8)
        )
        subtitle = figure_subtitle(reading)
        # It then says what is measured, unless it is the unit that the values will have.
        if general and subtitle and not any(_says_only(subtitle, unit) for unit in units):
            bare = (_opening(name, title, True, None, language) for name in names)
            found += [Opening(f"{text} {sentence(subtitle)}", -2) for text in bare]
        return sorted(found, key=lambda opening: opening.loss)
    found = _openings(names, None, False, axes, charts, language)
    subject = caption_subject(caption)
    thin = general or not (axes.across or " " in (axes.measure or ""))  # `Population`, but whose?
    if subject and (thin or not _explains(subject, caption or "", bool(axes.across))):
        # The caption is read out anyway, so a long one makes way for the finding, and is never cut.
        titled = len(unique(chart.title for chart in charts)) == len(charts) > 1
        long = len(subject) > (MAX_CAPTION if titled else 2 * MAX_CAPTION)
        series = any(len(by_series(chart.rows)) > 1 for chart in charts)
        loss = 7 if not long else 1.5 if titled or not general else 3 if series else 7
        found = [Opening(text, own + loss) for text, own in found]
        found += _openings(names, subject, False, axes, charts, language)
    return sorted(found, key=lambda opening: opening.loss)


def unsure_opening(reading: Reading, caption: str | None, language: Language) -> list[Opening]:
    """For a figure that nobody has checked. The caption is sure, and so is a clear title."""
    name = language.say_count("chart", "{count} charts", 1)
    if reading.kind in WITHOUT_NUMBERS:
        name = language.say("figure")
    subject, title = caption_subject(caption), reading.sure_of_title and figure_title(reading)
    if title and not subject and not _may_be_remark(title, reading.charts):
        text = _opening(name, title, True, None, language)
    else:
        text = _opening(name, subject, False, None, language)
    return [Opening(text, 0), Opening(sentence(name), 1)]


def _openings(
    names: tuple[str, str],
    subject: str | None,
    titled: bool,
    axes: Axes,
    charts: Sequence[Chart],
    language: Language,
) -> list[Opening]:
    measure, across = (None if subject and _is_within(text, subject) else text for text in axes)
    units = {row.unit for chart in charts for row in chart.rows}
    bare = not across and _is_general(measure or "?", units)
    if (subject or bare) and any(_says_only(measure or "", unit) for unit in units):
        measure = None  # "Percent", which every value will say
    if subject and len(measure or "") == 1:
        measure = None
    if across and not (subject or measure):
        return [Opening(_by(names[0], across, charts, language), 0), Opening(sentence(names[1]), 2)]
    shown: dict[str | None, float] = {None: 0}
    if measure:
        # Without a unit, only the axis says what the numbers are.
        unmeasured = 5 if not all(units) else 0.5 if _is_general(measure, units) else 2
        shown = {None: unmeasured if subject else 9, measure: 1}
        shown[_shown(measure, across, charts, language)] = 0
    return [
        Opening(_opening(name, subject, titled, content, language), loss + more)
        for name, loss in zip(names, (0, 0.5), strict=True)
        for content, more in shown.items()
    ]


def _opening(
    name: str, subject: str | None, titled: bool, content: str | None, language: Language
) -> str:
    say = language.say
    if not subject:
        return sentence(say("{kind} of {content}", kind=name, content=content) if content else name)
    if titled:
        text = say("{kind} titled {title}", kind=name, title=language.quoted(subject))
        return sentence(
            say("{kind}, showing {content}", kind=text, content=content) if content else text
        )
    text = sentence(say("{name}: {text}", name=name, text=ANNOUNCEMENT.sub("", subject)))
    more = content and sentence(say("it shows {content}", content=content))
    return f"{text} {more}" if more else text


def _by(name: str, across: str, charts: Sequence[Chart], language: Language) -> str:
    has_rows = any(chart.rows for chart in charts)
    on_numbers = all(chart.rows and Places.of(chart).scale == "numbers" for chart in charts)
    if has_rows and len(across) > 1 and not on_numbers:
        return sentence(language.say("{kind} by {across}", kind=name, across=across))
    lying = any(chart.orientation == "horizontal" for chart in charts)
    if lying or (has_rows and len(across) == 1):
        return sentence(name)
    return sentence(
        language.say("{kind}, with {across} on the horizontal axis", kind=name, across=across)
    )


def _shown(
    measure: str | None, across: str | None, charts: Sequence[Chart], language: Language
) -> str | None:
    if not (measure and across):
        return measure
    on_numbers = all(
        Places.of(chart).scale == "numbers" if chart.rows else chart.kind != "bar"
        for chart in charts
    )
    if on_numbers:
        return language.say("{measure} against {across}", measure=measure, across=across)
    return language.say("{measure} by {across}", measure=measure, across=across)


def _axes(charts: Sequence[Chart], language: Language) -> Axes:
    """What all the charts measure and what across, without the units that the findings give."""
    measures = unique(title for chart in charts for title in _measures(chart))
    differ = len({_measures(chart) for chart in charts}) > 1
    if differ and not (is_combined(charts) or _share_an_axis(charts)):
        measures = ()
    places = {_across(chart) for chart in charts}
    across = places.pop() if len(places) == 1 else None
    if charts and all(chart.histogram for chart in charts) and all(map(_is_tally, measures)):
        return Axes(across, None)
    return Axes(language.listed(measures) if measures else None, across)


def _share_an_axis(charts: Sequence[Chart]) -> bool:
    """Only the first has a value axis's title, and the others are like it and reach as high."""
    if any(map(_measures, charts[1:])) or not all(chart.rows for chart in charts):
        return False
    sorts = {(chart.kind, place_title(chart), row.unit) for chart in charts for row in chart.rows}
    tops = [max(abs(row.value) for row in chart.rows) for chart in charts]
    return len(sorts) == 1 and bool(place_title(charts[0])) and max(tops) <= 2 * min(tops)


def _measures(chart: Chart) -> tuple[str, ...]:
    if not chart.rows:
        return unique([value_title(chart)])
    titles = unique(m.title and without_unit(m.title, m.unit) for m in measures_of(chart))
    series = {row.series for row in chart.rows}
    return () if series > set(titles) else titles  # one series' axis, and the other's is unnamed


def _across(chart: Chart) -> str | None:
    """Not "Year", which the findings' dates make plain, or their names belie."""
    title = place_title(chart)
    if not (title and chart.rows):
        return title
    scale = Places.of(chart).scale
    plain_enough = scale == "time" or not any(DIGIT.search(row.label or "0") for row in chart.rows)
    if plain_enough and TIME_TITLE.fullmatch(plain(title)):
        return None
    return without_unit(title, place_unit(title)) if scale == "numbers" else title


def _stands_alone(note: str) -> bool:
    """Not the rest of another text, nor one that points to a spot."""
    return (note[:1].isupper() or " = " in note) and not HERE.search(note)


def _may_be_remark(title: str, charts: Sequence[Chart]) -> bool:
    """A formula at the top of a picture, `LRAS` over the curves `AD0` and `AD1`, or a stamp such
    as `draft` over several panels."""
    if len(charts) > 1 and title.isalpha() and title.islower():
        return True
    curves = unique(row.series for chart in charts for row in chart.rows if chart.kind == "line")
    indexed = any(name[-1].isdigit() for name in curves)
    return bool(FORMULA.search(title)) or (indexed and all(map(SYMBOL.fullmatch, (title, *curves))))


def _is_tally(title: str) -> bool:
    return is_count(title) and len(title.split()) == 1


def _explains(first: str, caption: str, has_both_axes: bool) -> bool:
    """Whether a caption's first sentence is the start of an explanation, and no heading."""
    if ANNOUNCEMENT.match(first):
        return False
    rest = CREDIT.sub("", " ".join(caption.split())).partition(first)[2]
    return len(first) > MAX_CAPTION or (has_both_axes and bool(WORD.search(rest)))


def _is_general(measure: str, units: Collection[str | None]) -> bool:
    """Whether it names no subject, as "Percent", "Frequency" and "y" do not."""
    return (
        len(measure) == 1
        or _is_tally(measure)
        or any(_is_bare_unit(measure, unit) for unit in units)
        or (len(measure.split()) == 1 and bool(axis_unit(measure)))
    )


def _says_only(measure: str, unit: str | None) -> bool:
    """The unit, give or take the year of its dollars."""
    return is_unit(DOLLARS.sub("$", measure).strip("()"), unit and DOLLARS.sub("$", unit))


def _is_bare_unit(measure: str, unit: str | None) -> bool:
    """`Millions of Dollars`, but not `Thousands of Employees`."""
    base = split_unit(unit).base
    return _says_only(measure, unit) and (
        base in (None, "%") or bool(KNOWN.fullmatch(DOLLARS.sub("$", base or "")))
    )


def _is_within(text: str | None, subject: str) -> bool:
    stems = _stems(text or "")
    return len(stems - _stems(subject)) <= len(stems) // 4


def _are_alike(one: str, other: str) -> bool:
    first, second = _stems(one), _stems(other)
    return 2 * len(first & second) > len(first | second)


def _stems(text: str) -> set[str]:
    words = re.findall(r"\w+", plain(text))
    return {word.removesuffix("s")[:STEM] for word in words} - {"of", "the", "in"}
