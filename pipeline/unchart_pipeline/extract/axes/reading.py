"""Reads an axis from its labels: all together, so that one misread number is outvoted."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.axes.axis import LABEL_TOLERANCE, Axis, pointing_at
from unchart_pipeline.extract.axes.calibration import calibrated
from unchart_pipeline.extract.axes.grid import grid_lines, tick_marks
from unchart_pipeline.extract.axes.misreadings import (
    LOWERED,
    POWER,
    under_years,
    with_centuries,
    with_exponents,
    with_minus_signs,
    with_other_points,
    with_percent_signs,
    with_pi,
    with_roman_numerals,
    with_years,
    without_shared_words,
    without_tick_marks,
)
from unchart_pipeline.extract.axes.numbers import (
    DECIMAL_MARKS,
    FOOTNOTED_YEAR,
    NO_NOTE,
    SUFFIXES,
    AxisNote,
    DecimalMark,
    parse_number,
)
from unchart_pipeline.extract.axes.scales import Fit, fit_scale
from unchart_pipeline.extract.axes.unrounding import unrounded
from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.tables.calendar import month_of, plain
from unchart_pipeline.tables.labels import times_of

SUFFIXED = re.compile(rf"\d ?(?:{'|'.join(SUFFIXES)})(?![A-Za-z])")
SIGNS = tuple("$€£¥%")  # such a unit holds for its axis, even if one label alone has it
LIKE_NUMBER = re.compile(r"\d\d?\.(?:19|20)\d\d|-?\d\d?/\d{1,4}")
CLEAR = 0.9  # the confidence of a label that is hardly misread
LEAST_AGREEING = 0.55  # share of the labels that a scale must explain


@dataclass(frozen=True)
class _Proposal:
    values: Floats
    fit: Fit | None
    decimal: DecimalMark = "."
    dated: bool = False

    @property
    def support(self) -> tuple[int, int]:
        return sum(self.fit.agrees) if self.fit else 0, int(np.isfinite(self.values).sum())


def read_axis(
    picture: Picture,
    plot: Box,
    labels: Sequence[Text],
    dimension: int,
    note: AxisNote = NO_NOTE,
    marks: Sequence[float] = (),
    years: Sequence[Text] = (),
) -> Axis:
    """`marks` are places where data stand, which show how slanted labels hang. `years` are an
    outer row of labels."""
    if not labels:
        return Axis(dimension)
    by_end = _points_by_end(picture, labels, plot, marks) if dimension == 0 else True
    labels = sorted(labels, key=lambda label: pointing_at(label, dimension, by_end))
    positions = np.array([pointing_at(label, dimension, by_end) for label in labels])
    height = float(np.median([label.height for label in labels]))
    texts = with_roman_numerals(with_pi([label.text for label in labels]))
    labels = [replace(label, text=text) for label, text in zip(labels, texts, strict=True)]
    texts, words = without_shared_words(
        [FOOTNOTED_YEAR.sub(r"\1", text) for text in texts], upright=bool(dimension)
    )
    texts = with_exponents(with_percent_signs(texts))
    labels = [
        replace(label, text=text) if POWER.fullmatch(text) else label
        for label, text in zip(labels, texts, strict=True)
    ]
    if dimension and labels[0].box.centre[0] > plot.right:
        texts = without_tick_marks(texts)
    measuring = bool(dimension) or len(set(texts)) < len(texts)
    best, ambiguous = _best_reading(texts, positions, LABEL_TOLERANCE * height, note, measuring)
    if years:
        dated = _dates(under_years(texts, positions, years), positions, LABEL_TOLERANCE * height)
        best = max([best, *dated], key=lambda proposal: proposal.support)
    mirrored = False
    for signed in with_minus_signs(texts, dimension):
        other = _best_reading(signed, positions, LABEL_TOLERANCE * height, note)[0]
        unsigned = not dimension and not any(text.startswith(("-", "−", "–")) for text in texts)
        if other.support[0] > best.support[0] + (not unsigned or other.support[0] < len(texts)):
            lost = Doubt(Code.LOST_SIGNS, box=Box.union(label.box for label in labels))
            best, ambiguous, mirrored = other, None if unsigned else lost, unsigned
    symbols = Counter(n.unit for text in texts if (n := parse_number(text, best.decimal)))
    axis = Axis(
        dimension,
        tuple(labels),
        tuple(positions.tolist()),
        tuple(None if np.isnan(value) else value for value in best.values.tolist()),
        mirrored=mirrored,
        dated=best.dated,
        decimal=best.decimal,
        symbol=next(
            (
                unit
                for unit, count in symbols.most_common()
                if unit and (2 * count >= len(texts) or unit in SIGNS)
            ),
            words,
        ),
        multiplied=note.factor != 1 or any(map(SUFFIXED.search, texts)),
    )
    fit = best.fit and _with_lost_signs(best.fit, positions, best.values, height)
    if fit and sum(fit.agrees) >= 3 and not dimension:
        axis = _with_ends_in_place(axis, fit)
    clear = all(label.confidence > CLEAR for label in labels) and None not in axis.values
    least = 3 if clear and not dimension and len(labels) == 3 else 2  # 0, 30, 90 are categories
    if not fit or sum(fit.agrees) < max(least, LEAST_AGREEING * len(labels)):
        return axis
    axis = calibrated(picture, plot, axis, fit, height)
    return replace(axis, doubts=axis.doubts + ((ambiguous,) if ambiguous else ()))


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
    lines = max(ticks, grid_lines(picture, plot, 0, height), key=len)
    misfits = []
    for by_end in (True, False):
        places = np.sort([pointing_at(label, 0, by_end) for label in labels])
        misfit = max(np.abs(np.diff(places, 2)).mean(), 0.15 * height)  # less is noise
        misfit += 0.05 * min(abs((places[0] + places[-1]) / 2 - plot.centre[0]), 3 * height)
        if len(lines) >= 0.7 * len(places):
            misfit += 0.2 * min(np.median(np.abs(places[:, None] - lines).min(axis=1)), height)
        if len(marks):
            misfit += 0.3 * min(np.abs(places[:, None] - marks).min(axis=0).mean(), 2 * height)
        misfits.append(misfit)
    return bool(misfits[0] <= misfits[1])


def _best_reading(
    texts: list[str], positions: Floats, tolerance: float, note: AxisNote, measuring: bool = False
) -> tuple[_Proposal, Doubt | None]:
    """The decimal mark is decided once for the axis, by which one makes a scale. Only on an axis
    for `measuring` may the numbers be rounded: others may be categories."""
    if len(texts) > 2 and all(map(_is_a_date, texts)):
        nothing = _Proposal(np.full(len(texts), np.nan), None)
        return next(iter(_dates(texts, positions, tolerance)), nothing), None
    proposals = []
    for decimal in DECIMAL_MARKS:
        numbers = [parse_number(text, decimal) for text in texts]
        values = np.array([n.value if n else np.nan for n in numbers])
        exact = unrounded(numbers, positions) if measuring else None
        values = (values if exact is None else exact) * note.factor + note.offset
        powers = all(POWER.fullmatch(text) for text in texts)
        proposals.append(
            _Proposal(values, fit_scale(positions, values, tolerance, powers), decimal)
        )
    lowered = [text.translate(LOWERED) for text in texts]  # a tick mark can pass for an exponent
    for pointed in (
        *[lowered] * (lowered != texts and "10" not in lowered[0]),
        *with_other_points(texts),
        *with_centuries(texts),
    ):
        values = np.array(
            [
                n.value * note.factor + note.offset if n else np.nan
                for n in map(parse_number, pointed)
            ]
        )
        proposals.append(_Proposal(values, fit_scale(positions, values, tolerance)))
    point, comma = proposals[:2]
    proposals += _dates(texts, positions, tolerance)
    dotted = [text for text in texts if re.search(r"\d\.\d", text)]
    if (
        dotted
        and point.support == comma.support == max(proposal.support for proposal in proposals)
        and all(re.search(r"\.\d[05]0\b", text) for text in dotted)
    ):
        # 1.500, 2.000, 2.500: nobody prints three decimals for these beside a bare 0 or a euro sign
        if len(dotted) < len(texts) or any("€" in text for text in texts):
            return comma, None
        return point, Doubt(Code.DECIMAL_MARK, (dotted[0],))
    return max(proposals, key=lambda proposal: proposal.support), None


def _is_a_date(text: str) -> bool:
    """Of those that would pass for numbers: `04.2020`, `15/3` and `10 Jun`."""
    number = parse_number(text)
    return bool(LIKE_NUMBER.fullmatch(text) or (number and month_of(plain(number.unit or ""))))


def _dates(texts: list[str], positions: Floats, tolerance: float) -> list[_Proposal]:
    times = times_of(with_years(texts))
    if not any(time and time.period in ("quarter", "month", "day") for time in times):
        return []
    values = np.array([time.position if time else np.nan for time in times])
    return [_Proposal(values, fit_scale(positions, values, tolerance), dated=True)]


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

    mirrored = [
        bool(value > 0 and abs(fit.scale.position(-value) - position) < LABEL_TOLERANCE * height)
        for position, value in zip(positions, values, strict=True)
    ]

    return replace(fit, agrees=tuple(a or b for a, b in zip(fit.agrees, mirrored, strict=True)))
