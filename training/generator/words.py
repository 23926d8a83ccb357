"""Made-up texts with the lengths and letter shapes of real ones. Their sense does not matter."""

import math
import textwrap
from collections.abc import Callable

from training.generator.dice import Dice
from training.generator.vocabulary import LANGUAGE_SHARES, VOCABULARY

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
UNITS = ["(%)", "($)", "(mm)", "(µg/ml)", "(years)", "[s]", "(°C)", "(m^{2})", "(in millions)"]
CAPITALS = "ABCDEFGHIKLMNPRSTUVWXYZ"


def choose_language(dice: Dice) -> None:
    dice.language = dice.weighted(LANGUAGE_SHARES)


def phrase(dice: Dice, least: int, most: int) -> str:
    text = " ".join(dice.choices(VOCABULARY[dice.language], k=dice.randint(least, most)))
    if dice.chance(0.06):
        return text.upper()
    return text.title() if dice.chance(0.3) else text[0].upper() + text[1:]


def code(dice: Dice) -> str:
    """An abbreviation such as a gene's or a sample's."""
    stem = "".join(dice.choices(CAPITALS, k=dice.randint(1, 4)))
    digit = dice.randint(0, 19)
    return stem + dice.one_of("", "", "", f"{digit}", f"-{digit}", f"_{{{digit}}}", "+", "^{-/-}")


def title(dice: Dice) -> str:
    year = dice.randint(1950, 2020)
    return phrase(dice, 1, 9) + dice.one_of("", "", "", f", {year}", f" ({year}–{year + 9})")


def axis_title(dice: Dice) -> str:
    if dice.chance(0.08):
        return dice.one_of("x", "y", "t", "f(x)", "P", "Q", "%", code(dice))
    return phrase(dice, 1, dice.one_of(1, 2, 3, 6)) + dice.one_of("", " " + dice.choice(UNITS))


def statistic(dice: Dice) -> str:
    share = dice.random()
    return dice.one_of(
        f"R^{{2}} = {share:.3f}", f"p < {share / 9:.3f}", f"n = {share * 99:.0f}",
        f"y = {share * 9:.2f}x + {dice.random():.2f}", f"Log-rank P = {share:.2f}",
    )  # fmt: skip


def wrapped(text: str, characters: float) -> str:
    return "\n".join(textwrap.wrap(text, max(int(characters), 3), break_long_words=False)[:5])


def names(dice: Dice, count: int, longest: int = 3) -> list[str]:
    """Labels of one family, for categories or series."""
    year, step = dice.randint(1900, 2020), dice.one_of(1, 1, 1, 2, 5, 10)
    stem, first = dice.one_of(code(dice), phrase(dice, 1, 1) + " "), dice.randint(0, 1)
    unit = dice.one_of(" h", " mg", " µM", "%", " days", "°C")
    prefix = phrase(dice, 1, 1).lower()
    symbol = dice.one_of("α", "n", "T", "k", "a/c", "T_{i}")
    families: dict[Callable[[int], str], float] = {
        lambda _: phrase(dice, 1, 1): 4,
        lambda _: phrase(dice, 1, longest): 6,
        lambda _: code(dice): 2,
        lambda _: code(dice) + dice.one_of(" ", "+", " + ", "/") + code(dice): 0.7,
        lambda i: str(year + i * step) + "*" * dice.chance(0.08): 2.5,
        lambda i: str(first + i * step): 1.5,
        lambda i: f"{stem}{i + 1}": 0.8,
        lambda _: f"{prefix}_{dice.randint(0, 30)}": 1,
        lambda _: phrase(dice, 1, 2).lower().replace(" ", "_"): 0.6,
        lambda i: f"{year + i // 12}-{i % 12 + 1:02}" + "-01" * first: 0.8,
        lambda i: f"{(i + first) * step}{unit}": 0.6,
        lambda i: f"{i * 5 * step}–{(i + 1) * 5 * step - 1}": 0.8,
        lambda i: MONTHS[i % 12] + (f" '{year % 100:02}" if first else ""): 0.8,
        lambda i: f"Q{i % 4 + 1} {year + i // 4}": 0.4,
        lambda i: f"{year + i}/{(year + i + 1) % 100:02}": 0.4,
        lambda i: f"{i % 12 + 1}/{step}/{year}": 0.2,
        lambda i: f"{MONTHS[i % 12]}-{(year + i // 12) % 100:02}": 0.4,
        lambda i: f"{year + i * 5}–{(year + i * 5 + 4) % 100:02}": 0.4,
        lambda i: f"{(year + i) % 100:02}": 0.3,
        lambda i: DAYS[i % 7]: 0.3,
        lambda _: "".join(dice.choices(CAPITALS, k=2)): 0.5,
        lambda _: f"{phrase(dice, 1, longest)} (n = {dice.randint(5, 1200)})": 0.4,
        lambda i: CAPITALS[i % len(CAPITALS)]: 0.9,
        lambda i: CAPITALS[i % len(CAPITALS)].lower(): 0.7,
        lambda i: str((first + i * min(step, 2)) % 10): 1,
        lambda i: f"{symbol} = {(i + first) * step / 10:g}": 0.9,
        lambda i: f"{'<≤>≥'[i % 4]} {(i + 1) * 5 * step}{unit}": 0.5,
        lambda i: ["I", "II", "III", "IV", "V", "VI", "VII"][i % 7]: 0.5,
        lambda _: f"{code(dice)} {dice.one_of('-', '–', '+')} {phrase(dice, 1, 1)}": 0.4,
        lambda _: f"{code(dice)}_{{{dice.randint(2, 4)}}}{dice.choice(CAPITALS)}": 0.3,
    }
    family = dice.weighted(families)
    return [family(i) for i in range(count)]


