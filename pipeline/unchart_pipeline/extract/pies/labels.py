"""Finds each slice's name and number, in the texts around it or in the legend."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.appearance import Appearance, distances
from unchart_pipeline.extract.bars.series import (
    NARROW_WIN,
    UNLIKE,
    in_legend_order,
    key_fills,
    keys_alike,
)
from unchart_pipeline.extract.layout.leaders import leader_tips
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.layout.titles import PANEL_LETTER
from unchart_pipeline.extract.layout.wrapping import joined
from unchart_pipeline.extract.outcome import doubt_of_texts
from unchart_pipeline.extract.pies.discs import TURN, Disc
from unchart_pipeline.extract.pies.slices import Slice
from unchart_pipeline.extract.pies.wording import (
    PERCENTAGE,
    Label,
    are_amounts,
    split_label,
    with_commas_settled,
)
from unchart_pipeline.extract.printed import nearest_pairs
from unchart_pipeline.geometry import Box, Point

SET_APART = re.compile(r"[^\W\d](: ?| [-–] | [(\[])[$€£]?\d")  # Wheat: 120, or Wheat (120)
HIDDEN_SHARE = 1.2  # percent; a slice this small may not show at all
LABEL_COST = 2.2  # radians and the like; a dearer pairing is no pairing
WRAPPED_GAP = 1.5  # text heights between the lines of one label
UNSURE_REACH = 1.45  # radii within which a text of another role may be a slice's label


def with_shares_under_names(panel: Panel) -> Panel | None:
    """Where a leader runs between a name and its share, that share is nearer the next name."""
    lines = [line for text in panel.found.texts for line in text.lines or (text,)]
    shares = [line for line in lines if PERCENTAGE.fullmatch(line.text)]
    names = [line for line in lines if line not in shares]
    costs = np.array(
        [
            [
                (share.box.top - name.box.bottom) / name.height
                if share.box.top > name.box.bottom and share.box.overlap(name.box, 0) > 0
                else np.inf
                for name in names
            ]
            for share in shares
        ]
    )
    pairs = [(names[j], shares[i]) for i, j in nearest_pairs(costs, 3)]
    if len(pairs) < max(2, 0.7 * len(shares)):
        return None
    used = {line for pair in pairs for line in pair}
    texts = [text for text in panel.found.texts if not used & {text, *text.lines}]
    labels = (replace(joined(*pair), role="slice_label") for pair in pairs)
    return replace(panel.finding(texts=(*texts, *labels)), keys=())


def are_bullets(panel: Panel, disc: Disc, count: int) -> bool:
    """Whether the keys are only dots before some of the labels that stand around the pie."""
    texts = [key.text for key in panel.keys]
    led = sum(bool(tip and disc.polar(np.array(tip))[1] < 1.1) for tip in leader_tips(panel, texts))
    around = sum(bool(split_label(text).name) for text in panel.texts("slice_label"))
    spread = np.ptp([key.swatch.box.centre for key in panel.keys] or [(0, 0)], axis=0)
    scattered = spread[0] > 2 * disc.radii[0] and spread[1] > disc.radii[1] / 2
    return (
        bool(scattered)
        or 2 * led > len(texts)
        or len(texts) < count <= len(texts) + around < 2 * count
    )


def find_labels(
    panel: Panel, disc: Disc, texts: Sequence[Text], slices: Sequence[Slice]
) -> list[Label]:
    """The texts that name or number slices, each with the direction in which it points."""
    named, count = {key.text.box for key in panel.keys}, len(slices)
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
    heights = [text.height for text in sure if text.role == "slice_label"]
    unsure = [
        t
        for t in texts
        if t not in sure
        and not (t.angle and disc.polar(t.box.centre)[1] > 1)
        and (
            t.role != "title"
            or (t.runner_up == "slice_label" and t.text != panel.title)
            or (len(heights) == count - 1 > 1 and t.height < 1.1 * max(heights))
            or PERCENTAGE.search(t.text)
        )
        and (
            disc.polar(np.clip(disc.centre, t.box[:2], t.box[2:]))[1] < UNSURE_REACH
            or PERCENTAGE.search(t.text)
        )
    ]
    near = sure + unsure
    near += [t for t in texts if t not in near and any(_in_one_block(t, n) for n in near)]
    chosen = with_commas_settled(_rejoined(near, count))
    ending = sum(bool(split_label(t).amount and split_label(t).name) for t in chosen)
    named_count = max(sum(bool(split_label(text).name) for text in chosen), 2)
    keyed = len(panel.keys) >= max(count - 1, 2)
    aims = [_aim(disc, *pair) for pair in zip(chosen, leader_tips(panel, chosen), strict=True)]
    drawn = [min(slices, key=lambda piece: piece.turn_from(turn)).share for turn, _ in aims]
    amounts = are_amounts([split_label(text) for text in chosen], drawn)
    labels = []
    for text, (turn, inside) in zip(chosen, aims, strict=True):
        label = split_label(text)
        bare_name = (
            not label.name and not keyed and text.role == "slice_label" and not label.percent
        )
        if bare_name or not amounts or (label.name and ending < 0.6 * min(count, named_count)):
            label = split_label(text, numbered=False)
        labels.append(replace(label, turn=turn, inside=inside))
    return labels


def _aim(disc: Disc, text: Text, tip: Point | None) -> tuple[float, bool]:
    """The direction in which a label points, and whether it lies on the pie."""
    inside = bool(disc.polar(text.box.centre)[1] < 1)
    nearest = np.clip(disc.centre, text.box[:2], text.box[2:])
    beside = tip if tip and disc.polar(tip)[1] < 1.2 else (3 * nearest + text.box.centre) / 4
    return float(disc.polar(np.array(text.box.centre if inside else beside))[0]), inside


def _in_one_block(a: Text, b: Text) -> bool:
    """Whether they are set like lines of one label."""
    flush = min(np.abs(np.subtract(a.box.span(0), b.box.span(0))))
    centred = abs(a.box.centre[0] - b.box.centre[0])
    alike = 0.85 < a.height / b.height < 1.18
    return alike and a.box.gap(b.box) < a.height and min(flush, centred) < 0.5 * a.height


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


def slices_by_labels(
    labels: Sequence[Label], slices: Sequence[Slice], always: bool = False
) -> list[Slice] | None:
    """Printed shares that make 100% outvote slices that do not match them: walls and shadows are
    taken for slices, and thin ones are missed. With `always`, any shares near 100% do."""
    shares = [(label.turn, label.percent) for label in labels if label.percent]
    total, slack = sum(n.value for _, n in shares), sum(n.step for _, n in shares) / 2
    shown = sum(n.value > HIDDEN_SHARE for _, n in shares)
    fitting = abs(total - 100) <= slack + 0.11 and not shown <= len(slices) <= len(shares)
    if len(shares) < 2 or not (fitting or (always and 70 < total < 105)):
        return None
    made = []
    for turn, share in sorted(shares, key=lambda pair: (pair[0] + TURN / 4) % TURN):
        sweep, under = TURN * share.value / 100, min(slices, key=lambda s: s.turn_from(turn))
        made.append(Slice(turn - sweep / 2, sweep, share.value, under.fill))
    return made


def assigned_labels(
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


def keyed_labels(
    panel: Panel, slices: Sequence[Slice], names: dict[int, Label]
) -> tuple[dict[int, Label], list[Doubt]]:
    """Each slice's legend entry. Entries without a slice come under negative indexes."""
    if not panel.keys or len(names) == len(slices) > len(panel.keys):
        return {}, []
    fills = [Appearance(fill.colour) for fill in key_fills(panel, panel.keys)]
    costs = distances([piece.fill for piece in slices], fills)
    order, margin = in_legend_order(costs)
    entries = [split_label(key.text, numbered=False) for key in panel.keys]
    numbered = [split_label(key.text) for key in panel.keys]
    if all(own.amount and (own.percent or SET_APART.search(own.text.text)) for own in numbered):
        entries = numbered
    elif not all(entry.percent and entry.name for entry in entries):
        entries = [Label(key.text, key.text.text, None, None) for key in panel.keys]
    keyed = {i: entries[j] for i, j in enumerate(order) if j >= 0}
    keyed |= {-1 - j: entry for j, entry in enumerate(entries) if j not in order}
    unlike = [entries[j].text for i, j in enumerate(order) if j >= 0 and costs[i, j] > UNLIKE]
    doubts = doubt_of_texts(Code.UNLIKE_KEY, unlike)
    if margin < NARROW_WIN:
        doubts.append(keys_alike(panel.keys))
    return keyed, doubts
