"""What each kind of figure has. `extract/kinds/` holds the reader of each."""

from unchart_pipeline.result import KINDS, Kind

PROPERTIES: dict[Kind, set[str]] = {
    "area": {"numbers", "axes", "fills"},
    "bar": {"numbers", "axes", "fills"},
    "box": {"numbers", "axes", "fills"},
    "heatmap": {"numbers", "axes"},
    "line": {"numbers", "axes"},
    "map": set(),
    "pareto": {"numbers", "axes", "fills"},
    "pie": {"numbers", "fills"},
    "radar": {"numbers"},
    "scatter": {"numbers", "axes"},
    "table": set(),
    "venn": set(),
}


def _lacking(name: str) -> tuple[Kind, ...]:
    return tuple(kind for kind, own in PROPERTIES.items() if name not in own)


WITHOUT_NUMBERS = _lacking("numbers")
"""Figures that give words, and no rows. `other` is no figure at all."""
WITHOUT_AXES = _lacking("axes")
BARS: tuple[Kind, ...] = ("bar", "pareto")
RIVALS: tuple[Kind, ...] = ("area", "bar", "box", "line", "pie", "scatter")
"""A doubtful figure of another kind may be read again as one of these."""
FILLED = tuple(kind for kind in KINDS if "fills" in PROPERTIES.get(kind, ()))
"""Their keys are squares."""
