"""An axis: its labels, where they point, and the scale that they make."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pipeline.detect.record import Text
from pipeline.extract.dates import date_readings
from pipeline.extract.numbers import DECIMAL_MARKS, DecimalMark, parse_number
from pipeline.extract.rules import grid_lines, snapped, tick_marks
from pipeline.extract.scales import Fit, Scale, fit_scale
from pipeline.geometry import Box, Floats, Picture, Point

LABEL_TOLERANCE = 0.6  # text heights by which a label's middle may miss its value
SNAP_REACH = 0.9  # text heights from a label's middle to its tick mark
LEAST_AGREEING = 0.55  # share of the labels that a scale must explain
RULED_ERROR = 0.35  # pixels; a scale fitted to tick marks or grid lines
UNRULED_ERROR = 0.12  # text heights; a scale fitted to the labels alone
POWER_OF_TEN = re.compile("10⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
NUMBER_AND_WORDS = re.compile(r"([-−$€£]*[\d.,]+) ?([^\W\d]\D{2,40})")


@dataclass(frozen=True)
class Axis:
    dimension: int
    """0 for a horizontal axis, 1 for a vertical one."""
    labels: tuple[Text, ...] = ()
    positions: tuple[float, ...] = ()
    """Where each label points, in rising order."""
    values: tuple[float | None, ...] = ()
    """Each label's number, where it is one."""
    scale: Scale | None = None
    ruled: bool = False
    """Whether the scale rests on tick marks or grid lines."""
    crisp: bool = False
    """Whether those lines each fill one whole pixel, as a screen renderer draws them."""
    dated: bool = False
    decimal: DecimalMark = "."
    symbol: str | None = None
    """The unit printed on the labels themselves."""
    factor: float = 1
    title: str | None = None
    doubts: tuple[str, ...] = ()
    """What is uncertain about the scale."""
    pinned: bool = False
    """Whether a person set the scale."""
    even: Point | None = None
    """Of a broken axis, the stretch that is evenly numbered."""

    def doubts_at(self, positions: Floats) -> list[str]:
        """A break does not matter to points that all lie in the even stretch."""
        clear = self.even and self.even[0] <= positions.min() and positions.max() <= self.even[1]
        return [] if clear else list(self.doubts)


@dataclass(frozen=True)
class _Proposal:
    values: Floats
    fit: Fit | None
    decimal: DecimalMark = "."
    dated: bool = False

    @property
    def support(self) -> tuple[int, int]:
        return sum(self.fit.agrees) if self.fit else 0, int(np.isfinite(self.values).sum())


def pointing_at(label: Text, dimension: int, by_end: bool = True) -> float:
    """A slanted label under an axis points with its upper end, or else with its middle."""
    if dimension == 1 or not by_end or label.angle % 90 == 0:
        return label.box.centre[dimension]
    inset = label.height * abs(np.sin(np.radians(label.angle))) / 2
    return float(label.box.right - inset if label.angle > 0 else label.box.left + inset)


def read_axis(
    picture: Picture,
    plot: Box,
    labels: Sequence[Text],
    dimension: int,
    factor: float = 1,
    marks: Sequence[float] = (),
) -> Axis:
    """`marks` are places where data stand, which show how slanted labels hang."""
    if not labels:
        return Axis(dimension)
    by_end = _points_by_end(picture, labels, plot, marks) if dimension == 0 else True
    labels = sorted(labels, key=lambda label: pointing_at(label, dimension, by_end))
    positions = np.array([pointing_at(label, dimension, by_end) for label in labels])
    height = float(np.median([label.height for label in labels]))
    texts, words = _without_shared_words([label.text for label in labels])
    best, ambiguous = _best_reading(texts, positions, LABEL_TOLERANCE * height, factor)
    symbols = Counter(n.unit for text in texts if (n := parse_number(text, best.decimal)))
    axis = Axis(
        dimension,
        tuple(labels),
        tuple(positions.tolist()),
        tuple(None if np.isnan(value) else value for value in best.values.tolist()),
        dated=best.dated,
        decimal=best.decimal,
        symbol=next(
            (unit for unit, count in symbols.most_common() if unit and 2 * count >= len(texts)),
            words,
        ),
        factor=factor,
    )
    fit = best.fit and _with_lost_signs(best.fit, positions, best.values, height)
    if fit and sum(fit.agrees) >= 3 and not dimension:
        axis = _with_ends_in_place(axis, fit)
    if not fit or sum(fit.agrees) < max(2, LEAST_AGREEING * len(labels)):
        return axis
    axis = _calibrated(picture, plot, axis, fit, height)
    return replace(axis, doubts=axis.doubts + ((ambiguous,) if ambiguous else ()))


def _without_shared_words(texts: list[str]) -> tuple[list[str], str | None]:
    """`3 new cases` as `3`, where most labels end in the same words; and those words."""
    parts = [NUMBER_AND_WORDS.fullmatch(text) for text in texts]
    tails = Counter(part[2] for part in parts if part and not parse_number(part[0]))
    tail, count = tails.most_common(1)[0] if tails else (None, 0)
    if count < max(3, 0.6 * len(texts)):
        return texts, None
    return [part[1] if part else text for part, text in zip(parts, texts, strict=True)], tail


