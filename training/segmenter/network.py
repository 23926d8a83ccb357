"""A small U-Net. Only its deep layers are normalised: without that they die, and in the wide
layers it would take as long as the convolutions."""

from typing import Any

import keras
from keras import layers

from unchart_pipeline.layers import CELL, COARSE_LAYERS, FINE_LAYERS, LOOK_SIZE, ROLES

CHANNELS = len(COARSE_LAYERS) + len(FINE_LAYERS) * CELL**2
DEEP_WIDTH = 64
# Long, thin kernels let a label see the rest of its row or column.
DEEP_KERNELS = [
    ((1, 9), (9, 1)), ((7, 1), (1, 7)), (3, 3), ((1, 11), (11, 1)), (3, 3), ((11, 1), (1, 11)),
    (3, 3),
]  # fmt: skip
RARE = -3.0  # the logit that every layer starts from: most pixels are paper


def _conv(x: Any, width: int, kernel: Any = 3, stride: int = 1) -> Any:
    start = {"kernel_initializer": "he_normal"}
    if width < DEEP_WIDTH:
        return layers.Conv2D(width, kernel, stride, "same", activation="relu", **start)(x)
    x = layers.Conv2D(width, kernel, stride, "same", **start)(x)
    return layers.ReLU()(layers.BatchNormalization(momentum=0.97)(x))


def _residual(x: Any, kernel: Any = 3, second: Any = 3) -> Any:
    width, small = x.shape[-1], keras.initializers.VarianceScaling(0.05)
    inner = _conv(x, width, kernel)
    change = layers.Conv2D(width, second, padding="same", kernel_initializer=small)(inner)
    return layers.Add()([x, change])


def _up(deep: Any, skip: Any) -> Any:
    width = skip.shape[-1]
    enlarged = layers.UpSampling2D()(layers.Conv2D(width, 1)(deep))
    return _conv(layers.Add()([enlarged, skip]), width)


def _head(x: Any, width: int, name: str, bias: float = 0) -> Any:
    small, start = keras.initializers.VarianceScaling(0.1), keras.initializers.Constant(bias)
    return layers.Conv2D(width, 1, kernel_initializer=small, bias_initializer=start, name=name)(x)


def build() -> Any:
    """Pictures of 0 to 255 in; layer logits, role logits with a direction, looks and shapes out."""
    pictures = keras.Input((None, None, 3), name="pictures")
    half = _conv(layers.Rescaling(-1 / 100, 2.3)(pictures), 32, 6, 2)
    quarter = _conv(_conv(half, 48, stride=2), 48)
    eighth = _residual(_residual(_residual(_conv(quarter, 64, stride=2))))
    sixteenth = _residual(_residual(_residual(_conv(eighth, 96, stride=2))))
    sixteenth = _residual(sixteenth, (9, 1), (1, 9))
    deep = _conv(sixteenth, 112, stride=2)
    for kernels in DEEP_KERNELS:
        deep = _residual(deep, *kernels)
    sixteenth = _residual(_residual(_up(deep, sixteenth), 1), (1, 7), (7, 1))
    eighth = _residual(_up(_residual(sixteenth), eighth))
    quarter = _up(_residual(eighth, 1), quarter)
    half = _up(quarter, half)
    return keras.Model(
        pictures,
        [
            _head(half, CHANNELS, "layers", RARE),
            _head(_conv(quarter, 48, 1), len(ROLES) + 2, "roles"),
            _head(half, LOOK_SIZE, "looks"),
            _head(_conv(quarter, 48, 1), 7, "shapes"),
        ],
    )
