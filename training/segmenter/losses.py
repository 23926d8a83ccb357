"""What the segmenter is marked on."""

from typing import Any

from keras import ops

from unchart_pipeline.layers import CELL, COARSE_LAYERS, FINE_LAYERS, ROLES

# What a wrong pixel costs. Layers that are thin, or that most values hang on, count for more.
PIXEL_WEIGHTS = {
    "text": 36, "block": 20, "plot": 2, "swatch": 70, "pie": 6, "cut": 40, "leader": 40,
    "marker": 90, "area": 3, "box": 12, "whisker": 25, "bar": 20, "line": 40, "tick": 25,
    "ramp": 6, "decoration": 1.5,
}  # fmt: skip
_WEIGHTS = [float(PIXEL_WEIGHTS[name]) for name in COARSE_LAYERS] + [
    PIXEL_WEIGHTS[name] / CELL**2 for name in FINE_LAYERS for _ in range(CELL**2)
]


def layer_loss(maps: Any, logits: Any) -> Any:
    """Has cross-entropy's gradient, which needs no logarithms, and the squared error's value."""
    logits = ops.cast(logits, "float32")
    maps = ops.transpose(maps, (0, 2, 3, 1))  # which is slow to do while making batches
    error = ops.stop_gradient(ops.sigmoid(logits) - ops.cast(maps, "float32") * (1 / 255))
    weighted = error * ops.array(_WEIGHTS)
    steer = ops.mean(weighted * logits)
    return (steer - ops.stop_gradient(steer) + ops.mean(weighted * error)) * len(_WEIGHTS)


def _at(maps: Any, points: Any) -> Any:
    """The vectors at the cells whose indexes are the points' first column."""
    pictures, rows, columns, depth = ops.shape(maps)
    cells = ops.cast(points[..., 0], "int32") + ops.arange(pictures)[:, None] * rows * columns
    return ops.cast(ops.take(ops.reshape(maps, (-1, depth)), cells, axis=0), "float32")


def role_loss(points: Any, maps: Any) -> Any:
    found, roles = _at(maps, points), len(ROLES)
    role = ops.sparse_categorical_crossentropy(points[..., 1], found[..., :roles], from_logits=True)
    direction = ops.sum(ops.abs(found[..., roles:] - points[..., 2:4]), axis=-1)
    return ops.mean((role + direction) * points[..., 4])


def look_loss(points: Any, maps: Any) -> Any:
    """Two points are of one look with chance exp(-distance squared)."""
    vectors, looks = _at(maps, points), points[..., 1]
    apart = ops.sum(ops.square(vectors[:, :, None] - vectors[:, None]), axis=-1)
    same = ops.equal(looks[:, :, None], looks[:, None])
    pull, push = 2 * (ops.sqrt(1 + apart) - 1), -ops.log(1.01 - ops.exp(-apart))
    return ops.mean(ops.where(same, pull, push) * ops.cast(looks[:, :1, None] > 0, "float32"))


def shape_loss(points: Any, maps: Any) -> Any:
    errors = ops.abs(_at(maps, points) - points[..., 1:8]) * points[..., 8:]
    return ops.mean(ops.sum(errors, axis=-1))
