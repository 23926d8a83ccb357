"""Takes one edit of a table back, and leaves what others have changed since."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from typing import Any, TypeVar

from unchart_pipeline.editing.checks import vetted
from unchart_pipeline.editing.fixes import FixError
from unchart_pipeline.editing.table import HEADINGS, Panel, table_of, with_table, woven
from unchart_pipeline.result import Chart, Reading, Row

T = TypeVar("T")
Part = TypeVar("Part", Row, Chart)

OVERTAKEN = "Someone has changed the same thing since, so this is not undone."
DERIVED = ("date", "period", "full_value", "base_unit", "value_title")


def reverted(before: Reading, after: Reading, now: Reading) -> Reading:
    """`now`, without the edit that made `after` out of `before`. Raises FixError."""
    if all(getattr(now, name) == getattr(after, name) for name in ("kind", "charts", *HEADINGS)):
        return before
    if len({(each.kind, each.words_only) for each in (before, after, now)}) > 1:
        raise FixError(OVERTAKEN)
    table = _by_id(table_of(before), table_of(after), table_of(now), _panel)
    headings = {n: getattr(before, n) for n in HEADINGS if getattr(now, n) == getattr(after, n)}
    return vetted(now, with_table(replace(now, **headings), table))


def _by_id(
    before: Mapping[str, T],
    after: Mapping[str, T],
    now: Mapping[str, T],
    revert: Callable[[T, T, T], T],
) -> dict[str, T]:
    moved = [name for name in before if name in after] != [n for n in after if n in before]
    result = {}
    for name in woven(before, now) if moved else woven(now, before):
        old, new, present = before.get(name), after.get(name), now.get(name)
        kept = present
        if old != new and present != old:
            if present == new:
                kept = old
            elif old is not None and new is not None and present is not None:
                kept = revert(old, new, present)
            else:
                raise FixError(OVERTAKEN)
        if kept is not None:
            result[name] = kept
    return result


def _panel(before: Panel, after: Panel, now: Panel) -> Panel:
    chart = _by_field(before.chart, after.chart, now.chart)
    return Panel(chart, _by_id(before.rows, after.rows, now.rows, _by_field))


def _by_field(before: Part, after: Part, now: Part) -> Part:
    changes: dict[str, Any] = {}
    for field in fields(now):
        old, new, present = (getattr(part, field.name) for part in (before, after, now))
        if present == new:
            changes[field.name] = old
        elif old not in (new, present) and field.name not in DERIVED:
            raise FixError(OVERTAKEN)
    return replace(now, **changes)
