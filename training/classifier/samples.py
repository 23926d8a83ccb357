"""The mix of pictures that the network learns from."""

from pathlib import Path
from typing import NamedTuple

from training.classifier.books import Figures
from training.classifier.damage import beside, damaged
from training.generator import Drawing, draw_chart
from training.generator.cache import kind_of, load
from training.generator.dice import Dice
from training.generator.non_charts import draw_non_chart
from unchart_pipeline.classify import network_input
from unchart_pipeline.geometry import Picture
from unchart_pipeline.result import Kind

# Shares of all samples, in percent. A kind with few real figures has a small share of them, so that
# they are not learned by heart.
BOOK_SHARES: dict[Kind, float] = {
    "other": 13, "line": 5, "map": 2.5, "bar": 1.5, "scatter": 1.2, "venn": 1, "pie": 0.4,
    "box": 0.4, "table": 0.4, "area": 0.1,
}  # fmt: skip
CHART_SHARES: dict[Kind, float] = {
    "area": 5.5, "bar": 14, "box": 3.5, "heatmap": 2.5, "line": 12, "pareto": 3, "pie": 4,
    "radar": 3, "scatter": 8,
}  # fmt: skip
NON_CHART_SHARES: dict[Kind, float] = {"map": 2.5, "table": 5, "venn": 2.5, "other": 15}
ENOUGH_CHARTS = 600  # of a kind; as far as the pool has fewer, charts are drawn afresh
SECOND_KIND = 0.5  # the score of a line over bars: it shows, and the figure is still a bar chart
BOOK_DAMAGE = 0.8  # real figures have their own wear already


class Sources(NamedTuple):
    books: Figures
    pool: dict[Kind, list[Path]]


class Sample(NamedTuple):
    picture: Picture
    """As the network takes it."""
    targets: dict[Kind, float]
    """The scores to learn; 0 for a kind that is not here."""


def list_pool(folder: Path) -> dict[Kind, list[Path]]:
    pool: dict[Kind, list[Path]] = {}
    for path in sorted(folder.glob("*.pickle")):
        pool.setdefault(kind_of(path), []).append(path)
    return pool


def draw_sample(seed: int, sources: Sources) -> Sample:
    dice, books = Dice(seed), sources.books
    shares = {
        "book": {kind: share for kind, share in BOOK_SHARES.items() if books[kind]},
        "chart": CHART_SHARES,
        "non-chart": NON_CHART_SHARES,
    }
    source = dice.weighted({source: sum(own.values()) for source, own in shares.items()})
    kind = dice.weighted(shares[source])
    targets: dict[Kind, float] = {}
    if source == "book":
        picture = dice.choice(books[kind])
        if dice.chance(0.3):
            picture = picture[:, ::-1].copy()
    elif source == "chart":
        drawn = sources.pool.get(kind, [])
        pooled = dice.chance(len(drawn) / ENOUGH_CHARTS)
        drawing = load(dice.choice(drawn)) if pooled else draw_chart(seed, kind)
        picture, targets = drawing.picture, dict.fromkeys(_other_kinds(drawing), SECOND_KIND)
        if dice.chance(0.06):
            picture = beside(dice, picture, dice.choice(books["other"]))
    else:
        picture = draw_non_chart(dice, kind)
    strength = BOOK_DAMAGE if source == "book" else 1
    worn = damaged(dice, picture, strength, books["other"])
    return Sample(network_input(worn), {**targets, kind: 1})


def _other_kinds(drawing: Drawing) -> list[Kind]:
    """What else shows in a figure: a line over its bars, or a panel of another kind."""
    layers = {shape.layer for shape in drawing.shapes}
    shown: dict[Kind, bool] = {
        "bar": "bar" in layers and drawing.kind != "pareto",
        "line": "line" in layers and drawing.kind not in ("area", "pareto", "radar"),
        "pie": "pie" in layers,
    }
    return [kind for kind, seen in shown.items() if seen]
