"""Recovers ticks that are printed with too few digits: `0, 1, 1, 2, 2` or `0, 3, 5, 8, 10`."""

import math
from collections.abc import Sequence

import numpy as np

from unchart_pipeline.extract.axes.numbers import Number
from unchart_pipeline.geometry import Floats

STEPS = (0.1, 0.2, 0.25, 0.5, 1.25, 2.5, 12.5)  # in the last printed digit


def unrounded(numbers: Sequence[Number | None], positions: Floats) -> Floats | None:
    """The one run of round steps that gives these labels, if they are in no even steps already."""
    known = [number for number in numbers if number]
    gaps = np.diff(positions)
    if not len(known) == len(numbers) > 3 or np.ptp(gaps) > 0.15 * gaps.mean():
        return None
    digit = min(number.step for number in known)
    printed = np.array([number.value for number in known]) / digit
    if np.ptp(np.diff(printed)) < 0.5 or np.abs(printed).max() > 1e6:
        return None
    counts = np.arange(len(printed)) * np.sign(printed[-1] - printed[0])
    runs = [
        (first + counts) * step
        for step in STEPS
        for first in range(math.floor((printed[0] - 1) / step), math.ceil((printed[0] + 1) / step))
    ]
    # Spreadsheets round a half away from zero. Other programs take the even digit, or the side on
    # which the binary fraction falls.
    places = -round(math.log10(digit))
    fitting = [
        run
        for run in runs
        if np.allclose(np.trunc(run + np.sign(run) * 0.500001), printed, 0)
        or np.allclose(run.round(6).round(), printed, 0)
        or np.allclose(
            [round(v, places) / digit for v in (run * digit).round(12).tolist()], printed
        )
    ]
    fitting = [run for run in fitting if 0 in run] or fitting
    return (fitting[0] * digit).round(12) if len(fitting) == 1 else None
