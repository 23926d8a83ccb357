"""The mix of pictures that the network learns from."""

from typing import NamedTuple

from training.classifier.books import Figures
from training.classifier.damage import damaged
from training.classifier.drawings import draw_quickly
from training.generator.cache import cached_chart
from training.generator.dice import Dice
from unchart_pipeline.classify import network_input
from unchart_pipeline.geometry import Picture
from unchart_pipeline.result import Kind

# Shares of all samples, in percent. A kind with few real figures has a small share of them, so that
# they are not learned by heart.
BOOK_SHARES: dict[Kind, float] = {
    "other": 14, "line": 7, "map": 3, "bar": 2, "scatter": 1.5, "venn": 1, "pie": 0.5, "box": 0.5,
    "table": 0.4, "area": 0.1,
}  # fmt: skip
QUICK_SHARES: dict[Kind, float] = {
    "area": 3, "bar": 6, "box": 3, "line": 7, "map": 2.5, "pareto": 3, "pie": 3, "radar": 3,
    "scatter": 6, "table": 6, "venn": 3, "other": 5.5,
}  # fmt: skip
GENERATOR_SHARE = 19
CACHED_CHARTS = 8000  # the generator's first seeds, which the segmenter's training draws as well
SECOND_KIND = 0.5  # the score of a line over bars: it shows, and the figure is still a bar chart
BOOK_DAMAGE = 0.8  # real figures have their own wear already


class Sample(NamedTuple):
    picture: Picture
    """As the network takes it."""
    targets: dict[Kind, float]
    """The scores to learn; 0 for a kind that is not here."""


def draw_sample(seed: int, books: Figures) -> Sample:
    dice = Dice(seed)
    book_shares = {kind: share for kind, share in BOOK_SHARES.items() if books[kind]}
    source = dice.weighted(
        {
            "book": sum(book_shares.values()),
            "quick": sum(QUICK_SHARES.values()),
            "generator": GENERATOR_SHARE,
        }
    )
    second: dict[Kind, float] = {}
    if source == "book":
        kind = dice.weighted(book_shares)
        picture = dice.choice(books[kind])
        if dice.chance(0.3):
            picture = picture[:, ::-1].copy()
    elif source == "quick":
        kind = dice.weighted(QUICK_SHARES)
        picture = draw_quickly(dice, kind)
    else:
        drawing = cached_chart(dice.randrange(CACHED_CHARTS))
        kind, picture = drawing.kind, drawing.picture
        if kind == "bar" and any(shape.layer == "line" for shape in drawing.shapes):
            second["line"] = SECOND_KIND
    strength = BOOK_DAMAGE if source == "book" else 1
    return Sample(
        network_input(damaged(dice, picture, strength, books["other"])), {**second, kind: 1}
    )