def dates(dice: Dice, count: int) -> list[str]:
    """Labels for even steps of time."""
    year, first, step = dice.randint(1890, 2020), dice.randrange(12), dice.one_of(1, 1, 2, 3, 6, 12)
    shape = dice.one_of(
        "{mon}-{yy}", "{mon} {year}", "{mon}\n{year}", "{year}-{mm}", "{year}-{mm}-01",
        "{mon} '{yy}", "{mm}/{year}", "01.{mm}.{year}", "{month}/1/{yy}", "{year} Q{quarter}",
        "Q{quarter}\n{year}", "{hour}:00", "{hour}:30", "{day} {mon}", "{mon} {day}", "{mon}",
        "{turn}", "{turn}",
    )  # fmt: skip

    def show(i: int) -> str:
        years, month = divmod(first + i * step, 12)
        return shape.format(
            year=year + years, yy=f"{(year + years) % 100:02}", month=month + 1,
            mm=f"{month + 1:02}", mon=MONTHS[month], quarter=month // 3 + 1, day=i * 7 % 28 + 1,
            hour=f"{(first + i * step) % 24:02}",
            turn=MONTHS[month] if month >= step else year + years,
        )  # fmt: skip

    return [show(i) for i in range(count)]


def number_format(dice: Dice, step: float) -> Callable[[float], str]:
    """A way to print multiples of `step`, with its separators, currency and suffix."""
    decimals = len(f"{step:.6f}".rstrip("0").split(".")[1]) + dice.chance(0.1)
    thousands, point = dice.weighted({("", "."): 5, (",", "."): 4, (" ", "."): 2, (".", ","): 1})
    if dice.language != "en" and dice.chance(0.7):
        thousands, point = dice.one_of("", " ", "."), ","
    unit = "{}" + dice.one_of(" TWh", " kg", "lbs", " m", "x", " bn", "°", " per 1,000", " zł")
    shape = dice.weighted(
        {"{}": 14, "{}%": 4, "${}": 2, "{} €": 0.3, "£{}": 0.2, "{} %": 0.5, unit: 0.7}
    )
    suffix, minus = dice.one_of("", "", "", "k", " K", "M"), dice.one_of("-", "−", "–")
    trim, bare = dice.chance(0.4), dice.chance(0.08)

    def show(value: float) -> str:
        if suffix and step >= 1000 and value:
            digits = f"{abs(value) / 1000:g}{suffix}"
        else:
            digits = f"{abs(value):,.{decimals}f}"
            digits = digits.rstrip("0").rstrip(".") if trim and decimals else digits
            digits = digits[1:] if bare and digits.startswith("0.") else digits
            digits = digits.translate({ord(","): thousands, ord("."): point})
        return (minus if value < 0 else "") + shape.format(digits)

    return show


def round_step(dice: Dice) -> float:
    power = dice.weighted({-3: 0.3, -2: 1, -1: 3, 0: 6, 1: 6, 2: 2, 3: 1.5, 4: 1, 5: 0.6, 6: 0.2})
    return dice.one_of(1, 1, 2, 2, 5, 5, 2.5) * math.pow(10, power)


def value_format(dice: Dice) -> Callable[[float], str]:
    """A way to print the value of a mark that covers some fraction of its axis."""
    top = dice.weighted({1: 1, 10: 3, 100: 8, 1000: 2, 20000: 2, 3000000: 0.4})
    show = number_format(dice, 1 if top > 100 else dice.one_of(1, 0.1, 0.1, 0.01))
    return lambda fraction: show(fraction * top)
