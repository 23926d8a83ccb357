"""Random charts of each kind with their true tables, the same on every machine."""

from itertools import cycle

import numpy as np

from tests.support.drawn import drawn

STYLES = [
    "default",
    "ggplot",
    "bmh",
    "seaborn-v0_8-whitegrid",
    "Solarize_Light2",
    "fivethirtyeight",
]
NAMES = ["Oak", "Birch", "Maple", "Willow", "Cedar", "Alder", "Rowan", "Hazel", "Larch"]
SERIES = ["North", "South", "East", "West"]
OUTSIDE = {"loc": "upper left", "bbox_to_anchor": (1, 1)}


def chart(kind, seed):
    """The image, and its truth as the scorer takes it."""
    dice, rows = np.random.default_rng([seed, *kind.encode()]), []
    style = [STYLES[seed % len(STYLES)], {"font.family": "DejaVu Sans", "font.size": 10}]
    size = dice.uniform(5.8, 7.5), dice.uniform(3.8, 4.8)
    image = drawn(lambda axes: rows.extend(DRAWERS[kind](axes, dice)), style, size)
    return image, {"kind": kind, "charts": [{"kind": kind, "rows": rows}]}


def _table(dice, length, most=3):
    count = dice.integers(1, most + 1)
    values = dice.uniform(8, 100, (count, length)).round() * dice.choice([1, 10, 50])
    return zip(SERIES[:count] if count > 1 else [None], values, strict=True)


def _rows(series, values, **places):
    [(key, spots)] = places.items()
    return [{"series": series, key: s, "value": v} for s, v in zip(spots, values, strict=True)]


def _with_legend(axes, rows):
    if rows[0]["series"]:
        axes.legend(**OUTSIDE)
    return rows


def _bars(axes, dice):
    names = NAMES[: dice.integers(3, 8)]
    table, rows, foot = list(_table(dice, len(names))), [], np.zeros(len(names))
    lying, stacked, printed, hatched = dice.random(4) < (0.35, 0.4, 0.3, 0.2)
    width, places = 0.75 / (1 if stacked else len(table)), np.arange(len(names))
    for i, (series, values) in enumerate(table):
        at = places + (not stacked) * (i - (len(table) - 1) / 2) * width
        look = {"hatch": ["//", "..", "xx"][i], "edgecolor": "black"} if hatched else {}
        bars = (axes.barh if lying else axes.bar)(at, values, width, foot, label=series, **look)
        if printed and not stacked:
            axes.bar_label(bars, fontsize=8, padding=2)
        foot = foot + values * stacked
        rows += _rows(series, values, label=names)
    (axes.set_yticks if lying else axes.set_xticks)(places, names)
    return _with_legend(axes, rows)


def _pareto(axes, dice):
    names = NAMES[: dice.integers(4, 8)]
    values = np.sort(dice.uniform(5, 100, len(names)).round())[::-1]
    axes.bar(names, values)
    shares = axes.twinx()
    shares.plot(names, 100 * values.cumsum() / values.sum(), "D-", color="darkorange")
    shares.set_ylim(0, 105)
    shares.grid(False)
    return _rows(None, values, label=names)


def _lines(axes, dice):
    years, rows = np.arange(2000, 2000 + dice.integers(6, 22)), []
    markers = cycle(dice.choice(["os^", "   ", "   ", "Dov"]))
    dashes = cycle(["-", "--", "-."] if dice.random() < 0.3 else "-")
    for series, values in _table(dice, len(years)):
        smooth = np.convolve(np.pad(values, 1, "edge"), [0.3, 0.4, 0.3], "valid")
        axes.plot(years, smooth, marker=next(markers), linestyle=next(dashes), label=series, lw=2)
        rows += _rows(series, smooth, x=years.tolist())
    axes.set_xticks(years[:: 1 + len(years) // 7])
    return _with_legend(axes, rows)


def _areas(axes, dice):
    years = np.arange(2000, 2000 + dice.integers(5, 10))
    series, values = zip(*_table(dice, len(years)), strict=True)
    axes.stackplot(years, values, labels=series)
    axes.set_xticks(years)
    rows = [
        row for pair in zip(series, values, strict=True) for row in _rows(*pair, x=years.tolist())
    ]
    return _with_legend(axes, rows)


def _points(axes, dice):
    rows = []
    for (series, values), marker in zip(_table(dice, dice.integers(6, 16)), "os^", strict=False):
        xs = dice.uniform(0, 50, len(values))
        axes.scatter(xs, values, marker=marker, label=series)
        rows += _rows(series, values, x=xs)
    return _with_legend(axes, rows)


def _pie(axes, dice):
    names = NAMES[: dice.integers(2, 8)]
    shares = dice.uniform(1, 5, len(names))
    shares *= 100 / shares.sum()
    keyed, printed, donut = dice.random(3) < (0.35, 0.6, 0.3)
    axes.pie(
        shares,
        labels=names,
        labeldistance=None if keyed else 1.12,
        autopct="%.1f%%" if printed else None,
        pctdistance=0.75,
        startangle=dice.uniform(0, 360),
        colors=[f"tab:{c}" for c in ["blue", "orange", "green", "pink", "purple", "cyan", "olive"]],
        wedgeprops={"width": 0.5} if donut else None,
    )
    if keyed:
        axes.legend(**OUTSIDE)
    return _rows(None, shares, label=names)


def _boxes(axes, dice):
    names = NAMES[: dice.integers(2, 6)]
    fives = dice.uniform(6, 22, (len(names), 5)).cumsum(axis=1)
    keys = ("whislo", "q1", "med", "q3", "whishi")
    boxes = [
        dict(zip(keys, five, strict=True), label=n) for n, five in zip(names, fives, strict=True)
    ]
    axes.bxp(boxes, showfliers=False, patch_artist=dice.random() < 0.5, widths=0.5)
    parts = ("min", "q1", "median", "q3", "max")
    return [
        dict(zip(parts, five, strict=True), label=name, value=five[2])
        for name, five in zip(names, fives, strict=True)
    ]


def _radar(axes, dice):
    figure = axes.figure
    figure.clear()
    axes, names = figure.add_subplot(polar=True), NAMES[: dice.integers(5, 8)]
    turns, values = np.linspace(0, 2 * np.pi, len(names) + 1), dice.uniform(35, 95, len(names))
    axes.plot(turns, [*values, values[0]], lw=2)
    axes.set_xticks(turns[:-1], names)
    axes.set_ylim(0, 100)
    return _rows(None, values, label=names)


def _heat_map(axes, dice):
    names, values = NAMES[:6], dice.uniform(0, 100, (4, 6))
    colours = dice.choice(["viridis", "Blues", "magma", "RdBu"])
    axes.figure.colorbar(axes.imshow(values, colours, aspect="auto", vmin=0, vmax=100))
    axes.set_xticks(range(6), names)
    axes.set_yticks(range(4), SERIES)
    axes.grid(False)
    return [row for pair in zip(SERIES, values, strict=True) for row in _rows(*pair, label=names)]


DRAWERS = {
    "area": _areas, "bar": _bars, "box": _boxes, "heatmap": _heat_map, "line": _lines,
    "pareto": _pareto, "pie": _pie, "radar": _radar, "scatter": _points,
}  # fmt: skip
