"""Gives measured numbers only the digits that they support."""

import math


def _last_place(uncertainty: float) -> int:
    """The power of ten of the last digit worth giving: rounding must add little to the error."""
    return math.floor(math.log10(uncertainty / 2))


def rounded(value: float, uncertainty: float) -> float:
    """The value with only the digits that its uncertainty supports."""
    if uncertainty <= 0:
        return value
    return round(value, -_last_place(uncertainty)) + 0.0


def rounded_up(uncertainty: float) -> float:
    """An uncertainty to two digits, widened by what rounding its value may add."""
    if uncertainty <= 0:
        return 0.0
    step = 10.0 ** _last_place(uncertainty)
    return float(f"{math.hypot(uncertainty, step / 2):.2g}")


def roundest(value: float, slack: float) -> float:
    """The number with the fewest digits within `slack` of the value; halves count as round."""
    if slack <= 0:
        return value
    power = math.ceil(math.log10(slack)) + 2
    for exponent in range(power, power - 4, -1):
        for step in (10.0**exponent, 10.0**exponent / 2):
            nearest = round(round(value / step) * step, 1 - exponent) + 0.0
            if abs(nearest - value) <= slack:
                return nearest
    return value


def shown(value: float) -> str:
    return f"{value:.10g}"
