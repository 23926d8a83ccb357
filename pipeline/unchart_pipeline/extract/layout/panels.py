"""Divides a figure into panels, each with its own texts, marks, axes and legend."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from unchart_pipeline.detect.record import Detection, Mark, Text, sure_marks
from unchart_pipeline.doubts import Doubt
from unchart_pipeline.extract.appearance import paper_colour
from unchart_pipeline.extract.axes.axis import Axis
from unchart_pipeline.extract.layout.entries import with_whole_entries
from unchart_pipeline.extract.layout.legends import Key, find_keys
from unchart_pipeline.extract.layout.roles import settled_roles, without_axis_arrow, without_marks
from unchart_pipeline.extract.layout.sharing import legend_of_each
from unchart_pipeline.extract.layout.spacing import value_apart
from unchart_pipeline.extract.layout.titles import heading, headline_of
from unchart_pipeline.extract.layout.wrapping import (
    in_columns,
    with_lower_lines,
    without_title,
)
from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.layers import Role
from unchart_pipeline.result import Chart, Kind

T = TypeVar("T")

MARK_MARGIN = 1.5  # text heights by which marks may stick out of their plot
NO_AXES = (Axis(0), Axis(1))


@dataclass(frozen=True)
class Panel:
    picture: Picture
    found: Detection
    """What was detected in this panel alone."""
    plot: Box
    keys: tuple[Key, ...]
    text_height: float
    title: str | None = None
    subtitle: str | None = None
    x: Axis = NO_AXES[0]
    y: Axis = NO_AXES[1]
    second_y: Axis = NO_AXES[1]
    other_texts: tuple[Text, ...] = ()
    """The figure's texts that belong to no panel, or to another."""
    doubts: tuple[Doubt, ...] = ()
    """Those that every reading of it has."""
    kept: dict[Hashable, Any] = field(default_factory=dict)
    """What was measured in the picture, which rival readings of the panel share."""

    @cached_property
    def paper(self) -> Floats:
        """The CIELAB colour of the plot's ground."""
        return paper_colour(
            self.picture, self.plot, [bar.box for bar in sure_marks(self.found.bars)]
        )

    def empty_chart(self, kind: Kind) -> Chart:
        return Chart(kind=kind, title=self.title, x_title=self.x.title, y_title=self.y.title)

    def finding(self, **marks: Any) -> "Panel":
        """As if the detector had found these marks or texts."""
        return replace(self, found=replace(self.found, **marks))

    def once(self, key: Hashable, measure: Callable[[], T]) -> T:
        if key not in self.kept:
            self.kept[key] = measure()
        measured: T = self.kept[key]
        return measured

    def texts(self, *roles: Role) -> list[Text]:
        return [text for text in self.found.texts if text.role in roles]

    def axis(self, dimension: int) -> Axis:
        return self.y if dimension else self.x


def split_panels(
    picture: Picture, detection: Detection, plots: Sequence[Box]
) -> tuple[list[Panel], str | None]:
    """The panels in reading order, without axes, and the title of the whole figure."""
    detection = replace(detection, texts=without_marks(detection))
    detection = with_whole_entries(picture, without_axis_arrow(detection))
    keys = find_keys(picture, detection)
    texts = [part for text in detection.texts for part in value_apart(text, detection)]
    texts = [part for text in texts for part in without_title(text, detection.texts, plots)]
    texts = settled_roles([part for text in texts for part in in_columns(text)], keys, plots)
    height = float(np.median([text.height for text in texts] or [10 * detection.pixel]))
    if not plots:
        return [], None
    plots = _in_reading_order(plots)
    headline = headline_of(texts, plots)
    homes = [-1 if text is headline else _home(text, plots) for text in texts]
    legends = legend_of_each(keys, plots, height)
    panels = []
    for i, plot in enumerate(plots):
        own = tuple(
            with_lower_lines([t for t, home in zip(texts, homes, strict=True) if home == i], plot)
        )

        def inside(marks: Sequence[Mark], plot: Box = plot) -> tuple[Mark, ...]:
            return tuple(mark for mark in marks if _holds(plot, mark.box, plots, keys, height))

        found = replace(
            detection,
            texts=own,
            bars=inside(detection.bars),
            outlines=inside(detection.outlines),
            boxes=inside(detection.boxes),
            markers=inside([mark for mark in detection.markers if not _is_letter(mark, texts)]),
            strands=tuple(
                s
                for s in detection.strands
                if _holds(plot, Box.around(s.points), plots, keys, height)
            ),
        )
        others = tuple(t for t, home in zip(texts, homes, strict=True) if home != i)
        title, subtitle = heading(picture, own, plot)
        panels.append(
            Panel(picture, found, plot, legends[i], height, title, subtitle, other_texts=others)
        )
    return panels, headline.text if headline else panels[0].title if len(panels) == 1 else None


def _in_reading_order(plots: Sequence[Box]) -> list[Box]:
    def row_top(plot: Box) -> float:
        return min(
            other.top
            for other in plots
            if other.overlap(plot, 1) >= 0.5 * min(plot.height, other.height)
        )

    return sorted(plots, key=lambda plot: (row_top(plot), plot.left))


def _holds(plot: Box, mark: Box, plots: Sequence[Box], keys: Sequence[Key], height: float) -> bool:
    middle = Box(*mark.centre, *mark.centre)
    in_legend = any(
        key.swatch.box.grown(0.3 * height).contains(mark[:2])
        and key.swatch.box.grown(0.3 * height).contains(mark[2:])
        for key in keys
    )
    return (
        not in_legend
        and plot.gap(middle) <= MARK_MARGIN * height
        and plot == min(plots, key=middle.gap)
    )


def _is_letter(marker: Mark, texts: Sequence[Text]) -> bool:
    return any(
        any(line.box.contains(marker.box.centre) for line in text.lines or (text,))
        and not text.angle
        and text.confidence > 0.8
        and text.text.isascii()
        and re.search(rf"[A-NP-WYZa-np-wyz{'%' * (marker.confidence < 0.6)}]", text.text)
        for text in texts
    )


def _home(text: Text, plots: Sequence[Box]) -> int:
    """The plot that a text belongs to. Labels and titles usually lie on one side of theirs."""

    def cost(plot: Box) -> float:
        x, y = text.box.centre
        unusual = {
            "y_tick": x > plot.right,
            "x_tick": y < plot.top,
            "axis_title": x > plot.right
            if text.angle
            else y < plot.top and x > plot.left + 0.25 * plot.width,
            "title": (y > plot.bottom) != text.text.startswith("("),
        }.get(text.role, False)
        askew = max(-plot.overlap(text.box, int(text.role == "y_tick")), 0) * (
            text.role in ("x_tick", "y_tick", "title")
        )
        return (plot.gap(text.box) + text.height) * (2.5 if unusual else 1) + 3 * askew

    return int(np.argmin([cost(plot) for plot in plots]))
