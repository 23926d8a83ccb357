"""Known readings of each shape of table, for tests that need no image read."""

from training.draw_examples import EXAMPLES
from unchart_pipeline.result import Chart, Reading, Row


def reading(*charts, status="read"):
    return Reading(kind=charts[0].kind, status=status, title=charts[0].title, charts=charts)


def labelled(values, kind="bar", **more):
    rows = tuple(Row(label=label, value=value) for label, value in values.items())
    return Chart(kind=kind, rows=rows, **more)


def _series(kind, names, value, count=8, **more):
    rows = tuple(
        Row(series=name, x=2000 + step, value=value(index, step))
        for index, name in enumerate(names)
        for step in range(count)
    )
    return Chart(kind=kind, title="Trees", x_title="Year", y_title="Height", rows=rows, **more)


CHARTS = {
    **{name.removesuffix(".png"): chart for name, chart in EXAMPLES.items()},
    "losses": labelled({"North": 12.5, "South": -30, "East": 0, "West": 7}),
    "scatter": _series("scatter", ["Oak", "Ash"], lambda i, n: 3 * i + n + n * 7 % 3),
    "area": _series("area", ["Oak", "Ash", "Elm"], lambda i, n: 2 + i + n % 3, stacked=True),
    "boxes": Chart(
        kind="box",
        rows=tuple(
            Row(label=name, value=n + 5, min=n, q1=n + 3, median=n + 5, q3=n + 6, max=n + 11)
            for name, n in {"Spring": 2, "Summer": 9}.items()
        ),
    ),
}
