"""Checks the values printed on a chart against its marks, and prefers them where they agree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from unchart_pipeline.detect.record import Text
from unchart_pipeline.doubts import Code, Doubt, doubt_of
from unchart_pipeline.extract.axes.numbers import Number, readings_of
from unchart_pipeline.extract.outcome import doubt_of_texts
from unchart_pipeline.geometry import Floats
from unchart_pipeline.result import Row
from unchart_pipeline.rounding import shown

REACH = 3.0  # text heights from a mark to its printed value
AGREEMENT = 1.6  # times the measurement's uncertainty
DRAWING_ERROR = 0.006  # of the largest value; illustrators place marks about this well
SURELY_READ = 0.9  # OCR confidence above which a contradiction is the chart's, not ours
PARTED = re.compile(r"[();|±]|[,:] | [-–/] (?=.*%)|(?<=\d) (?=\d.*%)|(?<=%) (?=\d)")
"""A count from its share, a mean from its error, or a name from its value."""
WHISKER = re.compile(r"^-?[H|⊣]-? ?(?=\d)")  # the end of an error bar, read with the value after it


@dataclass(frozen=True)
class Printed:
    text: Text
    numbers: tuple[Number, ...]
    """What it may say, the likeliest first."""


def printed_values(texts: Sequence[Text]) -> list[Printed]:
    found = []
    for text in texts:
        if "value_label" in (text.role, text.runner_up) or text.role in ("other", "series_label"):
            parts = PARTED.split(text.text)[:2] if text.role == "value_label" else []
            whole = readings_of(WHISKER.sub("", text.text) if parts else text.text)
            parts = parts if not whole or ", " in text.text else []
            if numbers := whole + [n for part in parts for n in readings_of(part.strip())]:
                found.append(Printed(text, tuple(numbers)))
    return found


def nearest_pairs(costs: Floats, limit: float) -> list[tuple[int, int]]:
    """The cheapest one-to-one pairing of rows with columns, of pairs that cost under `limit`."""
    if not costs.size:
        return []
    pairs = zip(*linear_sum_assignment(np.minimum(costs, limit)), strict=True)
    return [(int(row), int(column)) for row, column in pairs if costs[row, column] < limit]


def _agreeing(
    row: Row, printed: Printed, slack: float, signed: bool, largest: float
) -> Number | None:
    """A number that is as coarse as the whole chart is not taken for a rounded one."""
    for number in printed.numbers:
        # The side of the baseline gives the sign where the label leaves it out.
        value = -number.value if row.value < 0 < number.value and signed else number.value
        rounding = number.step / 2 * (printed.numbers[0].step < 0.7 * largest)
        if abs(value - row.value) <= AGREEMENT * row.uncertainty + rounding + slack:
            return replace(number, value=value)
    return None


def with_printed(
    rows: Sequence[Row], printed: Sequence[Printed], gaps: Floats, totals: Sequence[float] = ()
) -> tuple[list[Row], list[Doubt]]:
    """`gaps` holds, in text heights, how far each printed value is from where each row's would be.
    `totals` are the sums of stacks, which may be printed too."""
    if not rows or not printed:
        return list(rows), []
    largest = max(abs(row.value) for row in rows)
    slack, signed = DRAWING_ERROR * largest, min(row.value for row in rows) < -0.05 * largest
    agreeing = [
        [
            _agreeing(row, p, slack, signed, largest) if gap < 2 * REACH else None
            for p, gap in zip(printed, near, strict=True)
        ]
        for row, near in zip(rows, gaps, strict=True)
    ]
    agrees = np.array([[number is not None for number in line] for line in agreeing])
    is_total = np.array(
        [
            any(abs(n.value - total) <= n.step + 3 * slack for n in p.numbers for total in totals)
            for p in printed
        ]
    )
    certain = np.array([p.text.role == "value_label" for p in printed]) & ~is_total
    costs = np.where(agrees, gaps / 2, np.where(certain, gaps + REACH / 2, np.inf))
    pairs = nearest_pairs(costs, REACH)
    result, wrong, unclear = list(rows), [], []
    trusted = sum(agrees[pair] for pair in pairs) >= len(pairs) / 2
    for i, j in pairs:
        row, number, said = rows[i], agreeing[i][j], printed[j].numbers[0].value
        if number:
            result[i] = replace(row, value=number.value, basis="printed", uncertainty=0)
        elif (
            trusted
            and printed[j].text.confidence >= SURELY_READ
            and _may_be_meant(said, row, largest)
        ):
            result[i] = replace(
                row,
                value=said,
                basis="printed",
                uncertainty=0,
                measured=row.value,
            )
            wrong.append((f"{printed[j].text.text} is drawn as about {shown(row.value)}", row.box))
        elif not (trusted and _misread(said, row) and row.uncertainty < 0.01 * largest):
            unclear.append(printed[j].text)
    doubts = doubt_of(Code.CONTRADICTED, wrong) + doubt_of_texts(Code.UNMATCHED_VALUE, unclear)
    used = {j for _, j in pairs}
    spare = [
        p.text
        for j, p in enumerate(printed)
        if j not in used and certain[j] and 0 < abs(p.numbers[0].value) < 4 * largest
    ]
    doubts += doubt_of_texts(Code.UNUSED_VALUE, spare)
    return _with_printed_unit(result, {i: printed[j] for i, j in pairs if agrees[i, j]}), doubts


def _may_be_meant(value: float, row: Row, largest: float) -> bool:
    """A value far from its mark's is more likely another's, unless that mark is the longest, and
    was cut short to fit."""
    size = abs(row.value)
    near = 0.25 * size - 3 * row.uncertainty <= abs(value) <= 4 * (size + row.uncertainty)
    return (near or abs(value) > size > 0.97 * largest) and not _misread(value, row)


def _misread(value: float, row: Row) -> bool:
    """Whether it would be the mark's but for a decimal point or a first digit, lost or gained."""
    size, digits = abs(row.value), f"{abs(value):g}"
    meant = [abs(value) * 10.0**power for power in (-3, -2, -1, 1, 2, 3)]
    meant += [abs(value) + 1000 * (size // 1000)] if abs(value) < 1000 < size else []
    meant += [
        float(rest)
        for rest in (digits[1:], digits[:-1])
        if re.fullmatch(r"\d+(\.\d+)?", rest) and (float(rest) <= abs(value) / 4 or len(rest) > 3)
    ]
    return size > 0 and any(abs(own - size) < 2 * row.uncertainty + 0.02 * size for own in meant)


def _with_printed_unit(rows: list[Row], used: dict[int, Printed]) -> list[Row]:
    """A series has the unit that its own values are printed with, else the chart's commonest."""
    units = [(rows[i].series, printed.numbers[0].unit) for i, printed in used.items()]

    def commonest(among: list[str | None]) -> str | None:
        return max(among, key=among.count, default=None)

    usual = commonest([unit for _, unit in units])
    own = {name: commonest([u for series, u in units if series == name]) for name, _ in units}
    return [replace(row, unit=row.unit or own.get(row.series) or usual) for row in rows]


class Worth(NamedTuple):
    slope: float
    offset: float
    support: float
    """About how many printed values agree."""


def worth_of_a_pixel(lengths: Floats, printed: Sequence[Printed], gaps: Floats) -> Worth | None:
    """For marks with no axis: the slope and offset that turn their lengths into the values
    printed nearest to them. A scale from zero is preferred."""
    pairs = nearest_pairs(gaps, REACH / 2)
    if not pairs:
        return None
    sizes = np.abs([lengths[i] for i, _ in pairs])
    values = np.abs([printed[j].numbers[0].value for _, j in pairs])
    a, b = np.triu_indices(min(len(pairs), 30), 1)
    apart = np.abs(sizes[a] - sizes[b]) > 4
    slopes = (values[a] - values[b])[apart] / (sizes[a] - sizes[b])[apart]
    proposals = [(v / s, 0.0) for v, s in zip(values, sizes, strict=True) if s > 2 and v > 0]
    proposals += [
        (k, values[i] - k * sizes[i]) for k, i in zip(slopes, a[apart], strict=True) if k > 0
    ]

    def support(line: tuple[float, float]) -> float:
        misses = np.abs((values - line[1]) / line[0] - sizes)
        return float(
            np.clip(1 - (misses / (2 + 0.015 * sizes.max())) ** 2, 0, 1).sum() - 1.2 * bool(line[1])
        )

    best = max(proposals, key=support, default=None)
    if not best or len(pairs) == 1 < len(lengths):
        return None
    return Worth(float(best[0]), float(best[1]), support(best))
