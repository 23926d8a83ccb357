"""Settles the series of a line chart, from its traced strokes and its chains of markers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.alike_markers import with_alike_markers
from unchart_pipeline.extract.lines.chains import marker_chains
from unchart_pipeline.extract.lines.checks import SURE_MARKER, unexplained
from unchart_pipeline.extract.lines.ends import off_the_grid, to_its_ends
from unchart_pipeline.extract.lines.false_marks import without_dots, without_edges
from unchart_pipeline.extract.lines.guides import (
    guides_to_texts,
    is_guide,
    is_no_series,
    parted_from_guides,
)
from unchart_pipeline.extract.lines.links import linked_lines
from unchart_pipeline.extract.lines.markers import marker_inks, markers_by_line, with_bumps
from unchart_pipeline.extract.lines.names import key_inks, line_names, whole_lines
from unchart_pipeline.extract.lines.pieces import (
    end_to_end,
    joined_by_key,
    spikes_joined,
    through_the_markers,
)
from unchart_pipeline.extract.lines.solid_markers import with_solid_markers
from unchart_pipeline.extract.lines.spikes import with_spikes
from unchart_pipeline.extract.lines.traces import (
    Trace,
    continued,
    inked_strands,
    polyline,
    trace_lines,
)
from unchart_pipeline.extract.lines.vertices import ON_LINE
from unchart_pipeline.extract.outcome import doubt_of_texts
from unchart_pipeline.geometry import Floats

LONGEST_GAP = 0.25  # of the plot's width, across which a hidden line is carried on
FULL_WIDTH = 0.6  # of the plot; a guide this long is a value of its own, if it has a name
FRAGMENT = 0.3  # of the longest line; a shorter one with no name and no markers is a note


class Series(NamedTuple):
    name: str | None
    line: Trace
    markers: Floats


def find_series(panel: Panel) -> tuple[list[Series], list[Doubt]]:
    panel = with_alike_markers(with_solid_markers(without_dots(panel), apart=1.4), on_lines=True)
    strands, guides = parted_from_guides(panel, without_edges(panel, inked_strands(panel)))
    lines = whole_lines(trace_lines(panel, strands), LONGEST_GAP * panel.plot.width)
    lines = with_spikes(panel, lines)
    lines = spikes_joined(panel, lines) if len(panel.keys) == 1 else lines
    if len(panel.keys) == 1 < len(lines):
        panel = replace(panel, keys=())
    dashed = [len(lines) > 1 and is_guide(panel, line) for line in lines]
    guides += compress(lines, dashed)
    lines = [line for line, guide in zip(lines, dashed, strict=True) if not guide]
    lines = lines if panel.keys else spikes_joined(panel, lines)
    linked = linked_lines(panel)
    lines, notes = _parted_from_notes(panel, _with_linked(panel, lines, linked))
    lines = lines if len(panel.keys) > 1 else end_to_end(panel, through_the_markers(panel, lines))
    longest = [to_its_ends(panel, line) for line in lines]
    lines = [off_the_grid(panel, line) for line in longest]
    on_grid = [
        whole for whole, line in zip(longest, lines, strict=True) if whole.length > line.length
    ]
    strands = [
        s
        for s in strands
        if all(np.median(note.distance_to(s.points[::4])) > panel.found.pixel for note in notes)
    ]
    guides += guides_to_texts(panel, guides)
    strands = [
        s
        for s in strands
        if not _on_an_axis(panel, s)
        and all(
            np.median(g.distance_to(s.points[::4])) > ON_LINE * panel.found.pixel for g in guides
        )
    ]
    series, doubts = _traced(panel, lines, guides) if lines else ([], [])

    if chains := marker_chains(panel):
        series, doubts = _with_chains(panel, series, chains, doubts)
    elif len(series) < 2:
        series = _through_all_markers(panel, series)
    if len(series) == 1:
        series = [one._replace(markers=with_bumps(panel, one.line, one.markers)) for one in series]
    if panel.keys:
        series, hidden = _under_others(panel, series)
        doubts += doubt_of_texts(
            Code.HIDDEN_LINE, (k.text for k in panel.keys if k.text.text in hidden)
        )
        named = [one.name for one in series]
        missing = (key.text for key in panel.keys if key.text.text not in named)
        doubts += doubt_of_texts(Code.UNUSED_KEY, missing)
    lines = [one.line for one in series]
    return series, doubts + (unexplained(panel, lines, strands, on_grid) if lines else [])


def _on_an_axis(panel: Panel, strand: Trace) -> bool:
    apart = np.abs(strand.points - (panel.plot.left, panel.plot.bottom)).max(axis=0)
    return bool(apart.min() < 2 * ON_LINE * panel.found.pixel)


def _with_linked(
    panel: Panel, lines: list[Trace], linked: Sequence[tuple[Trace, Floats]]
) -> list[Trace]:
    """Lines linked from marker to marker replace the traced ones that they overlap."""
    alone = len(lines) == 1 and all(
        np.median(lines[0].distance_to(own)) < ON_LINE * panel.found.pixel for _, own in linked
    )
    if not linked or (alone and len(linked) > 1):
        return lines

    def is_covered(line: Trace) -> bool:
        gaps = np.min([other.distance_to(line.points[::5]) for other, _ in linked], axis=0)
        return bool((gaps < ON_LINE * panel.found.pixel).mean() > 0.3)

    pieces = [line for line, _ in linked] + [line for line in lines if not is_covered(line)]
    return whole_lines(pieces, 0.4 * LONGEST_GAP * panel.plot.width)


def _parted_from_notes(panel: Panel, lines: list[Trace]) -> tuple[list[Trace], list[Trace]]:
    """Without a legend, short strokes with no markers are arrows, braces and leaders."""
    if panel.keys or not lines:
        return lines, []
    longest, markers = max(line.length for line in lines), markers_by_line(panel, lines)
    least = FRAGMENT * (2 if any(map(len, markers)) else 1)
    data = [
        len(own) > 0 or line.length > least * longest
        for line, own in zip(lines, markers, strict=True)
    ]
    return list(compress(lines, data)), [
        line for line, kept in zip(lines, data, strict=True) if not kept
    ]


def _traced(
    panel: Panel, lines: list[Trace], guides: list[Trace]
) -> tuple[list[Series], list[Doubt]]:
    """Guides take part in the naming, so that their remarks go to no line."""
    if len(panel.keys) > 1:
        lines = joined_by_key(panel, lines)
    names, doubts = line_names(panel, lines + guides, key_inks(panel))
    for i, guide in enumerate(guides, len(lines)):
        ends_on_line = (
            min(line.distance_to(guide.points[-1:])[0] for line in lines) < 1.5 * panel.text_height
        )
        if ends_on_line or guide.length < FULL_WIDTH * panel.plot.width:
            name = names.pop(i, None)
            labels = [t for t in panel.texts("series_label") if t.text == name and not ends_on_line]
            doubts += doubt_of_texts(Code.NAMED_GUIDE, labels)
    keyed = len(names) == len(panel.keys) > 1
    unnamed = sorted(
        (i for i in range(len(lines)) if i not in names and not keyed),
        key=lambda i: lines[i].points[:, 1].mean(),
    )
    unnamed = [i for i in unnamed if not is_no_series(panel, lines, i)] or unnamed[: not names]
    chosen: dict[int, str | None] = {**names, **dict.fromkeys(unnamed)}
    if unnamed and len(chosen) > 1:
        doubts.append(Doubt(Code.UNNAMED_SERIES, size=len(unnamed)))
        chosen |= {i: f"Series {number}" for number, i in enumerate(unnamed, 1)}
    for i, name in chosen.items():
        namesakes = [k for k in names if names[k] == name]
        if i in namesakes[1:]:
            doubts.append(Doubt(Code.REPEATED_NAME, (names[i],)))
            chosen[i] = f"{name} ({namesakes.index(i) + 1})"
    markers = [*markers_by_line(panel, lines), *(np.zeros((0, 2)) for _ in guides)]
    return [Series(name, (lines + guides)[i], markers[i]) for i, name in chosen.items()], doubts


def _with_chains(
    panel: Panel, series: list[Series], chains: Sequence[Floats], doubts: list[Doubt]
) -> tuple[list[Series], list[Doubt]]:
    """A chain of markers replaces its key's traced line, unless that is much the longer."""
    traced, chosen, chained = {one.name: one for one in series}, [], 0
    for key, ink, chain in zip(panel.keys, key_inks(panel), chains, strict=True):
        one = traced.get(key.text.text)
        reach = np.ptp(one.line.points[:, 0]) if one else 0
        if (
            len(chain) >= 2
            and np.ptp(chain[:, 0]) > 0.6 * reach
            and (len(chain) > 2 or not one or len(one.markers))
        ):
            follows = (
                one
                and np.percentile(one.line.distance_to(chain), 90) < ON_LINE * panel.found.pixel
                and np.ptp(chain[:, 0]) < reach + 4 * ON_LINE * panel.found.pixel
            )
            chosen.append(
                Series(key.text.text, one.line if one and follows else polyline(chain, ink), chain)
            )
            chained += 1
        elif one:
            chosen.append(one)
    if chained < len(panel.keys):
        return chosen, doubts
    return chosen, [doubt for doubt in doubts if doubt.code is Code.ILLEGIBLE]


