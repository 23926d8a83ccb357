"""Bars that lead from one total to another, each starting where the one before it ended."""

from unchart_pipeline.describe.findings.claims import Steps
from unchart_pipeline.describe.findings.compare import by_series, leader, total
from unchart_pipeline.result import Chart

TOUCHING = 3  # pixels
ROUNDING = 0.01  # of the largest value, by which printed steps may miss their printed total


def waterfall(chart: Chart) -> Steps | None:
    """Where the bars float and the steps add up. The table alone might do so by chance."""
    rows = chart.rows
    if chart.kind != "bar" or chart.stacked or not _some_float(chart):
        return None
    if len(by_series(rows)) > 1 and len({row.label for row in rows}) < len(rows):
        return None
    slack = ROUNDING * max(abs(row.value) for row in rows)
    level, steps = rows[0], []
    for row in rows[1:]:
        if abs(row.value - level.value) <= slack + row.uncertainty + level.uncertainty:
            level = row
        else:
            level = total([level, row])
            steps.append(row)
    if level is not rows[-1] or len(steps) < 2:
        return None
    rises, falls = ([row for row in steps if sign * row.value > 0] for sign in (1, -1))
    return Steps(
        rows[0], level, leader(rises) if rises else None, leader(falls, -1) if falls else None
    )


def _some_float(chart: Chart) -> bool:
    """Whether there is no baseline that all the bars touch."""
    lying = chart.orientation == "horizontal"
    boxes = [row.box for row in chart.rows if row.box]
    spans = [(box.left, box.right) if lying else (box.top, box.bottom) for box in boxes]
    return bool(spans) and max(s for s, _ in spans) > min(e for _, e in spans) + TOUCHING
