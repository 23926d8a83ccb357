"""Attention among a figure's elements, guided by how each two lie. NumPy runs it, and training runs
the same code on `keras.ops`."""

from collections.abc import Mapping
from typing import Any

from unchart_pipeline.extract.links.features import OWN, PAIRED

WIDTH, EDGE, HEADS, LAYERS = 64, 32, 4, 4
TIES = ("label", "series")
NEVER = -1e4  # a logit

SHAPES = {
    "own": (OWN, WIDTH),
    "pair": (PAIRED, EDGE),
    "from": (WIDTH, EDGE),
    "to": (WIDTH, EDGE),
    "edge": (EDGE, EDGE),
    "guides": (EDGE, HEADS * LAYERS),
    **{f"attend{i}": (WIDTH, 3 * WIDTH) for i in range(LAYERS)},
    **{f"mix{i}": (2 * WIDTH + HEADS * EDGE, 2 * WIDTH) for i in range(LAYERS)},
    **{f"add{i}": (2 * WIDTH, WIDTH) for i in range(LAYERS)},
    "mark": (WIDTH, 2 * EDGE),
    "text": (WIDTH, 2 * EDGE),
    "tie": (EDGE, EDGE),
    "ties": (2 * EDGE, len(TIES)),
    "none": (WIDTH, len(TIES)),
}
"""Of the dense layers. Each one's weights have one more row, for its bias."""


def tie_logits(ops: Any, weights: Mapping[str, Any], own: Any, pairs: Any) -> Any:
    """Figures x elements x (elements + 1) x TIES, where the last column is for no text at all.
    Rows of zeros in `own` pad a figure."""

    def dense(name: str, x: Any) -> Any:
        flat = ops.reshape(x, (-1, SHAPES[name][0])) @ weights[name][:-1] + weights[name][-1]
        return ops.reshape(flat, (*ops.shape(x)[:-1], SHAPES[name][1]))

    def relu(x: Any) -> Any:
        return ops.maximum(x, 0)

    def normed(x: Any) -> Any:
        return x / ops.sqrt(ops.mean(x * x, axis=-1, keepdims=True) + 1e-4)

    figures, count = ops.shape(own)[:2]
    padding = NEVER * (1 - ops.minimum(ops.sum(ops.abs(own), axis=-1), 1))[:, None, None]
    nodes = dense("own", own)
    edges = dense("pair", pairs) + dense("from", nodes)[:, :, None] + dense("to", nodes)[:, None]
    edges = relu(dense("edge", relu(edges)))
    guides = ops.split(ops.transpose(dense("guides", edges), (0, 3, 1, 2)), LAYERS, axis=1)
    for i, guide in enumerate(guides):
        asked = ops.reshape(dense(f"attend{i}", normed(nodes)), (figures, count, 3 * HEADS, -1))
        query, key, value = ops.split(ops.transpose(asked, (0, 2, 1, 3)), 3, axis=1)
        logits = query @ ops.transpose(key, (0, 1, 3, 2)) / 4 + 3 * guide + padding
        shares = ops.exp(logits - ops.max(logits, axis=-1, keepdims=True))
        shares = shares / ops.sum(shares, axis=-1, keepdims=True)
        heard = ops.reshape(ops.transpose(shares @ value, (0, 2, 1, 3)), (figures, count, WIDTH))
        seen = ops.transpose(shares, (0, 2, 1, 3)) @ edges
        parts = [normed(nodes), heard, ops.reshape(seen, (figures, count, HEADS * EDGE))]
        nodes = nodes + dense(f"add{i}", relu(dense(f"mix{i}", ops.concatenate(parts, axis=-1))))
    nodes = normed(nodes)
    mark, text = dense("mark", nodes)[:, :, None], dense("text", nodes)[:, None]
    near = relu(dense("tie", edges) + mark[..., :EDGE] + text[..., :EDGE])
    tied = dense("ties", ops.concatenate([near, mark[..., EDGE:] * text[..., EDGE:]], axis=-1))
    tied = tied + NEVER * (1 - own[:, None, :, :1])  # the first sort is text
    return ops.concatenate([tied, dense("none", nodes)[:, :, None]], axis=2)
