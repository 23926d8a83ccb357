"""Reads pie and donut charts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.doubts import Code, Doubt, doubt_of
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.outcome import (
    Outcome,
    doubt_of_rows,
    doubt_of_texts,
    illegible,
    repeated,
)
from unchart_pipeline.extract.pies.discs import TURN, Disc, fit_disc
from unchart_pipeline.extract.pies.labels import (
    HIDDEN_SHARE,
    are_bullets,
    assigned_labels,
    find_labels,
    keyed_labels,
    slices_by_labels,
)
from unchart_pipeline.extract.pies.slices import Slice, find_slices
from unchart_pipeline.extract.pies.wedges import find_wedges
from unchart_pipeline.extract.pies.wording import Label, split_label
from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Chart, Row
from unchart_pipeline.rounding import rounded, rounded_up, shown

DRAWING_ERROR = 1.2  # percentage points by which an illustrator's slice may miss its number


def read(panel: Panel, by_labels: bool = False) -> Outcome:
    disc = fit_disc(panel)
    round_and_whole = disc.whole and disc.radii.min() > 0.95 * disc.radii.max()
    wedges, slices = find_wedges(panel, disc), find_slices(panel, disc)
    missed = wedges and sum(w.share > 3 for w in wedges) > len(slices)
    if wedges and (
        missed or not disc.whole or (len(wedges) >= len(slices) and not round_and_whole)
    ):
        slices, disc = wedges, replace(disc, whole=True)
    in_hole = [t for t in panel.found.texts if disc.polar(t.box.centre)[1] < 0.6 * disc.hole]
    chart = Chart(kind="pie", title=panel.title or " ".join(t.text for t in in_hole) or None)
    if not slices:
        return Outcome(chart, (Doubt(Code.NO_MARKS, ("slices",)),))
    if are_bullets(panel, disc, len(slices)):
        panel = replace(panel, keys=())
    labels = find_labels(panel, disc, [t for t in panel.found.texts if t not in in_hole], slices)
    if outvoted := slices_by_labels(labels, slices, by_labels):
        slices, wedges = outvoted, None
    if gauge := _gauge(panel, disc, slices, in_hole, labels):
        return gauge
    labels = _without_dial(labels)
    labels = _without_stray_amount(labels, len(slices))
    names, spare_names = assigned_labels([label for label in labels if label.name], slices)
    numbers, spare_numbers = assigned_labels([label for label in labels if not label.name], slices)
    keyed, doubts = keyed_labels(panel, slices, names)
    doubts += [Doubt(Code.BY_LABELS)] * bool(outvoted)
    if (
        wedges
        and len(wedges) == len(slices)
        and not numbers
        and not any(n.percent for n in names.values())
    ):
        apart = np.abs(np.sort([w.share for w in wedges]) - np.sort([s.share for s in slices]))
        if apart.max() > DRAWING_ERROR:
            doubts.append(Doubt(Code.ANGLES_AND_AREAS, size=apart.max() / DRAWING_ERROR))
    rows = []
    for i, piece in enumerate(slices):
        own = [label for label in (numbers.get(i), keyed.get(i), names.get(i)) if label]
        rows.append(_row(disc, piece, own))
        if len({label.percent.value for label in own if label.percent}) > 1:
            doubts += doubt_of_rows(Code.TWO_PERCENTAGES, rows[-1:])
    unseen = [entry for index, entry in keyed.items() if index < 0]
    small = [n for n in spare_numbers if n.percent and n.percent.value <= HIDDEN_SHARE]
    if len(unseen) == len(small) == 1:
        unseen, spare_numbers = (
            [replace(unseen[0], percent=small[0].percent)],
            [n for n in spare_numbers if n is not small[0]],
        )
    for label in [*spare_names, *unseen]:
        if label.percent and label.percent.value <= HIDDEN_SHARE:
            rows.append(
                Row(
                    label=label.name,
                    value=label.percent.value,
                    unit="%",
                    basis="printed",
                    box=label.text.box,
                )
            )
        elif label.text.role == "legend_entry" or (
            label.text.role == "slice_label" and not _is_complete(rows)
        ):
            doubts += doubt_of_texts(Code.UNUSED_LABEL, [label.text])
    doubts += doubt_of_texts(
        Code.UNUSED_VALUE, (n.text for n in spare_numbers if n.text.role == "value_label")
    )
    if any(label.text.text == chart.title for label in names.values()):
        chart = replace(chart, title=None)
    rows, more = _checked(rows, disc, panel)
    used = [label.text for label in (*names.values(), *keyed.values())]
    if nameless := sum(row.label is None for row in rows):
        doubts.append(Doubt(Code.UNLABELLED, (str(nameless), str(len(rows)), "slices"), nameless))
    if len(rows) < 2:
        doubts.append(Doubt(Code.ONE_SLICE))
    return Outcome(
        replace(chart, rows=tuple(rows)), (*doubts, *more, *illegible(used), *repeated(rows))
    )


def _is_complete(rows: Sequence[Row]) -> bool:
    """Named slices whose printed shares leave no room for another."""
    stated = all(row.label and row.basis == "printed" and row.unit == "%" for row in rows)
    return stated and abs(sum(row.value for row in rows) - 100) < 0.1


def _gauge(
    panel: Panel,
    disc: Disc,
    slices: Sequence[Slice],
    in_hole: Sequence[Text],
    around: Sequence[Label],
) -> Outcome | None:
    """A ring with its one share in the middle. The rest is a pale track, which may go unseen."""
    inner = list(map(split_label, in_hole))
    shares = [label.percent.value for label in inner if label.percent]
    names = [label.name for label in inner if label.name] or [a.name for a in around if a.name]
    if len(shares) != 1 or len(slices) > 2 or panel.keys or len(names) > 1:
        return None
    if any(a.percent for a in around):
        return None
    drawn = min(slices, key=lambda piece: abs(piece.share - shares[0]))
    box = _row(disc, drawn, ()).box
    row = Row(label=next(iter(names), None), value=shares[0], unit="%", basis="printed", box=box)
    rest = Row(value=round(100 - row.value, 6), unit="%", uncertainty=0.5, box=panel.plot)
    doubts = doubt_of_rows(Code.UNPRINTED, [rest])
    if len(slices) > 1 and abs(drawn.share - row.value) > 3:
        row = replace(row, measured=round(drawn.share))
        words = f"{shown(row.value)}% is drawn as about {drawn.share:.0f}%"
        doubts += doubt_of(Code.CONTRADICTED, [(words, box)])
    chart = Chart(kind="pie", title=panel.title, rows=(row, rest) if rest.value else (row,))
    return Outcome(chart, tuple(doubts))


def _without_dial(labels: Sequence[Label]) -> list[Label]:
    """Numbers that count from zero in even steps are a scale around the pie."""
    bare = [label.amount.value for label in labels if label.amount and not label.name]
    steps = np.diff(sorted({0, *bare}))
    dial = len(steps) > 2 and 0 in bare and not np.ptp(steps)
    return [label for label in labels if label.name or not dial]


def _without_stray_amount(labels: Sequence[Label], slices: int) -> list[Label]:
    """Where one of many slices alone has a number, that is a scrap or a year, and no scale."""
    if slices < 3 or sum(bool(label.amount or label.percent) for label in labels) > 1:
        return list(labels)
    return [replace(label, amount=None) for label in labels if label.name or label.percent]


def _row(disc: Disc, piece: Slice, labels: Sequence[Label]) -> Row:
    """With the measured share under `measured`, until `_checked` has compared the two."""
    turns = piece.start + np.linspace(0, piece.sweep, 24)
    box = Box.around(np.concatenate([disc.at(turns, 1), disc.at(turns, disc.hole)]))
    name = next((label.name for label in labels if label.name), None)
    number = next(
        (n for n in [*(a.percent for a in labels), *(a.amount for a in labels)] if n), None
    )
    if number is None:
        return Row(label=name, value=piece.share, measured=piece.share, box=box)
    return Row(
        label=name,
        value=number.value,
        unit=number.unit,
        basis="printed",
        uncertainty=number.step / 2,
        measured=piece.share,
        box=box,
    )


def _checked(rows: Sequence[Row], disc: Disc, panel: Panel) -> tuple[list[Row], list[Doubt]]:
    """Compare printed numbers with the slices and with 100%, and put all rows in one unit."""
    error = 100 * (1.2 if disc.whole else 4) * max(panel.found.pixel, 1) / (TURN * disc.radii.min())
    printed = [row for row in rows if row.basis == "printed"]
    units = [row.unit for row in printed]
    unit = max(units, key=units.count, default="%")
    worth = 1.0  # of one percent, in the printed unit
    if unit != "%":
        drawn = [row.value / row.measured for row in printed if row.measured]
        worth = (
            sum(row.value for row in rows) / 100
            if len(printed) == len(rows)
            else float(np.median(drawn or [1]))
        )
    slack = error + DRAWING_ERROR * (
        1 if disc.radii.min() > 0.9 * disc.radii.max() and disc.whole else 2.5
    )
    wrong = [
        r
        for r in printed
        if r.measured is not None
        and abs(r.value - r.measured * worth) > slack * worth + r.uncertainty
    ]
    cases = (
        (
            f"{row.label or 'a slice'} is printed as {shown(row.value)} "
            f"but drawn as about {shown(rounded((row.measured or 0) * worth, error * worth))}",
            row.box,
        )
        for row in wrong
    )
    doubts = doubt_of(Code.CONTRADICTED, cases)
    total = sum(row.value for row in rows)
    if (
        unit == "%"
        and len(printed) == len(rows)
        and abs(total - 100) > sum(row.uncertainty for row in rows) + 0.11
    ):
        doubts.append(Doubt(Code.NOT_100, (shown(round(total, 2)),), abs(total - 100)))
    if 0 < len(printed) < len(rows):
        doubts += doubt_of_rows(Code.UNPRINTED, (row for row in rows if row.basis == "measured"))
    if not printed and disc.radii.min() < 0.9 * disc.radii.max() and not disc.whole:
        doubts.append(Doubt(Code.ROUGH_PIE))
    rest, result = round(100 - sum(row.value for row in printed), 6), []
    for row in rows:
        drawn_as = rounded((row.measured or 0) * worth, error * worth)
        if unit == "%" and 0 < len(printed) == len(rows) - 1 and abs(rest - drawn_as) < error:
            drawn_as = rest if rest > 0 else drawn_as
        if row.basis == "printed":
            result.append(
                replace(row, unit=unit, uncertainty=0, measured=drawn_as if row in wrong else None)
            )
        else:
            result.append(
                replace(
                    row,
                    value=drawn_as,
                    unit=unit,
                    uncertainty=rounded_up(error * worth),
                    measured=None,
                )
            )
    return result, doubts
