"""A random spec, of those that a program is able to draw."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

import numpy as np

from training.generator import words
from training.generator.dice import Dice
from training.generator.programs import data
from training.generator.programs.open_tables import Table
from training.generator.programs.spec import EPOCH, Legend, Mark, Panel, Series, Spec
from unchart_pipeline.geometry import Floats

Ability = Literal["boxes", "facets", "second axis", "groups", "direct", "errors", "notes", "donut"]
LETTER = 6.3  # the mean width of a letter, in a spec's units
LINE = 14  # the height of a line of text


@dataclass(frozen=True)
class Maker:
    dice: Dice
    tables: Sequence[Table]
    abilities: frozenset[Ability]

    def may(self, ability: Ability, chance: float) -> bool:
        return ability in self.abilities and self.dice.chance(chance)

    def names(self, count: int, longest: int = 3, lettered: bool = False) -> tuple[str, ...]:
        while True:
            names = words.names(self.dice, count, longest)
            if lettered or count > 12:
                names = [words.phrase(self.dice, 1, longest) for _ in range(count)]
            if len(set(map(_plain, names))) == count:
                return tuple(map(_plain, names))

    def periods(self, count: int) -> tuple[str, ...]:
        year = self.dice.randint(1990, 2025) - count
        step, month = self.dice.one_of(1, 1, 1, 1, 5, 10) if count < 12 else 1, words.MONTHS
        years = [str(year - (count - i) * (step - 1) + i) for i in range(count)]
        return tuple(
            self.dice.one_of(
                years, years, years, years,
                [str(i + 1) for i in range(count)],
                [f"{month[i % 12]}-{(year + i // 12) % 100:02}" for i in range(count)],
                [f"Q{i % 4 + 1} {year + i // 4}" for i in range(count)],
                [f"{year + i}/{(year + i + 1) % 100:02}" for i in range(count)],
                month[:count] if count <= 12 else years,
            )
        )  # fmt: skip


def _plain(text: str) -> str:
    return re.sub(r"[\^_{}]", "", text).replace("$", "€")  # Matplotlib reads dollars as maths


def random_spec(maker: Maker, font: str) -> Spec:
    dice = maker.dice
    words.choose_language(dice)
    forms = {_bars: 36, _histogram: 4, _lines: 28, _areas: 5, _combination: 5, _pie: 11, _points: 9}
    form = dice.weighted(forms | {_boxes: 5 * ("boxes" in maker.abilities)})
    panels = (
        dice.one_of(2, 2, 3, 4, 4, 6)
        if form not in (_pie, _combination) and maker.may("facets", 0.17)
        else 1
    )
    width = dice.randint(430, 700) + 110 * (panels > 1)
    top = dice.weighted({1: 1, 10: 3, 100: 7, 1000: 2, 20000: 2, 3000000: 0.5})
    prefix, suffix = dice.weighted(
        {("", ""): 10, ("", "%"): 8 * (top == 100), ("$", ""): 1, ("", " €"): 0.2}
    )
    blank = Spec(
        kind="bar",
        panels=tuple(Panel(name=name * (panels > 1), series=()) for name in maker.names(panels, 1)),
        title=words.wrapped(_plain(words.title(dice)), width / 11) * dice.chance(0.65),
        subtitle=words.phrase(dice, 2, 6) * maker.may("notes", 0.15),
        note=words.phrase(dice, 3, 7) * maker.may("notes", 0.15),
        along_title=_plain(words.axis_title(dice)) * dice.chance(0.55),
        value_title=words.wrapped(_plain(words.axis_title(dice)), 30) * dice.chance(0.7),
        decimals={1: 2, 10: dice.one_of(1, 1, 2), 100: dice.one_of(0, 1)}.get(top, 0),
        prefix=prefix,
        suffix=suffix,
        columns={4: 2, 6: 3}.get(panels, panels),
        width=width,
        height=round(width * dice.uniform(0.52, 0.72 if panels < 4 else 0.8)),
        font=font,
    )
    spec = form(maker, blank, top * dice.uniform(0.3, 1))
    return _fitted(
        dice, _with_legend(maker, replace(spec, subtitle=spec.subtitle * bool(spec.title)))
    )


def _filled(maker: Maker, spec: Spec, mark: Mark, values: Floats, xs: Sequence[float] = ()) -> Spec:
    """Shares out the rows of `values` among the panels."""
    if spec.printed:
        least = 10.0**-spec.decimals
        values = np.sign(values) * np.maximum(np.abs(values).round(spec.decimals), least)
    tables = np.split(values, len(spec.panels))
    names = maker.names(len(tables[0]), maker.dice.one_of(1, 2, 3, 4) if len(tables) == 1 else 2)
    panels = [
        replace(panel, series=tuple(
            Series(name=name, mark=mark, values=tuple(row.tolist()), xs=tuple(xs))
            for name, row in zip(names, table, strict=True)
        ))
        for panel, table in zip(spec.panels, tables, strict=True)
    ]  # fmt: skip
    return replace(spec, panels=tuple(panels))


def _with_series(spec: Spec, series: Sequence[Series]) -> Spec:
    """Replaces all the series, listed panel by panel."""
    count = len(series) // len(spec.panels)
    panels = [
        replace(panel, series=tuple(series[i * count : (i + 1) * count]))
        for i, panel in enumerate(spec.panels)
    ]
    return replace(spec, panels=tuple(panels))


def _all_series(spec: Spec) -> list[Series]:
    return [series for panel in spec.panels for series in panel.series]


def _bars(maker: Maker, spec: Spec, top: float) -> Spec:
    dice, panels = maker.dice, len(spec.panels)
    form = dice.weighted({"plain": 5, "grouped": 5, "stacked": 3, "shares": 1.3, "pyramid": 0.6})
    count = {"plain": 1, "pyramid": 2}.get(form, dice.one_of(2, 2, 2, 3, 3, 4, 5, 6))
    count = min(count, 3) if panels > 1 else count
    lying = form == "pyramid" or dice.chance(0.33)
    timed = not lying and dice.chance(0.35)
    most = (45 if timed else 22) if form != "grouped" else 44 // count
    length = round(dice.spread(2.5, max(4, most / dice.one_of(1, 2) / min(panels, 2.5))))
    values = data.amounts(dice, maker.tables, count * panels, length) * top
    if not timed and dice.chance(0.4):
        values = values[:, np.argsort(-values[0])]
    if form == "shares":
        totals = values.reshape(panels, count, length).sum(axis=1).repeat(count, axis=0)
        values, spec = values / totals * 100, replace(spec, prefix="", suffix="%", decimals=0)
    if form == "pyramid":
        values[::2] *= -1
    elif form != "shares" and dice.chance(0.15):
        values *= dice.arrays.choice(
            [1, 1, -1], (count * panels, 1) if form == "stacked" else values.shape
        )
    stacked, room = form not in ("plain", "grouped"), spec.width * 0.7 / spec.columns / length
    if lying:
        fits = length * (1 if stacked else count) * LINE * 1.1 < 420 * spec.columns / panels
    else:
        fits = room / (1 if stacked else count) > LETTER * len(spec.shown(top))
    roomy = not stacked or np.abs(values).min() > 0.07 * np.abs(values).max() * count**0.5
    spec = replace(
        spec,
        axis="periods" if timed else "names",
        categories=maker.periods(length)
        if timed
        else maker.names(length, 6 if lying and panels == 1 else 3),
        lying=lying,
        stacked=stacked,
        unsigned=form == "pyramid" and dice.chance(0.8),
        printed=bool(fits and (roomy or dice.chance(0.25)) and dice.chance(0.7)),
        varied=count == 1 and length < 8 and dice.chance(0.25),
    )
    spec = _filled(maker, spec, "bar", values)
    if not (stacked or timed or spec.printed) and values.min() > 0 and maker.may("errors", 0.2):
        shares = dice.arrays.uniform(0.04, 0.25, length)
        series = [replace(s, errors=tuple((shares * s.values).tolist())) for s in _all_series(spec)]
        return _with_series(spec, series)
    if not lying and length % 2 == 0 and length > 3 and maker.may("groups", 0.2):
        return replace(spec, groups=maker.names(2 + (length % 3 == 0), 2, lettered=True))
    return spec


def _histogram(maker: Maker, spec: Spec, _: float) -> Spec:
    dice, bins = maker.dice, maker.dice.randint(6, 40 if len(spec.panels) == 1 else 14)
    size, step = round(dice.spread(40, 5000)), words.round_step(dice)
    samples = [dice.arrays.gamma(dice.spread(1, 30), 1, size) for _ in spec.panels]
    counts = np.array([np.histogram(sample, bins)[0] for sample in samples], float)
    centres = (np.arange(bins) + 0.5 + dice.one_of(0, 0, 4, 10, -bins // 2)) * step
    spec = replace(spec, axis="numbers", histogram=True, prefix="", suffix="", decimals=0)
    return _filled(maker, spec, "bar", counts, centres.tolist())


def _timed(maker: Maker, spec: Spec, most: int) -> tuple[Spec, list[float], int]:
    """A spec with a horizontal axis for lines, its xs, and the number of points."""
    dice = maker.dice
    axis = dice.weighted({"periods": 4, "years": 2.5, "numbers": 2.5, "dates": 2.5, "names": 0.6})
    if axis == "names":
        length = dice.randint(3, 8 // spec.columns + 1)
        return replace(spec, categories=maker.names(length, 2)), [], length
    if axis == "periods":
        length = round(dice.spread(4, 36 / spec.columns**1.5))
        return replace(spec, axis="periods", categories=maker.periods(length)), [], length
    if axis == "dates":
        length, year = round(dice.spread(12, most)), dice.randint(1975, 2015)
        months = [date(year + i // 12, i % 12 + 1, 1).toordinal() for i in range(length)]
        days = months[0] + dice.randint(0, 300) + np.arange(length) * dice.one_of(1, 7)
        xs: Floats = np.subtract(months if dice.chance(0.65) else days, EPOCH, dtype=float)
        return replace(spec, axis="dates"), xs.tolist(), length
    length = round(dice.spread(5, min(most, 70 if axis == "years" else 150)))
    xs = np.arange(length, dtype=float) + dice.randint(1985, 2025) - length
    if axis == "numbers":
        steps = dice.arrays.integers(1, dice.one_of(2, 2, 2, 5), length)
        xs = ((steps.cumsum() - dice.one_of(0, steps[0])) * words.round_step(dice)).round(8)
    return replace(spec, axis="numbers"), xs.tolist(), length


def _lines(maker: Maker, spec: Spec, top: float) -> Spec:
    dice, panels = maker.dice, len(spec.panels)
    spec, xs, length = _timed(maker, spec, 400 // spec.columns)
    count = (
        dice.one_of(1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 7)
        if length < 90 and panels == 1
        else dice.randint(1, 3)
    )
    values, log = data.courses(dice, maker.tables, count * panels, length), dice.chance(0.06)
    fits = length * len(spec.shown(top)) * LETTER < spec.width * 0.6 / spec.columns
    spec = replace(
        spec,
        kind="line",
        log=log,
        markers=length * spec.columns < 45 and dice.chance(0.5),
        printed=fits and count < 3 and not log and dice.chance(0.4),
    )
    if log:
        spec = replace(spec, prefix="", suffix="")
        values = (
            10 ** ((values - values.min()) / np.ptp(values) * dice.uniform(2, 5))
            / top
            * dice.one_of(1, 10)
        )
    return _filled(maker, spec, "line", values * top, xs)


def _areas(maker: Maker, spec: Spec, top: float) -> Spec:
    spec, xs, length = _timed(maker, spec, 120 // spec.columns)
    count = maker.dice.one_of(1, 2, 3, 3, 4, 5, 6)
    values = np.abs(data.courses(maker.dice, maker.tables, count * len(spec.panels), length)) + 0.02
    values *= maker.dice.arrays.uniform(0.2, 1, (len(values), 1)) * top
    return _filled(maker, replace(spec, kind="area", stacked=count > 1), "area", values, xs)


def _combination(maker: Maker, spec: Spec, top: float) -> Spec:
    dice, length, count = maker.dice, maker.dice.randint(4, 16), maker.dice.one_of(1, 1, 2, 3)
    second = maker.may("second axis", 0.7)
    line = data.courses(dice, maker.tables, 1, length)
    line = (np.abs(line) + 0.05) * (dice.spread(1, 500) if second else top)
    spec = replace(
        spec,
        axis="periods",
        categories=maker.periods(length),
        stacked=count > 1 and dice.chance(0.5),
        markers=dice.chance(0.6),
        second_title=_plain(words.phrase(dice, 1, 3)) * (second and bool(spec.value_title)),
    )
    bars = data.amounts(dice, maker.tables, count, length) * top
    *series, last = _filled(maker, spec, "bar", np.vstack([bars, line])).series
    return _with_series(spec, [*series, replace(last, mark="line", second=second)])


def _pie(maker: Maker, spec: Spec, top: float) -> Spec:
    dice, length = maker.dice, maker.dice.one_of(2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 10)
    values = data.amounts(dice, maker.tables, 1, length) + 0.03
    values = -np.sort(-values) if dice.chance(0.5) else values
    if spec.suffix == "%" or dice.chance(0.7):
        spec = replace(spec, prefix="", suffix="%", decimals=dice.one_of(0, 0, 1))
        top = 100 / values.sum()
    spec = replace(
        spec,
        kind="pie",
        categories=tuple(words.wrapped(name, 22) for name in maker.names(length, 3, lettered=True)),
        along_title="",
        value_title="",
        printed=dice.chance(0.85),
        hole=dice.uniform(0.4, 0.7) * maker.may("donut", 0.25),
        height=round(spec.width * dice.uniform(0.6, 0.78)),
    )
    return _filled(maker, spec, "slice", values * top)


def _points(maker: Maker, spec: Spec, top: float) -> Spec:
    dice, count = maker.dice, maker.dice.one_of(1, 1, 1, 2, 2, 3, 4)
    length = round(dice.spread(5, 150 / count / spec.columns))
    clouds = np.array([data.cloud(dice, length) for _ in range(count * len(spec.panels))])
    xs = (clouds[:, 0] + dice.one_of(0, 0, 0, 2, -0.5)) * words.round_step(dice) * 6
    spec = replace(spec, kind="scatter", axis="numbers", trend=count < 3 and dice.chance(0.3))
    spec = _filled(maker, spec, "point", clouds[:, 1] * top)
    series = [replace(s, xs=tuple(x.tolist())) for s, x in zip(_all_series(spec), xs, strict=True)]
    return _with_series(spec, series)


def _boxes(maker: Maker, spec: Spec, top: float) -> Spec:
    dice, count = maker.dice, maker.dice.one_of(1, 1, 1, 2, 2, 3)
    length, reach = dice.randint(2, max(2, 12 // count // spec.columns)), dice.uniform(0.3, 0.9)
    medians = dice.arrays.uniform(0.4, 1, (count * len(spec.panels), length)) * top
    spec = replace(
        spec,
        kind="box",
        categories=maker.names(length, 2),
        lying=dice.chance(0.2),
        varied=count == 1 and length < 8 and dice.chance(0.4),
    )
    spec = _filled(maker, spec, "box", medians)
    series = [
        replace(
            s,
            boxes=tuple(
                tuple(map(float, data.box_numbers(dice, v, reach * top))) for v in s.values
            ),
        )
        for s in _all_series(spec)
    ]
    return _with_series(spec, series)


def _with_legend(maker: Maker, spec: Spec) -> Spec:
    dice, lone = maker.dice, len(spec.panels) == 1
    if spec.kind != "pie" and len(spec.series) == 1 and dice.chance(0.75):
        return spec
    letters = sum(len(name) + 6 for name in spec.names)
    in_a_row = 1 if letters * LETTER < spec.width * 0.85 else 0.1
    places: dict[Legend, float] = {"right": 4, "bottom": 3.5 * in_a_row, "top": 1.7 * in_a_row}
    if spec.kind == "pie":
        places["direct"] = 7
    elif lone:
        places["inside"] = 2 if spec.kind in ("line", "scatter") else 0.8
        places["direct"] = 2.5 * (spec.kind == "line" and maker.may("direct", 1))
    legend = dice.weighted(places)
    title = _plain(words.phrase(dice, 1, 2)) * (legend != "direct" and maker.may("notes", 0.5))
    return replace(spec, legend=legend, legend_title=title)


def _fitted(dice: Dice, spec: Spec) -> Spec:
    """Wraps or turns the categories' labels, or makes more room, as a careful author would."""
    if spec.kind == "pie" or not spec.categories:
        return spec
    count, rows = len(spec.categories), math.ceil(len(spec.panels) / spec.columns)
    legend = (max(map(len, spec.names)) + 7) * LETTER * (spec.legend in ("right", "direct"))
    longest = max(map(len, spec.categories))
    if spec.lying:
        names = tuple(words.wrapped(name, dice.randint(24, 32)) for name in spec.categories)
        lines = max(name.count("\n") + 1 for name in names)
        lines = max(lines, 1 if spec.stacked or not spec.printed else len(spec.series))
        height = max(spec.height, round(rows * (count * lines * LINE * 1.15 + 30) + 100))
        return replace(
            spec, categories=names, height=height, width=max(spec.width, round(legend) + 430)
        )
    room = (spec.width - 80 - legend) / spec.columns / count / LETTER - 1
    names = tuple(words.wrapped(name, room) for name in spec.categories)
    whole = [name.split() for name in names] == [name.split() for name in spec.categories]
    fits = whole and max(len(line) for name in names for line in name.split("\n")) <= room
    if longest <= room or (fits and dice.chance(0.8)):
        return replace(spec, categories=names)
    turn = dice.one_of(30, 45, 45, 45, 60, 90, 90) if room > 2.5 else 90
    extra = longest * LETTER * math.sin(math.radians(turn))
    return replace(spec, turn=turn, height=round(spec.height + extra * 0.6))
