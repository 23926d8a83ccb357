"""Made-up tables, each of a sort that is easy to redraw badly."""

from tests.support.readings import labelled
from unchart_pipeline.result import Chart, Row

ANSWERS = [
    "I can usually find a quiet place to study within a short walk of my room.",
    "I have trouble studying because the library closes before my shift ends.",
    "Neither",
    "図書館が閉まるのが早すぎるので、勉強する場所を見つけるのが難しいです",
    "Donaudampfschifffahrtsgesellschaftskapitänsanwärterausbildung",
]
LONG = "Cost of making one square metre of finished panel, in dollars of the year 2020"
TREES = [
    "Oak",
    "Ash",
    "Elm",
    "Yew",
    "Fir",
    "Lime",
    "Pine",
    "Larch",
    "Beech",
    "Birch",
    "Alder",
    "Box",
]
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


def chart(kind, rows, **more):
    return Chart(kind=kind, rows=tuple(Row(**row) for row in rows), **more)


def grid(kind, series, places, value, field="label", each=(), **more):
    rows = (
        {"series": name, field: place, "value": value(i, j), **dict(each)}
        for i, name in enumerate(series)
        for j, place in enumerate(places)
    )
    return chart(kind, rows, **more)


def with_errors(kind, series):
    rows = (
        {"series": name, "label": dose, "value": n + 4 + i, "low": n + 3, "high": n + 7}
        for i, name in enumerate(series)
        for n, dose in enumerate(["None", "Low", "High"])
    )
    return chart(kind, rows, y_title="Growth")


TERMS = {"1 Mo": 1, "3 Mo": 3, "6 Mo": 6, "1 Yr": 1, "2 Yr": 2, "5 Yr": 5}
HARD = {
    "newest-first": labelled({str(year): 2020 - year for year in range(2019, 1989, -1)}),
    "added-later": labelled({"2016": 6, "2020": 20, "2025": 25, "2018": 18}),
    "added-to-a-line": chart(
        "line",
        [{"x": x, "value": x - 2000} for x in (2001, 2002, 2004)] + [{"label": "2003", "value": 3}],
    ),
    "years-as-series": grid("bar", ["2020", "2000", "2010"], TREES[:2], lambda i, j: i + j),
    "twice-round": grid("line", [None], ["Low", "Mid", "Top"] * 2, lambda i, j: j),
    "months": chart(
        "line",
        (
            {"x": 2018 + n / 12, "date": f"{2018 + n // 12}-{n % 12 + 1:02}-01", "value": n}
            for n in range(15)
        ),
    ),
    "terms": chart(
        "line", ({"label": t, "x": x, "value": n} for n, (t, x) in enumerate(TERMS.items()))
    ),
    "measured-years": chart(
        "line",
        (
            {"series": name, "x": x, "label": None if x % 2 else f"{x:.0f}", "value": x - 1990 + i}
            for i, (name, off) in enumerate({"Young": 0.98, "Old": 1}.items())
            for x in (2000, 2000 + off, 2002, 2003, 2004)
        ),
    ),
    "step": grid(
        "area", TREES[:2], [1980, 1990, 1990, 2000], lambda i, j: 20 + j, "x", stacked=True
    ),
    "thousands": grid(
        "pie", [None], TREES[:3], lambda i, j: 9000 // (1 + 30 * j), each={"unit": "thousand"}
    ),
    "billions": grid(
        "bar", TREES[:2], ["2011", "2012"], lambda i, j: 1.5e11 + 1.2e9 * j, each={"unit": "$"}
    ),
    "sentences": grid("bar", [None], ANSWERS, lambda i, j: 7 * j - 9, title=LONG * 2, x_title=LONG),
    "sentence-slices": grid("pie", [None], ANSWERS + TREES, lambda i, j: 1 + 90 * (j < 3)),
    "sentence-series": grid("line", ANSWERS, TREES, lambda i, j: j + i / 9, y_title=LONG),
    "panels": grid(
        "bar",
        ANSWERS,
        ["2016", "2018", "2025"],
        lambda i, j: 99 * i + j,
        y_title=LONG,
        stacked=True,
    ),
    "many-series": grid("scatter", TREES, [1, 2, 3], lambda i, j: i * j, "x"),
    "many-lines": grid("line", TREES, [0.01, 1, 10, 1000], lambda i, j: 10.0 ** (i - j), "x"),
    "heatmap": grid("heatmap", TREES[:3], MONTHS, lambda i, j: (i * j) % 7),
    "error-bars": with_errors("bar", TREES[:2]),
    "error-lines": with_errors("line", [None]),
    "waterfall": chart(
        "bar",
        [
            {"label": "Start", "value": 10},
            {"label": "Sales", "value": 5, "low": 10, "high": 15},
            {"label": "Costs", "value": -7, "low": 8, "high": 15},
        ],
    ),
}
