"""A picture with what was detected in it, and its layout for each kind that it may be."""

from dataclasses import dataclass, field
from functools import cached_property

from unchart_pipeline.detect.record import Detection, sure_marks
from unchart_pipeline.extract.layout.panel_axes import with_axes
from unchart_pipeline.extract.layout.panels import Panel, split_panels
from unchart_pipeline.extract.layout.plots import find_plots, kinds_in
from unchart_pipeline.extract.layout.thousands import with_thousands
from unchart_pipeline.extract.pies.discs import find_pies
from unchart_pipeline.geometry import Box, Picture
from unchart_pipeline.kinds import WITHOUT_AXES
from unchart_pipeline.result import Kind
from unchart_pipeline.straighten import straightened

Layout = tuple[list[Panel], str | None]
"""The panels, and the title of the whole figure."""


@dataclass(frozen=True)
class Figure:
    picture: Picture
    detection: Detection
    _layouts: dict[Kind, Layout] = field(default_factory=dict)

    @cached_property
    def straight(self) -> Picture:
        return straightened(self.picture, self.detection.skew)

    @cached_property
    def pies(self) -> list[Box]:
        return find_pies(self.detection)

    def panels(self, kind: Kind) -> Layout:
        """Most kinds with axes share one layout."""
        if kind == "other":
            return [], None
        kind = kind if kind in (*WITHOUT_AXES, "heatmap") else "bar"
        if kind not in self._layouts:
            plots = find_plots(self.straight, self.detection, kind)
            layout = self._laid_out(plots, kind)
            real = (
                [p.plot for p in layout[0] if p.plot in self.pies or not _is_margin(p)]
                if len(plots) > 1
                else []
            )
            self._layouts[kind] = (
                self._laid_out(real, kind) if 0 < len(real) < len(plots) else layout
            )
        return self._layouts[kind]

    def _laid_out(self, plots: list[Box], kind: Kind) -> Layout:
        panels, title = split_panels(self.straight, self.detection, plots)
        panels = panels if kind in WITHOUT_AXES and len(panels) == 1 else with_axes(panels)
        return list(map(with_thousands, panels)), title


def _is_margin(panel: Panel) -> bool:
    """Leaders, legends and notes can pass for a plot, but lack either labels or marks."""
    labels = len(panel.x.labels), len(panel.y.labels)
    if kinds_in(panel.plot, panel.found) or sure_marks(panel.found.boxes):
        return not any(labels) and not panel.texts("value_label")
    found = panel.found
    marked = found.bars or found.boxes or found.markers or found.strands
    return min(labels) < 3 or not (marked or panel.texts("y_tick"))
