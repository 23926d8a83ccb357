"""Reads pie and donut charts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from pipeline.detect.record import Text
from pipeline.extract.appearance import Appearance, distances
from pipeline.extract.leaders import leader_tips
from pipeline.extract.numbers import Number, readings_of, rounded, rounded_up, shown
from pipeline.extract.outcome import Outcome, doubt_if, illegible, repeated
from pipeline.extract.panels import PANEL_LETTER, Panel
from pipeline.extract.printed import nearest_pairs
from pipeline.extract.series import NARROW_WIN, UNLIKE, in_legend_order, key_fills
from pipeline.extract.slices import TURN, Disc, Slice, find_slices, fit_disc
from pipeline.extract.units import unit_of
from pipeline.extract.wedges import find_wedges
from pipeline.geometry import Box
from pipeline.result import Chart, Row

PERCENTAGE = re.compile(r"(?<![\d.,–-])(\d{1,3}(?:[.,] ?\d{1,2})?) ?(?:%|percent)")
LAST_AMOUNT = re.compile(
    r"(?:^|(?<=[\s(:])|(?<=[a-z]{3})(?=\d+\.\d))"
    r"([$€£]? ?\d[\d.,]*\s?[kKMB]?)( (?:thousand|million|billion|trillion))?\)?$"
)
LABEL_COST = 2.2  # radians and the like; a dearer pairing is no pairing
HIDDEN_SHARE = 1.2  # percent; a slice this small may not show at all
DRAWING_ERROR = 1.2  # percentage points by which an illustrator's slice may miss its number
WRAPPED_GAP = 1.5  # text heights between the lines of one label
STRAY_REACH = 1.45  # radii within which a text of another role may be a slice's label


@dataclass(frozen=True)
class Label:
    text: Text
    name: str | None
    percent: Number | None
    amount: Number | None
    turn: float = 0
    inside: bool = False


def split_label(text: Text, numbered: bool = True) -> Label:
    """`Wheat, 120 (30%)` as its name and numbers. Without `numbered`, a last number is a name's."""
    rest, percent, amount = text.text, None, None
    if matches := list(PERCENTAGE.finditer(rest)):
        percent = (
            replace(readings_of(matches[-1][1])[0], unit="%")
            if readings_of(matches[-1][1])
            else None
        )
        rest = rest[: matches[-1].start()] + rest[matches[-1].end() :]
    rest = re.sub(r"\(\s*\)", "", rest).strip(" ,;:–-")
    if numbered and (last := LAST_AMOUNT.search(rest)) and (numbers := readings_of(last[1])):
        unit = " ".join(part for part in ((last[2] or "").strip(), numbers[0].unit) if part)
        amount, rest = replace(numbers[0], unit=unit or None), rest[: last.start()].strip(" ,;:(–-")
    return Label(text, " ".join(rest.split()) or None, percent, amount)


def read(panel: Panel) -> Outcome:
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
        return Outcome(chart, ("No slices were found.",))
    labels = _labels(panel, disc, [t for t in panel.found.texts if t not in in_hole], len(slices))
    names, spare_names = _assigned([label for label in labels if label.name], slices)
    numbers, spare_numbers = _assigned([label for label in labels if not label.name], slices)
    keyed, doubts = _keyed(panel, slices, names)
    rows = []
    for i, piece in enumerate(slices):
        own = [label for label in (numbers.get(i), keyed.get(i), names.get(i)) if label]
        rows.append(_row(disc, piece, own))
        if len({label.percent.value for label in own if label.percent}) > 1:
            doubts.append(f'Two different percentages point at "{rows[-1].label or "a slice"}".')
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
        elif label.text.role in ("slice_label", "legend_entry"):
            doubts.append(f'No slice was found for "{label.text.text}".')
    doubts += doubt_if(
        (n.text.text for n in spare_numbers if n.text.role == "value_label"),
        "No slice was found for the printed value {}.",
    )
    if any(label.text.text == chart.title for label in names.values()):
        chart = replace(chart, title=None)
    rows, more = _checked(rows, disc, panel)
    used = [label.text for label in (*names.values(), *keyed.values())]
    if nameless := sum(row.label is None for row in rows):
        doubts.append(f"No label was found for {nameless} of the {len(rows)} slices.")
    if len(rows) < 2:
        doubts.append("Only one slice was found.")
    return Outcome(
        replace(chart, rows=tuple(rows)), (*doubts, *more, *illegible(used), *repeated(rows))
    )


def _labels(panel: Panel, disc: Disc, texts: Sequence[Text], count: int) -> list[Label]:
    """The texts that name or number slices, each with the direction in which it points."""
    named = {key.text.box for key in panel.keys}
    texts = [
        part
        for t in texts
        if t.box not in named and not PANEL_LETTER.fullmatch(t.text)
        for part in _apart(t)
    ]
    led = [bool(tip and disc.polar(np.array(tip))[1] < 1.1) for tip in leader_tips(panel, texts)]
    sure = [
        text
        for text, has_leader in zip(texts, led, strict=True)
        if has_leader
        or text.role in ("slice_label", "value_label", *["legend_entry"] * (not panel.keys))
    ]
    strays = [
        t
        for t in texts
        if t not in sure
        and (
            t.role != "title"
            or (t.runner_up == "slice_label" and t.text != panel.title)
            or PERCENTAGE.search(t.text)
        )
        and (
            disc.polar(np.clip(disc.centre, t.box[:2], t.box[2:]))[1] < STRAY_REACH
            or PERCENTAGE.search(t.text)
        )
    ]
    chosen = _rejoined(sure + strays, count)
    ending = sum(bool(split_label(t).amount and split_label(t).name) for t in chosen)
    keyed = len(panel.keys) >= max(count - 1, 2)
    labels = []
    for text, tip in zip(chosen, leader_tips(panel, chosen), strict=True):
        label = split_label(text)
        bare_name = (
            not label.name and not keyed and text.role == "slice_label" and not label.percent
        )
        if bare_name or (label.name and ending < 0.6 * count):
            label = split_label(text, numbered=False)
        inside = disc.polar(text.box.centre)[1] < 1
        nearest = np.clip(disc.centre, text.box[:2], text.box[2:])
        aim = (
            text.box.centre
            if inside
            else tip
            if tip and disc.polar(tip)[1] < 1.2
            else (3 * nearest + text.box.centre) / 4
        )
        labels.append(replace(label, turn=float(disc.polar(np.array(aim))[0]), inside=bool(inside)))
    return labels


