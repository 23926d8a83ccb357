"""The status of an edited reading. An edit can send a chart to review, and never takes it out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from unchart_pipeline.editing.table import NO_ROWS, WITHOUT_ROWS, Panel, has_rows, table_of
from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Reading, Row
from unchart_pipeline.rounding import shown

UNAPPROVED = "A person has changed this chart, so it takes an approval to publish it."
NOT_100 = "As edited, the slices add up to"
NEGATIVE = "As edited, a slice is below zero:"
REPEATED = "As edited, more than one value is called"
DISORDERED = "As edited, the numbers of a box are out of order:"
FAR = "A value is now far from what the picture showed:"
PASSING = (UNAPPROVED, NO_ROWS, NOT_100, NEGATIVE, REPEATED, DISORDERED)
"""Reasons that begin so are worked out anew after each edit."""

MAX_SHIFT = 0.1  # of the panel's values' extent; the reader's checks passed on much less
SLICE_SLACK = 0.5  # percent, by which each printed share may have been rounded

Finding = tuple[str, Box | None]


def vetted(before: Reading, after: Reading) -> Reading:
    """`after`, with the status that it may have as an edit of `before`."""
    if after.kind in WITHOUT_ROWS or after == before:
        return after
    kept = zip_longest(after.reasons, after.spots[: len(after.reasons)])
    found = {text: spot for text, spot in kept if not text.startswith(PASSING)}
    old, new = table_of(before), table_of(after)
    for name, panel in new.items():
        faults = dict(_faults(panel))
        if before.status == "read" and name in old:  # what the reader let pass is no new fault
            known = dict(_faults(old[name]))
            faults = {text: spot for text, spot in faults.items() if text not in known}
            faults |= _far(old[name], panel)
        found |= faults
    same = before.kind == after.kind
    as_good = before.status == "read" or (before.status == "no_table" and not has_rows(after))
    if not found and same and as_good and new.keys() <= old.keys():
        return replace(
            after,
            status="read" if has_rows(after) else "no_table",
            confidence=before.confidence,
            reasons=(),
            spots=(),
        )
    found = found or {UNAPPROVED: None}
    return replace(
        after,
        status="needs_review",
        confidence=before.confidence if same and before.status == "needs_review" else None,
        reasons=tuple(found),
        spots=tuple(found.values()),
    )


def name_of(row: Row) -> str:
    place = row.label or row.date or (None if row.x is None else shown(row.x))
    return ", ".join(filter(None, (row.series, row.group, place))) or "a value"


def _faults(panel: Panel) -> Iterator[Finding]:
    rows, kind = list(panel.rows.values()), panel.chart.kind
    if kind == "pie":
        yield from ((f"{NEGATIVE} {name_of(row)}.", row.box) for row in rows if row.value < 0)
        for series in dict.fromkeys(row.series for row in rows if row.unit == "%"):
            shares = [row.value for row in rows if row.series == series]
            if abs(sum(shares) - 100) > SLICE_SLACK * len(shares):
                yield f"{NOT_100} {sum(shares):.4g}%, not 100%.", None
    for row in rows:
        five = [n for n in (row.min, row.q1, row.median, row.q3, row.max) if n is not None]
        if five != sorted(five):
            yield f"{DISORDERED} {name_of(row)}.", row.box
    places = Counter((row.series, row.group, row.label, row.x) for row in rows)
    twice = (r for r in rows if r.label and places[r.series, r.group, r.label, r.x] > 1)
    if kind != "scatter" and (repeated := next(twice, None)):
        yield f"{REPEATED} {name_of(repeated)}.", repeated.box


def _far(old: Panel, new: Panel) -> list[Finding]:
    """The first row that its mark contradicts or, if it is new, that lies far off the chart."""
    for field in ("value", "x"):
        known = [n for row in old.rows.values() if (n := getattr(row, field)) is not None]
        low, high = min(known, default=0), max(known, default=0)
        extent = high - low or abs(high)
        for name, row in new.rows.items():
            now, was = getattr(row, field), getattr(old.rows.get(name), field, None)
            if now is None or not known:
                continue
            if was is None and not low - extent <= now <= high + extent:
                return [(f"{FAR} {name_of(row)} is {shown(now)}.", row.box)]
            if was is not None and abs(now - was) > MAX_SHIFT * extent:
                return [(f"{FAR} {name_of(row)} is {shown(now)}, not {shown(was)}.", row.box)]
    return []