def _points_by_end(
    picture: Picture, labels: Sequence[Text], plot: Box, marks: Sequence[float]
) -> bool:
    """Slanted labels are evenly spaced by the point that they hang from, and it meets the ticks."""
    if len(labels) < 3 or all(label.angle % 90 == 0 for label in labels):
        return True
    height, top = labels[0].height, min(label.box.top for label in labels)
    ticks = tick_marks(
        picture, Box(plot.left - height, top - 2 * height, plot.right + height, top - 1), 0, height
    )
    rules = max(ticks, grid_lines(picture, plot, 0, height), key=len)
    misfits = []
    for by_end in (True, False):
        places = np.sort([pointing_at(label, 0, by_end) for label in labels])
        misfit = np.abs(np.diff(places, 2)).mean()
        misfit += 0.05 * min(abs((places[0] + places[-1]) / 2 - plot.centre[0]), 3 * height)
        if len(rules) >= 0.7 * len(places):
            misfit += 0.2 * min(np.median(np.abs(places[:, None] - rules).min(axis=1)), height)
        if len(marks):
            misfit += 0.3 * min(np.abs(places[:, None] - marks).min(axis=0).mean(), 2 * height)
        misfits.append(misfit)
    return bool(misfits[0] <= misfits[1])


def _best_reading(
    texts: list[str], positions: Floats, tolerance: float, factor: float
) -> tuple[_Proposal, str | None]:
    """The decimal mark is decided once for the axis, by which one makes a scale."""
    proposals = []
    for decimal in DECIMAL_MARKS:
        numbers = [parse_number(text, decimal) for text in texts]
        values = np.array([n.value * factor if n else np.nan for n in numbers])
        powers = all(POWER_OF_TEN.fullmatch(text) for text in texts)
        proposals.append(
            _Proposal(values, fit_scale(positions, values, tolerance, powers), decimal)
        )
    for years in date_readings(texts):
        values = np.array(years, float)
        proposals.append(_Proposal(values, fit_scale(positions, values, tolerance), dated=True))
    point, comma = proposals[:2]
    dotted = [text for text in texts if re.search(r"\d\.\d", text)]
    if (
        dotted
        and point.support == comma.support
        and all(re.search(r"\.\d[05]0\b", text) for text in dotted)
    ):
        # 1.500, 2.000, 2.500: nobody prints three decimals for these beside a bare 0 or a euro sign
        if len(dotted) < len(texts) or any("€" in text for text in texts):
            return comma, None
        return (
            point,
            f'It is unclear whether "{dotted[0]}" has a decimal point or a thousands separator.',
        )
    return max(proposals, key=lambda proposal: proposal.support), None


def _with_ends_in_place(axis: Axis, fit: Fit) -> Axis:
    """The outermost labels may be nudged inwards, to keep them in the picture."""
    positions = list(axis.positions)
    for end, inwards in ((0, 1), (-1, -1)):
        if (value := axis.values[end]) is not None and not fit.agrees[end]:
            place, label = fit.scale.position(value), axis.labels[end]
            if 0 < (positions[end] - place) * inwards < 0.6 * label.box.width + label.height:
                positions[end] = place
    return replace(axis, positions=tuple(positions))


def _with_lost_signs(fit: Fit, positions: Floats, values: Floats, height: float) -> Fit:
    """A minus sign is easily missed, so a label may agree in size alone."""
    if not any(value < 0 for value in values):
        return fit
    mirrored = [
        bool(value > 0 and abs(fit.scale.position(-value) - position) < LABEL_TOLERANCE * height)
        for position, value in zip(positions, values, strict=True)
    ]
    return replace(fit, agrees=tuple(a or b for a, b in zip(fit.agrees, mirrored, strict=True)))


