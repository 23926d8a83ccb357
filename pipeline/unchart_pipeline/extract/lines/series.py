"""Settles the series of a line chart, from its traced strokes and its chains of markers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from unchart_pipeline.doubts import Code, Doubt, doubt_of
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.alike_markers import with_alike_markers
from unchart_pipeline.extract.lines.chains import marker_chains
from unchart_pipeline.extract.lines.checks import unexplained
from unchart_pipeline.extract.lines.colours import lines_by_colour
from unchart_pipeline.extract.lines.crossings import uncrossed
from unchart_pipeline.extract.lines.ends import handed_over, off_the_grid, to_its_ends
from unchart_pipeline.extract.lines.guides import (
    is_an_edge,
    is_guide,
    is_no_series,
    parted_from_guides,
)
from unchart_pipeline.extract.lines.markers import markers_by_line, with_bumps
from unchart_pipeline.extract.lines.names import key_inks, line_names, whole_lines
from unchart_pipeline.extract.lines.pieces import (
    end_to_end,
    spikes_joined,
)
from unchart_pipeline.extract.lines.rows import counts_years, is_continuous
from unchart_pipeline.extract.lines.slopes import find_slopes, names_at_ends
from unchart_pipeline.extract.lines.spikes import with_spikes
from unchart_pipeline.extract.lines.traces import (
    Trace,
    continued,
    inked_strands,
    polyline,
    trace_lines,
)
from unchart_pipeline.extract.lines.vertices import ON_LINE, SURE_MARKER
from unchart_pipeline.extract.outcome import doubt_of_texts, illegible
from unchart_pipeline.geometry import Box, Floats

LONGEST_GAP = 0.25  # of the plot's width, across which a hidden line is carried on
FULL_WIDTH = 0.6  # of the plot; a guide this long is a value of its own, if it has a name
FRAGMENT = 0.3  # of the longest line; a shorter one with no name and no markers is a note


class Series(NamedTuple):
    name: str | None
    line: Trace
    markers: Floats


Found = tuple[list[Series], list[Doubt]]


def series_by_colour(panel: Panel) -> Found:
    if not (lines := lines_by_colour(panel)):
        return [], []
    panel = replace(
        panel.finding(markers=()),
        keys=panel.keys if len(panel.keys) != 1 or len(lines) == 1 else (),
    )
    lines, guides = _parted_from_dashes(panel, lines)
    lines = _parted_from_notes(panel, lines)[0]
    series, doubts = _completed(panel, *_named(panel, lines, guides)) if lines else ([], [])
    strands = [s for s in inked_strands(panel) if not _lies_on(panel, s, guides)]
    return series, doubts + (
        unexplained(panel, [s.line for s in series], strands, []) if series else []
    )


def series_of_slopes(panel: Panel) -> Found:
    if len(slopes := find_slopes(panel)) < 2:
        return [], []
    lines = [polyline(slope.points, slope.ink) for slope in slopes]
    corners = {id(line): slope.points for line, slope in zip(lines, slopes, strict=True)}
    if names := names_at_ends(panel, slopes):
        series = [
            Series(name.text, line, line.points) for name, line in zip(names, lines, strict=True)
        ]
        doubts = illegible(names)
    else:
        series, doubts = _named(panel, lines, [])
    doubts += unexplained(panel, lines, inked_strands(panel), [])
    return [one._replace(markers=corners[id(one.line)]) for one in series], doubts


def _completed(panel: Panel, series: list[Series], doubts: list[Doubt]) -> Found:
    if not panel.keys and is_continuous(panel.x) and not (panel.x.dated or counts_years(panel.x)):
        return series, doubts  # curves may well end on one another
    series, hidden = _under_others(panel, series)
    named, names = [one.name for one in series], [key.text for key in panel.keys]
    doubts = doubts + doubt_of(Code.HIDDEN_LINE, ((name, None) for name in hidden))
    return series, doubts + doubt_of_texts(
        Code.UNUSED_KEY, (t for t in names if t.text not in named)
    )


def find_series(panel: Panel) -> Found:
    """Trace the strokes, name the lines, prefer chains of markers where a legend has some, and
    check the result against all that the network saw."""
    panel = with_alike_markers(panel, on_lines=True)
    strands, guides = _strands_and_guides(panel)
    traced = _lines_of(panel, strands)
    if len(panel.keys) == 1 < len(traced):
        panel = replace(panel, keys=())
    traced, dashed = _parted_from_dashes(panel, traced)
    traced = traced if panel.keys else spikes_joined(panel, traced)
    traced, notes = _parted_from_notes(panel, traced)
    longest = [to_its_ends(panel, line) for line in end_to_end(panel, traced)]
    lines = handed_over(panel, [off_the_grid(panel, line) for line in longest])

    series, doubts = _named(panel, lines, guides + dashed)
    series, doubts = _with_chains(panel, series, doubts)
    if len(series) == 1:
        series = [one._replace(markers=with_bumps(panel, one.line, one.markers)) for one in series]
    series, doubts = _completed(panel, series, doubts)
    if not series:
        return [], doubts

    on_grid = [a for a, b in zip(longest, lines, strict=True) if a.length > b.length]
    data = [strand for strand in strands if not _lies_on(panel, strand, notes + guides + dashed)]
    return series, doubts + unexplained(panel, [one.line for one in series], data, on_grid)


def _strands_and_guides(panel: Panel) -> tuple[list[Trace], list[Trace]]:
    strands = inked_strands(panel)
    inner = [strand for strand in strands if not is_an_edge(panel, strand.points)]
    return parted_from_guides(panel, inner or strands)


def _lines_of(panel: Panel, strands: list[Trace]) -> list[Trace]:
    """Each followed through its crossings and gaps, and out to the tips of its spikes."""
    lines = whole_lines(trace_lines(panel, strands), LONGEST_GAP * panel.plot.width)
    lines = with_spikes(panel, uncrossed(panel, lines))
    return spikes_joined(panel, lines) if len(panel.keys) == 1 else lines


def _parted_from_dashes(panel: Panel, lines: list[Trace]) -> tuple[list[Trace], list[Trace]]:
    """A dashed guide shows as one only once its dashes are joined."""
    dashed = [len(lines) > 1 and is_guide(panel, line) for line in lines]
    return list(compress(lines, np.logical_not(dashed))), list(compress(lines, dashed))


def _lies_on(panel: Panel, strand: Trace, others: Sequence[Trace]) -> bool:
    """Whether it is part of an axis, or of one of these strokes that are no data."""
    reach = ON_LINE * panel.found.pixel
    apart = np.abs(strand.points - (panel.plot.left, panel.plot.bottom)).max(axis=0)
    return bool(apart.min() < 2 * reach) or any(
        np.median(other.distance_to(strand.points[::4])) <= reach for other in others
    )


def _parted_from_notes(panel: Panel, lines: list[Trace]) -> tuple[list[Trace], list[Trace]]:
    """Without a legend, short strokes with no markers are arrows, braces and leaders."""
    if panel.keys or not lines:
        return lines, []
    reaches = [float(np.hypot(*np.ptp(line.points, axis=0))) for line in lines]
    markers = markers_by_line(panel, lines)
    least = FRAGMENT * (2 if any(map(len, markers)) else 1)
    data = [
        len(own) > 0 or reach > least * max(reaches) or _joins_two_markers(panel, line)
        for line, reach, own in zip(lines, reaches, markers, strict=True)
    ]
    return list(compress(lines, data)), [
        line for line, kept in zip(lines, data, strict=True) if not kept
    ]


def _joins_two_markers(panel: Panel, line: Trace) -> bool:
    markers = [marker.box for marker in panel.found.markers if marker.confidence > SURE_MARKER]
    ends = (
        Box.around([end]).grown(2 * ON_LINE * panel.found.pixel) for end in line.points[[0, -1]]
    )
    return all(any(end.contains(marker.centre) for marker in markers) for end in ends)


def _named(
    panel: Panel, lines: list[Trace], guides: list[Trace]
) -> tuple[list[Series], list[Doubt]]:
    """Guides take part in the naming, so that their remarks go to no line."""
    if not lines:
        return [], []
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
    panel: Panel, series: list[Series], doubts: list[Doubt]
) -> tuple[list[Series], list[Doubt]]:
    """A chain of markers replaces its key's traced line, unless that is much the longer."""
    if not (chains := marker_chains(panel)):
        return series, doubts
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


def _under_others(panel: Panel, series: list[Series]) -> tuple[list[Series], list[str]]:
    """A line that stops on another, well short of that one's end, goes on beneath it, unless the
    other only takes over from it, as a forecast does."""
    result, hidden = [], []
    for one in series:
        for end, way in ((0, -1), (-1, 1)):
            tip = one.line.points[[end]]
            covers = [
                other
                for other in series
                if other.name != one.name
                and (other.line.points[end, 0] - tip[0, 0]) * way > 2 * panel.text_height
                and (tip[0, 0] - other.line.points[-1 - end, 0]) * way
                > np.ptp(one.line.points[:, 0]) / 2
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
