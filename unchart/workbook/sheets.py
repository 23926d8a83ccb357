"""A workbook's cells, found by their headings wherever an editor has moved them."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

from unchart.workbook.layout import cell_text

YES = frozenset({"yes", "y", "true", "1", "x", "✓", "✔", "ja", "oui", "sí", "si"})
NO = frozenset({"no", "n", "false", "0", "", "nein", "non"})
# One mark before exactly three digits may be a decimal mark or may group thousands.
PLAIN_NUMBER = re.compile(r"[+-]?(?:\d+|\d*[.,](?:\d{1,2}|\d{4,})|0?[.,]\d+)(?:e[+-]?\d+)?")
MAX_TITLE_ROWS, MAX_COLUMNS = 20, 200


class CellError(ValueError):
    """The message says what is wrong with the cell, and what to put there."""


@dataclass(frozen=True)
class Cell:
    place: str
    """Such as `Values!K12`."""
    value: object
    percent: bool = False
    """Whether 0.45 is shown as 45%."""

    def text(self) -> str | None:
        value = self.value
        if isinstance(value, str):
            return cell_text(unescape(value))
        if isinstance(value, bool) or value is None:
            return None if value is None else str(value).upper()
        if isinstance(value, int | float):
            return f"{value * 100:.15g}%" if self.percent else f"{value:.15g}"
        raise self.error("The program has made a date or a time of this. Type it again as text.")

    def date(self) -> str | None:
        text = self.value.date().isoformat() if isinstance(self.value, datetime) else self.text()
        try:
            if text:
                datetime.strptime((text + "-01-01")[:10], "%Y-%m-%d")
        except ValueError:
            raise self.error(f"“{text}” is no date. Write it as 2024-12-31.") from None
        return text

    def flag(self) -> bool:
        word = (self.text() or "").lower()
        if word not in YES | NO:
            raise self.error(f"“{word}” is neither yes nor no.")
        return word in YES

    def number(self) -> float | None:
        """A number as it is shown, so that 45% is 45."""
        if isinstance(self.value, int | float) and not isinstance(self.value, bool):
            return float(f"{self.value * 100:.15g}") if self.percent else float(self.value)
        if (text := self.text()) is None:
            return None
        digits = text.lower().replace("−", "-").removesuffix("%").strip()
        if PLAIN_NUMBER.fullmatch(digits) and math.isfinite(n := float(digits.replace(",", "."))):
            return n
        raise self.error(f"“{text}” is text, and no number for certain. Enter it as a number.")

    def whole_number(self) -> int | None:
        number = self.number()
        if number is not None and not number.is_integer():
            raise self.error(f"{number:g} is no whole number.")
        return None if number is None else int(number)

    def error(self, cause: str) -> CellError:
        return CellError(f"{self.place}: {cause}")


Line = dict[str, Cell]
"""By heading, spelt like a Python name."""


def lines(formulas: Any, results: Any, needed: Sequence[str]) -> Iterator[Line]:
    """The lines below the headings, from one sheet opened in both ways. Raises CellError."""
    for sheet in (formulas, results):
        sheet.reset_dimensions()  # some programs state them wrongly
    columns: dict[str, int] = {}
    both = zip(formulas.iter_rows(), results.iter_rows(), strict=True)
    for number, (typed, shown) in enumerate(both, start=1):
        if columns:
            cells = {
                name: _cell(formulas.title, number, n, typed, shown) for name, n in columns.items()
            }
            if any(cell.value not in (None, "") for cell in cells.values()):
                yield cells
            continue
        names = ["_".join(str(cell.value or "").lower().split()) for cell in shown[:MAX_COLUMNS]]
        if set(needed) <= set(names):
            twice = {name for name in names if name and names.count(name) > 1}
            if twice:
                raise CellError(f"{formulas.title} has two columns headed {min(twice)}.")
            columns = {name: index for index, name in enumerate(names) if name}
        elif number > MAX_TITLE_ROWS:
            break
    if not columns:
        headings = ", ".join(needed).replace("_", " ")
        raise CellError(f"{formulas.title} has no line with all of the headings {headings}.")


def _cell(sheet: str, line: int, column: int, typed: Sequence[Any], shown: Sequence[Any]) -> Cell:
    """A formula gives its result. One that has none, or an error, is the text that was typed."""
    place = f"{sheet}!{get_column_letter(column + 1)}{line}"
    if column >= len(shown):
        return Cell(place, None)
    cell = shown[column]
    value = typed[column].value if cell.value is None or cell.data_type == "e" else cell.value
    plain_format = re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
    return Cell(place, value, percent="%" in plain_format)