def _calibrated(picture: Picture, plot: Box, axis: Axis, fit: Fit, height: float) -> Axis:
    """The axis with its scale, moved from the labels onto their tick marks or grid lines."""
    positions, agrees = np.array(axis.positions), np.array(fit.agrees)
    printed = np.array(axis.values, float)
    expected = np.array([fit.scale.value(position) for position in positions])
    values = np.where(
        agrees, np.copysign(printed, np.where(printed > 0, expected, printed)), np.nan
    )
    reach = min(SNAP_REACH * height, 0.45 * float(np.median(np.diff(positions))))
    ruled_fits, crisp = [], False
    for lines in (
        tick_marks(picture, _tick_strip(axis, plot, height), axis.dimension, height),
        grid_lines(picture, plot, axis.dimension, height),
    ):
        places = snapped(positions, _major(lines, fit.scale), reach)
        found = np.isfinite(places) & agrees
        ruled = fit_scale(
            places[found], values[found], max(1.2, 0.1 * height), fit.scale.logarithmic
        )
        if (
            ruled
            and sum(ruled.agrees) >= max(min(3, agrees.sum()), 0.6 * agrees.sum())
            and (sum(ruled.agrees) >= 0.85 * agrees.sum() or _parallel(ruled, fit, height))
        ):
            ruled_fits.append(ruled)
            crisp |= bool((np.abs(places[found] % 1 - 0.5) < 0.08).mean() > 0.7)
    if ruled_fits:
        ruled = max(ruled_fits, key=lambda f: sum(f.agrees) - 3 * f.scatter)
        scale = replace(ruled.scale, error=RULED_ERROR + ruled.scatter)
    else:
        scale = replace(fit.scale, error=UNRULED_ERROR * height + fit.scatter)
    scale, doubts = _with_strays(axis, scale, agrees)
    inner = positions[agrees]
    broken = len(scale.positions) == 3 and len(inner) > 3
    even = (inner[0] - height, inner[-1] + height) if broken else None
    return replace(axis, scale=scale, ruled=bool(ruled_fits), doubts=doubts, even=even, crisp=crisp)


def _major(lines: Floats, scale: Scale) -> Floats:
    """On a logarithmic axis, the ticks for 8 and 9 crowd that for 10, after which there is room."""
    decade = abs(scale.position(10) - scale.position(1)) if scale.logarithmic else 0
    if len(lines) < 8 or not decade:
        return lines
    ordered = lines[:: 1 if scale.rises else -1]
    roomy = ordered[np.abs(np.diff(ordered, append=np.inf)) > 0.22 * decade]
    return (
        np.sort(roomy)
        if abs(scale.levels[-1] - scale.levels[0]) > 0.9 and len(roomy) > 1
        else lines
    )


def _parallel(ruled: Fit, labelled: Fit, height: float) -> bool:
    """Labels may all sit to one side of their lines, but lines that drift away are not theirs."""
    ends = labelled.scale.positions
    first, last = (ruled.scale.position(labelled.scale.value(end)) - end for end in ends)
    return abs(first - last) < 0.35 * height + 3 * labelled.scatter


def _tick_strip(axis: Axis, plot: Box, height: float) -> Box:
    """From the labels to just inside the axis line."""
    along, across = axis.dimension, 1 - axis.dimension
    low, high = np.median([label.box.span(across) for label in axis.labels], axis=0)
    inside = plot.span(across)[0] < low and high < plot.span(across)[1]
    if (along == 1) if inside else (low + high) / 2 < plot.centre[across]:
        start = max(label.box.span(across)[1] for label in axis.labels) + 0.15 * height + 1
        span = start, start + 1.8 * height
    else:
        start = min(label.box.span(across)[0] for label in axis.labels) - 0.15 * height - 1
        span = start - 1.8 * height, start
    strip = plot.with_span(across, *span)
    return strip.with_span(along, axis.positions[0] - 2 * height, axis.positions[-1] + 2 * height)


def _with_strays(axis: Axis, scale: Scale, agrees: Floats) -> tuple[Scale, tuple[str, ...]]:
    """Labels beyond the ends of the scale that carry on in order show a broken axis. Others are
    outvoted."""
    name = ("horizontal", "vertical")[axis.dimension]
    if agrees.sum() < 3 and not scale.logarithmic:
        return scale, (
            f"Only two numbers on the {name} axis could be read, so its scale is unchecked.",
        )
    knots = dict(zip(scale.positions, scale.levels, strict=True))
    inner = np.array(axis.positions)[agrees.astype(bool)]
    outvoted = []
    for label, position, value, agreed in zip(
        axis.labels, axis.positions, axis.values, agrees, strict=True
    ):
        if (
            agreed
            or value is None
            or abs(scale.position(value) - position) < LABEL_TOLERANCE * label.height
        ):
            continue
        end = -1 if position > inner[-1] else 0
        in_order = ((value > scale.levels[end]) == scale.rises) == bool(end)
        if (
            not inner[0] <= position <= inner[-1]
            and in_order
            and label.confidence > 0.9
            and _digits(label.text)
            <= max(_digits(o.text) for o, own in zip(axis.labels, agrees, strict=True) if own)
            and not scale.logarithmic
        ):
            knots[position] = value
        else:
            outvoted.append(label.text)
    positions, levels = zip(*sorted(knots.items()), strict=True)
    steps = np.diff(levels)
    if len(knots) > 2 and ((steps > 0).all() or (steps < 0).all()):
        broken = Scale(positions, levels, error=scale.error)
        return broken, (f"The {name} axis is broken or unevenly numbered.",)
    if len(outvoted) > 0.2 * agrees.sum() or len(knots) > 2:
        return scale, (f"Some numbers on the {name} axis do not fit its scale.",)
    return scale, ()


def _digits(text: str) -> int:
    """How many digits matter. A tick mark read as a last digit gives a label too many."""
    return len(re.sub(r"\D", "", text).strip("0"))
