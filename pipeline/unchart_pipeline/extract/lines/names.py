"""Names data lines by the legend, or by the labels written beside them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.appearance import Appearance, distances, ink_of, paper_colour
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.bars.series import NARROW_WIN, UNLIKE, in_legend_order, keys_alike
from unchart_pipeline.extract.layout.leaders import leader_tips
from unchart_pipeline.extract.layout.legends import NAME
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.layout.spacing import words_of
from unchart_pipeline.extract.layout.wrapping import is_off_centre
from unchart_pipeline.extract.lines.dashes import dash_unlikeness, dashes, key_dashes
from unchart_pipeline.extract.lines.traces import Trace, continued
from unchart_pipeline.extract.outcome import doubt_of_texts, illegible
from unchart_pipeline.extract.printed import nearest_pairs
from unchart_pipeline.geometry import Box, Floats, Point
from unchart_pipeline.layers import Role

LABEL_REACH = 5.0  # text heights, with penalties, from a line to its name
CLEAR_LEAD = 0.6  # text heights by which a name must be nearer its own line than any other
PIECE = 1.0  # appearance distance within which a stretch further along is the same line
DASH_WEIGHT = 0.7
MAX_DASHED = 2  # lines of one colour that their dashes alone may name unseen
LONE_REACH = 3.0  # the same, for a name that no other line could claim
POINT = re.compile(
    r"[^()]{0,3} ?\((?=.*\d).*[,;=].*|[\w²]{0,2} ?[=<>] ?[-\d.,]+\D*"
)  # E (550, 2.50), n = 20
RANGE = re.compile(r"\d+ ?[-–] ?\d+")
MEETING = re.compile(r"E.?|Equilibrium.*")


def ink_in(panel: Panel, box: Box, look: tuple[float, ...] | None = None) -> Appearance:
    pixels = window(panel.picture, box)[0]
    return ink_of(
        pixels if pixels.size else panel.picture[:1, :1],
        paper_colour(panel.picture, box.grown(panel.text_height)),
        look,
    )


def key_inks(panel: Panel) -> list[Appearance]:
    return [ink_in(panel, key.swatch.box, key.swatch.look) for key in panel.keys]


def whole_lines(lines: Sequence[Trace], gap: float) -> list[Trace]:
    """Join pieces that look alike and follow one another within a gap."""
    whole: list[Trace] = []
    for line in sorted(lines, key=lambda line: line.points[0, 0]):
        for i, other in enumerate(whole):
            left, right = sorted((line, other), key=lambda trace: trace.points[0, 0])
            step = right.points[0] - left.points[-1]
            if (
                step[0] > -0.1 * np.ptp(line.points[:, 0])
                and max(step[0], 0.4 * abs(step[1])) < gap
                and Appearance(line.ink.colour).distance(Appearance(other.ink.colour)) < PIECE
            ):
                whole[i] = continued(other, line)
                break
        else:
            whole.append(line)
    return whole


def line_names(
    panel: Panel, lines: Sequence[Trace], keys: Sequence[Appearance]
) -> tuple[dict[int, str], list[Doubt]]:
    """The names that were found, by the index of their line."""
    return _by_legend(panel, lines, keys) if panel.keys else _by_labels(panel, lines)


def unlike_keys(panel: Panel, lines: Sequence[Trace], keys: Sequence[Appearance]) -> Floats:
    """How far each line's stroke is from each key's."""
    drawn = [dashes(panel, line.points) for line in lines]
    keyed = [key_dashes(panel, key.swatch.box) for key in panel.keys]
    costs = distances([line.ink for line in lines], keys)
    if not panel.keys[0].lettered:
        costs += DASH_WEIGHT * np.array([[dash_unlikeness(a, b) for b in keyed] for a in drawn])
    return costs


def _by_legend(
    panel: Panel, lines: Sequence[Trace], keys: Sequence[Appearance]
) -> tuple[dict[int, str], list[Doubt]]:
    costs = unlike_keys(panel, lines, keys)
    shortness = 1 - np.array([line.length for line in lines]) / max(line.length for line in lines)
    order, margin = in_legend_order(costs + shortness[:, None], prior=0)
    names = {
        i: panel.keys[j].text.text
        for i, j in sorted(enumerate(order), key=lambda pair: pair[1])
        if j >= 0
    }
    doubts = illegible(key.text for key in panel.keys)

    doubts += doubt_of_texts(
        Code.UNLIKE_KEY, (panel.keys[order[i]].text for i in names if costs[i, order[i]] > UNLIKE)
    )
    if margin < 3 * NARROW_WIN:
        doubts.append(keys_alike(panel.keys))
    return names, doubts


def by_dashes_alone(panel: Panel) -> bool:
    """Keys are too short to tell many patterns of dashes apart."""
    if len(panel.keys) <= MAX_DASHED or len(panel.found.markers) >= 2 * len(panel.keys):
        return False
    plain = [Appearance(key.colour) for key in key_inks(panel)]
    return bool((distances(plain, plain) < PIECE).sum(axis=1).max() > MAX_DASHED)


def _by_labels(panel: Panel, lines: Sequence[Trace]) -> tuple[dict[int, str], list[Doubt]]:
    texts = _candidates(panel, lines)
    tips = leader_tips(panel, texts, [line.points for line in lines])
    costs = np.array(
        [
            [_label_cost(panel, line, text, tip) for text, tip in zip(texts, tips, strict=True)]
            for line in lines
        ]
    )
    pairs = nearest_pairs(costs, LABEL_REACH if len(lines) > 1 else LONE_REACH)
    close = [
        texts[j]
        for i, j in pairs
        if min(
            np.delete(costs[:, j], i).min(initial=np.inf),
            np.delete(costs[i], [k for _, k in pairs]).min(initial=np.inf),
        )
        < costs[i, j] + CLEAR_LEAD
        or costs[i, j] > LONE_REACH
    ]
    doubts = illegible(texts[j] for _, j in pairs)
    doubts += doubt_of_texts(Code.NARROW_NAME, close)
    used = dict(pairs).values()
    spare = [
        t
        for j, t in enumerate(texts)
        if t.role == "series_label" and j not in used and not MEETING.fullmatch(t.text)
    ]
    doubts += doubt_of_texts(Code.UNUSED_LABEL, spare)
    names = {i: _as_name(texts[j].text) for i, j in pairs}
    numbered = {name[:-1] for name in names.values() if re.fullmatch(r"[A-Z]+[\d₀-₉]", name)}
    bare = [texts[j] for i, j in pairs if names[i] in numbered]
    return names, doubts + doubt_of_texts(Code.LOST_SUBSCRIPT, bare)


def _as_name(text: str) -> str:
    """A subscript zero is easily read as a letter, and a one as a stroke."""
    text = text.strip("-–—← ") or text  # the start of a leader
    text = re.sub(r"^([A-Z]+)[{,|](\d?)$", lambda name: name[1] + (name[2] or "1"), text)
    return re.sub(r"^([A-Z]+)[oₒ]$", r"\g<1>0", text) if text not in ("No", "Co", "Mo") else text


def _candidates(panel: Panel, lines: Sequence[Trace]) -> list[Text]:
    """Texts in or beside the plot that may be names: no values, and no letters of single points."""
    near = panel.plot.grown((3 if panel.y.labels else 7) * panel.text_height)
    texts = [
        part
        for text in panel.found.texts
        if text.box.gap(near) == 0
        and text not in (*panel.x.labels, *panel.y.labels, *panel.second_y.labels)
        for part in _parts(panel, text, lines)
        if (NAME.search(part.text) or _is_a_numeric_name(panel, part, text.role, lines))
        and (not POINT.fullmatch(part.text) or (len(lines) > 1 and _is_a_parameter(panel, part)))
        and not (part.role == "other" and "=" in part.text and len(part.text) > 30)
        and (
            text.role
            in ("series_label", "legend_entry", "other", "slice_label", "value_label", "y_tick")
            or (
                panel.plot.top + text.height < text.box.centre[1] < panel.plot.bottom - text.height
                and text.box.left > panel.plot.left
                and not text.angle
                and (len(lines) > 1 or len(text.text) < 4)
            )
        )
        and not _names_the_axis(panel, text)
        and text.box.top < panel.plot.bottom
        and not (text.box.top < panel.plot.top and text.box.left < panel.plot.left)
    ]
    letters = [text for text in texts if re.fullmatch("[A-DF-Z]", text.text)]
    along = [
        text for text in letters if min(_gaps(line, text)[[0, -1]].min() for line in lines) > 2.5
    ]
    lettered = len(along) >= 2 or (along and len(letters) > len(lines) + 1)
    return [text for text in texts if not (lettered and text in letters)]


def _is_a_parameter(panel: Panel, text: Text) -> bool:
    """`T = 20` names a curve where `T = 40` names another."""
    symbol, equals, _ = text.text.partition("=")
    others = {
        own.text for own in panel.found.texts if own.text.split("=")[0].strip() == symbol.strip()
    }
    return bool(equals) and "(" not in symbol and len(others) > 1


def _is_a_numeric_name(panel: Panel, text: Text, role: Role, lines: Sequence[Trace]) -> bool:
    """Such as `10-19`, or a number beside a line's end that is not that end's value."""
    ends = (line.points[-1] for line in lines if not panel.second_y.scale)
    after = any(
        x < text.box.left and text.box.grown(2 * text.height).contains((x, y)) for x, y in ends
    )
    if len(lines) < 2:
        return False
    likely = role == "series_label" or bool(
        not readings_of(text.text)
        and (text.runner_up == "series_label" or RANGE.fullmatch(text.text))
    )
    if not (likely or after) or not panel.y.scale or not re.search(r"\d", text.text):
        return False
    low, high = sorted(map(panel.y.scale.value, text.box.grown(3 * text.height).span(1)))
    if any(
        0 < t.box.left - text.box.right < 2 * t.height and t.box.overlap(text.box, 1) > 0
        for t in panel.texts("series_label")
    ):
        return False  # it only begins a name
    factors = (1,) if likely else (1, 100, 1e3, 1e6, 1e9)
    return not any(low < n.value / f < high for n in readings_of(text.text) for f in factors)


def _names_the_axis(panel: Panel, text: Text) -> bool:
    """Such as the x or t at the end of the horizontal axis, where a curve may end too."""
    labels = panel.x.labels
    if not labels or text.text not in ("x", "X", "t"):
        return False
    level = 0 < labels[-1].box.top - text.box.centre[1] < 3 * text.height
    return level and text.box.left > labels[-1].box.centre[0]


def _are_several(panel: Panel, text: Text, lines: Sequence[Trace]) -> bool:
    """Close names are seen as one, but differ in colour, lie askew or each end a line."""
    hues = np.array([ink_in(panel, line.box).colour[1:3] for line in text.lines])
    ends = np.array([line.points[-1] for line in lines])
    beside = (
        np.abs(ends - (text.box.left, text.box.centre[1]))
        < (3 * text.height, 0.6 * text.box.height)
    ).all(axis=1)
    return bool(
        np.linalg.norm(np.diff(hues, axis=0), axis=1).min() > 1
        or (len(hues) == 2 <= len(lines) and _are_askew(*text.lines))
        or (
            beside.sum() >= len(hues)
            and len(lines) > len(panel.texts("series_label", "legend_entry"))
        )
    )


def _are_askew(upper: Text, lower: Text) -> bool:
    return (
        upper.box.bottom < lower.box.centre[1] and not lower.angle and is_off_centre(upper, lower)
    )


def _parts(panel: Panel, text: Text, lines: Sequence[Trace]) -> Sequence[Text]:
    """A letter over, under or just before a remark is no part of it."""
    if text.lines and _are_several(panel, text, lines):
        return [replace(line, role=text.role) for line in text.lines]
    if any(len(line.text) <= 2 and line.text[0].isupper() for line in text.lines):
        return text.lines
    if re.match(r"[B-HJ-Z]\d? [A-Z][a-z ].{8}", text.text) and (words := words_of(text)):
        rest = text.box.with_span(0, words[1].box.left, text.box.right)
        return words[0], replace(text, text=text.text.split(" ", 1)[1], box=rest, role="other")
    return (text,)


def _gaps(line: Trace, text: Text) -> Floats:
    outside = np.maximum(np.maximum(text.box[:2] - line.points, line.points - text.box[2:]), 0)
    return np.asarray(np.hypot(*outside.T) / text.height)


def _label_cost(panel: Panel, line: Trace, text: Text, tip: Point | None) -> float:
    """Names stand close to their line, most often at one end, and often share its colour."""
    gaps, remark = _gaps(line, text), text.role != "series_label"
    cost = min(
        gaps.min() + 0.9 + 0.9 * remark,
        0.7 * gaps[-1] + 0.2 * remark,
        0.7 * gaps[0] + 0.2 + 0.2 * remark,
    )
    if tip:
        cost = min(cost + 1.5, 0.8 + float(line.distance_to(np.array([tip]))[0]) / text.height)
    ink = ink_in(panel, text.box).colour
    if np.hypot(*ink[1:3]) > 0.6:
        cost += 0.5 * min(float(np.linalg.norm(ink[1:3] - line.ink.colour[1:3])), 3)
    cost += 0.7 * (remark and text.text.count(" ") >= 2)
    return float(cost + 1.5 * bool(MEETING.fullmatch(text.text)) + 0.01 * len(text.text))
