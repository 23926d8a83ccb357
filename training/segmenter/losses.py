"""What the segmenter is marked on. Each loss gives one number for each picture."""

from typing import Any

from keras import ops

from pipeline.layers import CELL, COARSE_LAYERS, FINE_LAYERS, ROLES

# Thin layers cover few pixels, so their cross-entropy counts for more.
PIXEL_WEIGHTS = {"plot": 1, "pie": 2, "area": 1.5, "bar": 8, "box": 5, "text": 16, "block": 10}
THIN_WEIGHT = 16
OVERLAP_WEIGHTS = {"plot": 0, "pie": 0, "area": 0, "leader": 0.15, "whisker": 0.15, "box": 0.15}
OVERLAP_WEIGHT = 0.4
SMOOTHING = 30.0  # cells; keeps a layer that a batch lacks from swamping the rest

_SHARES = [(n, 1.0) for n in COARSE_LAYERS] + [
    (n, CELL**-2) for n in FINE_LAYERS for _ in range(CELL**2)
]


def layer_loss(maps: Any, logits: Any) -> Any:
    """Cross-entropy, plus the share of each layer that is missed or invented (soft Dice)."""
    truth = ops.reshape(ops.cast(maps, "float32"), (-1, len(_SHARES))) / 255
    logits = ops.reshape(ops.cast(logits, "float32"), (-1, len(_SHARES)))
    chance = ops.sigmoid(logits)
    # The error times the logit has cross-entropy's gradient, and needs no logarithms.
    error = ops.stop_gradient(chance) - truth
    wrong = ops.sum(error * error, axis=0)
    total = ops.sum(truth, axis=0) + ops.sum(ops.stop_gradient(chance), axis=0) + SMOOTHING
    pixel = ops.array([PIXEL_WEIGHTS.get(n, THIN_WEIGHT) * share for n, share in _SHARES])
    overlap = ops.array([OVERLAP_WEIGHTS.get(n, OVERLAP_WEIGHT) * share for n, share in _SHARES])
    weights = pixel / ops.cast(ops.shape(truth)[0], "float32") + overlap / total
    steer = ops.sum(ops.sum(error * logits, axis=0) * weights)
    return steer - ops.stop_gradient(steer) + ops.sum(wrong * weights)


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
