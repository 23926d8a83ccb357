"""One reader for each kind of chart: a module with `read(panel) -> Outcome`."""

from collections.abc import Callable

from pipeline.extract.kinds import areas, bars, boxes, lines, pies, points, radars
from pipeline.extract.outcome import Outcome
from pipeline.extract.panels import Panel
from pipeline.result import Kind

READERS: dict[Kind, Callable[[Panel], Outcome]] = {
    "area": areas.read,
    "bar": bars.read,
    "box": boxes.read,
    "line": lines.read,
    "pareto": bars.read,
    "pie": pies.read,
    "radar": radars.read,
    "scatter": points.read,
}
