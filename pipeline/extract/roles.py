"""Corrects the network's roles where the layout leaves no doubt, and pairs keys with names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from pipeline.detect.record import Detection, Mark, Text
from pipeline.extract.numbers import readings_of
from pipeline.geometry import Box
from pipeline.layers import Role

KEY_REACH = 2.5  # text heights from a key to its name
IN_LINE = 0.45  # text heights by which labels of one row or column may be out of line
NEVER = 1e6


@dataclass(frozen=True)
class Key:
    """One entry of a legend."""

    text: Text
    swatch: Mark


def _key_cost(swatch: Mark, text: Text) -> float:
    box, height = swatch.box, text.height
    if (
        text.angle
        or box.centre[1] < text.box.top - 0.5 * height
        or box.centre[1] > text.box.bottom + 0.5 * height
    ):
        return NEVER
    named = "legend_entry" in (text.role, text.runner_up)
    before = box.centre[0] < text.box.left
    gap = -box.overlap(text.box, 0) / height
    if not -1 < gap <= KEY_REACH or not (
        named or (before and swatch.confidence > 0.8 and text.role != "x_tick")
    ):
        return NEVER
    return (
        max(gap, 0) + 2.5 * (not before) + 1.5 * (text.role != "legend_entry") - swatch.confidence
    )


def find_keys(detection: Detection) -> list[Key]:
    """In reading order."""
    swatches, texts = detection.swatches, detection.texts
    if not swatches or not texts:
        return []
    costs = np.array([[_key_cost(swatch, text) for text in texts] for swatch in swatches])
    pairs = zip(*linear_sum_assignment(np.minimum(costs, 8)), strict=True)
    keys = [Key(texts[t], swatches[s]) for s, t in pairs if costs[s, t] < NEVER]
    keys = [key for key in keys if not _is_short_bar(key, detection.bars)]
    if not any(key.text.role == "legend_entry" for key in keys) or (
        len(keys) == 1 and not re.search(r"[^\W\d]|^\d{4}$", keys[0].text.text)
    ):
        return []
    keys += _keys_in_step(keys, texts)
    keys.sort(key=lambda key: key.swatch.box.centre[1])
    rows = np.cumsum(
        np.diff([key.swatch.box.centre[1] for key in keys], prepend=0) > 0.7 * keys[0].text.height
    )
    return [keys[i] for i in np.lexsort(np.array([[key.swatch.box.left for key in keys], rows]))]


def _is_short_bar(key: Key, bars: Sequence[Mark]) -> bool:
    """A short bar and its printed value look like a key, but longer bars start where it does."""
    swatch, slack = key.swatch.box, 0.4 * key.text.height
    return bool(readings_of(key.text.text)) and any(
        abs(bar.box.left - swatch.left) < slack
        and abs(bar.box.height - swatch.height) < 2 * slack
        and bar.box.width > 1.5 * swatch.width
        for bar in bars
    )


def _keys_in_step(keys: list[Key], texts: Sequence[Text]) -> list[Key]:
    """A name in line with other entries has its key where they have theirs, however faint."""
    found = []
    for text in texts:
        if text.role != "legend_entry" or any(key.text is text for key in keys):
            continue
        model = min(keys, key=lambda key: key.text.box.gap(text.box))
        dx, dy = text.box.left - model.text.box.left, text.box.top - model.text.box.top
        box = Box(*np.add(model.swatch.box, (dx, dy, dx, dy)).tolist())
        wrapped = (
            0 < dy < 1.6 * text.height + model.text.box.height - model.text.height
            and abs(dx) < text.height
        )
        if min(abs(dx), abs(dy)) < IN_LINE * text.height and not (wrapped and len(keys) == 1):
            found.append(Key(text, Mark(box, (), 0)))
    return found


def settled_roles(texts: Sequence[Text], keys: Sequence[Key], plots: Sequence[Box]) -> list[Text]:
    named = {id(key.text) for key in keys}
    texts = [
        replace(text, role="legend_entry") if id(text) in named else _unkeyed(text)
        for text in texts
    ]
    free = [i for i, text in enumerate(texts) if not any(text.box == key.text.box for key in keys)]
    roles: tuple[Role, Role] = ("x_tick", "y_tick")
    for i in free:
        text = texts[i]
        votes = [
            _neighbours(text, texts, role, dimension, plots) for dimension, role in enumerate(roles)
        ]
        best = int(np.argmax(votes))
        plausible = text.role in roles or text.runner_up == roles[best]
        if votes[best] >= (2 if plausible else 3) and (
            text.role != roles[1 - best] or not votes[1 - best]
        ):
            texts[i] = replace(text, role=roles[best])
    return texts


def _unkeyed(text: Text) -> Text:
    """A number without a key is no entry of a legend."""
    if text.role == "legend_entry" and readings_of(text.text):
        return replace(text, role="other", runner_up="value_label")
    return text


def _neighbours(
    text: Text, texts: Sequence[Text], role: Role, dimension: int, plots: Sequence[Box]
) -> int:
    """How many tick labels of one axis this text is in line with, if it lies beside a plot."""
    across, middle = 1 - dimension, text.box.centre[dimension]
    plot = min(plots, key=lambda plot: plot.gap(text.box), default=None)
    slack = (1.2 + 2 * (text.angle % 90 != 0)) * text.height
    if not plot or not plot.span(dimension)[0] - slack <= middle <= plot.span(dimension)[1] + slack:
        return 0
    if plot.contains(text.box.centre) and role not in (text.role, text.runner_up):
        return 0
    edge = dimension  # labels under an axis share their top, and those left of it their right edge
    return sum(
        other.role == role
        and other is not text
        and abs(other.angle - text.angle) < 10
        and 0.7 < other.height / text.height < 1.4
        and plot.grown(3 * slack).overlap(other.box, dimension) > 0
        and abs(other.box.span(across)[edge] - text.box.span(across)[edge]) < IN_LINE * text.height
        for other in texts
    )