def _apart(text: Text) -> tuple[Text, ...]:
    """The lines of a text that holds several percentages, which are several labels."""
    each = text.lines and all(PERCENTAGE.search(line.text) for line in text.lines)
    return text.lines if each else (text,)


def _rejoined(texts: list[Text], count: int) -> list[Text]:
    """While there are more names than slices, join the two that look most like wrapped lines."""
    texts = sorted(texts, key=lambda text: text.box.top)
    while sum(bool(split_label(text).name) for text in texts) > count:
        pairs = [
            ((b.box.top - a.box.bottom) / a.height + bool(split_label(a).percent), a, b)
            for a, b in combinations(texts, 2)
            if a.box.overlap(b.box, 0) > 0.6 * min(a.box.width, b.box.width)
            and not (split_label(a).percent and split_label(b).percent)
        ]
        gap, first, second = min(
            pairs, key=lambda pair: pair[0], default=(np.inf, texts[0], texts[0])
        )
        if gap > WRAPPED_GAP:
            break
        texts[texts.index(first)] = replace(
            first,
            text=f"{first.text} {second.text}",
            box=Box.union([first.box, second.box]),
            confidence=min(first.confidence, second.confidence),
        )
        texts.remove(second)
    return texts


def _assigned(
    labels: Sequence[Label], slices: Sequence[Slice]
) -> tuple[dict[int, Label], list[Label]]:
    """Each slice's label, by direction and by the share that it prints; and those left over."""

    def cost(piece: Slice, label: Label) -> float:
        total = (3 if label.inside else 1.5) * piece.turn_from(
            label.turn
        ) + 0.25 * piece.off_middle(label.turn)
        if label.percent:
            total += min(abs(label.percent.value - piece.share) / (2 + 0.15 * piece.share), 1.2)
        return total + 0.7 * (label.text.role not in ("slice_label", "value_label"))

    pairs = dict(
        nearest_pairs(np.array([[cost(s, label) for label in labels] for s in slices]), LABEL_COST)
    )
    return {i: labels[j] for i, j in pairs.items()}, [
        label for j, label in enumerate(labels) if j not in pairs.values()
    ]


def _keyed(
    panel: Panel, slices: Sequence[Slice], names: dict[int, Label]
) -> tuple[dict[int, Label], list[str]]:
    """Each slice's legend entry. Entries without a slice come under negative indexes."""
    if not panel.keys or len(names) == len(slices) > len(panel.keys):
        return {}, []
    fills = [Appearance(fill.colour) for fill in key_fills(panel, panel.keys)]
    costs = distances([piece.fill for piece in slices], fills)
    order, margin = in_legend_order(costs)
    entries = [split_label(key.text, numbered=False) for key in panel.keys]
    if not all(entry.percent and entry.name for entry in entries):
        entries = [Label(key.text, key.text.text, None, None) for key in panel.keys]
    keyed = {i: entries[j] for i, j in enumerate(order) if j >= 0}
    keyed |= {-1 - j: entry for j, entry in enumerate(entries) if j not in order}
    unlike = [entries[j].text.text for i, j in enumerate(order) if j >= 0 and costs[i, j] > UNLIKE]
    doubts = doubt_if(unlike, "The slice for {} looks unlike its key in the legend.")
    if margin < NARROW_WIN:
        doubts.append("Two of the legend's keys look alike, so their slices may be swapped.")
    return keyed, doubts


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


def _checked(rows: Sequence[Row], disc: Disc, panel: Panel) -> tuple[list[Row], list[str]]:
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
        unit = unit_of(unit, None, panel.title)
    slack = error + DRAWING_ERROR * (
        1 if disc.radii.min() > 0.9 * disc.radii.max() and disc.whole else 2.5
    )
    wrong = [
        r
        for r in printed
        if r.measured is not None
        and abs(r.value - r.measured * worth) > slack * worth + r.uncertainty
    ]
    doubts = []
    if wrong:
        cases = (
            f"{row.label or 'a slice'} is printed as {shown(row.value)} "
            f"but drawn as about {shown(rounded((row.measured or 0) * worth, error * worth))}"
            for row in wrong[:3]
        )
        doubts.append(f"A printed value contradicts its slice: {'; '.join(cases)}.")
    total = sum(row.value for row in rows)
    if (
        unit == "%"
        and len(printed) == len(rows)
        and abs(total - 100) > sum(row.uncertainty for row in rows) + 0.11
    ):
        doubts.append(f"The slices add up to {shown(round(total, 2))}%, not 100%.")
    if 0 < len(printed) < len(rows):
        doubts += doubt_if(
            (r.label or "a slice" for r in rows if r.basis == "measured"),
            "No printed value was found for {}.",
        )
    if not printed and disc.radii.min() < 0.9 * disc.radii.max() and not disc.whole:
        doubts.append("The pie is both tilted and pulled apart, so its shares are rough.")
    result = []
    for row in rows:
        drawn_as = rounded((row.measured or 0) * worth, error * worth)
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