def _through_all_markers(panel: Panel, series: list[Series]) -> list[Series]:
    """A lone line runs through every marker, also where its stroke was lost on a grid line."""
    sure = [m.box.centre for m in panel.found.markers if m.confidence > SURE_MARKER]
    centres = np.array(sorted(sure)).reshape(-1, 2)
    if len(centres) < 4 or np.diff(centres[:, 0]).min() < panel.found.pixel:
        return series
    if not series:
        line = polyline(centres, marker_inks(panel)[0])
        return [Series(line_names(panel, [line], key_inks(panel))[0].get(0), line, centres)]
    name, line, markers = series[0]
    beyond = (centres[:, 0] < line.points[0, 0]) | (centres[:, 0] > line.points[-1, 0])
    if len(markers) == len(centres) or len(markers) + beyond.sum() < 0.8 * len(centres):
        return series
    kept = beyond | (line.distance_to(centres) < 3 * ON_LINE * panel.found.pixel)
    return [Series(name, continued(line, polyline(centres, line.ink)), centres[kept])]


def _under_others(panel: Panel, series: list[Series]) -> tuple[list[Series], list[str]]:
    """A line that stops on another, well short of that one's end, goes on beneath it."""
    result, hidden = [], []
    for one in series:
        for end, way in ((0, -1), (-1, 1)):
            tip = one.line.points[[end]]
            covers = [
                other
                for other in series
                if other.name != one.name
                and (other.line.points[end, 0] - tip[0, 0]) * way > 2 * panel.text_height
                and other.line.distance_to(tip)[0] < 2.5 * ON_LINE * panel.found.pixel
            ]
            if covers:
                cover = min(covers, key=lambda other: other.line.distance_to(tip)[0])
                points, markers = (
                    p[(p[:, 0] - tip[0, 0]) * way > ON_LINE * panel.found.pixel]
                    for p in (cover.line.points, cover.markers)
                )
                both = (
                    np.concatenate([markers, one.markers][::-way])
                    if len(one.markers)
                    else one.markers
                )
                one = Series(one.name, continued(one.line, Trace(points, one.line.ink)), both)
                hidden.append(one.name or "")
        result.append(one)
    return result, hidden
