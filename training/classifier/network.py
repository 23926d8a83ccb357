"""MobileNetV3-Large up to its last feature map, then average pooling and one linear layer.

Batch normalisation is folded into the convolutions. Its statistics would stay frozen in any case,
a training step is quicker without it, and the weights are then the same as those in the ONNX file.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import keras
import numpy as np
from huggingface_hub import hf_hub_download
from keras import layers
from safetensors.numpy import load_file

from training.onnx_graph import kernel_axes
from unchart_pipeline.classify import INPUT_SIDE
from unchart_pipeline.result import KINDS

IMAGENET_MODEL = "timm/mobilenetv3_large_100.ra_in1k"
IMAGENET_MEAN = 255 * np.array([0.485, 0.456, 0.406], np.float32)
IMAGENET_DEVIATION = 255 * np.array([0.229, 0.224, 0.225], np.float32)
BATCH_NORM_EPSILON = 1e-5
HEAD = "head"

Tensor = Any  # Keras has no type annotations


class Block(NamedTuple):
    name: str
    """As in timm, with underscores for dots."""
    kernel: int
    stride: int
    expanded: int
    squeezed: int
    """Channels in the squeeze-and-excite gate; 0 where there is none."""
    channels: int
    activation: str


BLOCKS = (
    Block("blocks_0_0", 3, 1, 16, 0, 16, "relu"),
    Block("blocks_1_0", 3, 2, 64, 0, 24, "relu"),
    Block("blocks_1_1", 3, 1, 72, 0, 24, "relu"),
    Block("blocks_2_0", 5, 2, 72, 24, 40, "relu"),
    Block("blocks_2_1", 5, 1, 120, 32, 40, "relu"),
    Block("blocks_2_2", 5, 1, 120, 32, 40, "relu"),
    Block("blocks_3_0", 3, 2, 240, 0, 80, "hard_silu"),
    Block("blocks_3_1", 3, 1, 200, 0, 80, "hard_silu"),
    Block("blocks_3_2", 3, 1, 184, 0, 80, "hard_silu"),
    Block("blocks_3_3", 3, 1, 184, 0, 80, "hard_silu"),
    Block("blocks_4_0", 3, 1, 480, 120, 112, "hard_silu"),
    Block("blocks_4_1", 3, 1, 672, 168, 112, "hard_silu"),
    Block("blocks_5_0", 5, 2, 672, 168, 160, "hard_silu"),
    Block("blocks_5_1", 5, 1, 960, 240, 160, "hard_silu"),
    Block("blocks_5_2", 5, 1, 960, 240, 160, "hard_silu"),
)


def build_network() -> keras.Model:
    """From RGB pictures with values of 0 to 255 to one logit for each kind."""
    pictures = keras.Input((INPUT_SIDE, INPUT_SIDE, 3), name="pictures")
    x = layers.Rescaling(
        (1 / IMAGENET_DEVIATION).tolist(), (-IMAGENET_MEAN / IMAGENET_DEVIATION).tolist()
    )(pictures)
    x = layers.Conv2D(16, 3, 2, activation="hard_silu", name="conv_stem")(layers.ZeroPadding2D()(x))
    for block in BLOCKS:
        x = _inverted_residual(x, block)
    x = layers.Conv2D(960, 1, activation="hard_silu", name="blocks_6_0_conv")(x)
    x = layers.GlobalAveragePooling2D()(x)
    one_in_all = keras.initializers.Constant(-np.log(len(KINDS) - 1))
    head = layers.Dense(
        len(KINDS), kernel_initializer="zeros", bias_initializer=one_in_all, name=HEAD
    )
    return keras.Model(pictures, head(x))


def _inverted_residual(inputs: Tensor, block: Block) -> Tensor:
    name, kernel, stride, expanded, squeezed, channels, activation = block
    x = inputs
    expands = expanded != inputs.shape[-1]
    if expands:
        x = layers.Conv2D(expanded, 1, activation=activation, name=f"{name}_conv_pw")(x)
    if stride > 1:  # "same" would pad one side more than the other, and timm pads them alike
        x = layers.ZeroPadding2D(kernel // 2)(x)
    padding = "valid" if stride > 1 else "same"
    x = layers.DepthwiseConv2D(
        kernel, stride, padding, activation=activation, name=f"{name}_conv_dw"
    )(x)
    if squeezed:
        gate = layers.GlobalAveragePooling2D(keepdims=True)(x)
        gate = layers.Conv2D(squeezed, 1, activation="relu", name=f"{name}_se_conv_reduce")(gate)
        gate = layers.Conv2D(expanded, 1, activation="hard_sigmoid", name=f"{name}_se_conv_expand")(
            gate
        )
        x = layers.Multiply()([x, gate])
    x = layers.Conv2D(channels, 1, name=f"{name}_conv_{'pwl' if expands else 'pw'}")(x)
    return layers.Add()([x, inputs]) if x.shape == inputs.shape else x


def convolutions(network: keras.Model) -> Iterator[layers.Layer]:
    kinds = layers.Conv2D, layers.DepthwiseConv2D
    return (layer for layer in network.layers if isinstance(layer, kinds))


def load_imagenet_weights(network: keras.Model) -> None:
    stored = load_file(hf_hub_download(IMAGENET_MODEL, "model.safetensors"))
    weights = {name.replace(".", "_"): array for name, array in stored.items()}
    norms_used: dict[str, int] = {}
    for layer in convolutions(network):
        kernel, bias = weights[f"{layer.name}_weight"], weights.get(f"{layer.name}_bias")
        if bias is None:  # timm numbers the normalisations of a block in order
            block = layer.name.partition("conv")[0]
            norms_used[block] = norms_used.get(block, 0) + 1
            scale, offset, mean, variance = (
                weights[f"{block}bn{norms_used[block]}_{part}"]
                for part in ("weight", "bias", "running_mean", "running_var")
            )
            scale = scale / np.sqrt(variance + BATCH_NORM_EPSILON)
            kernel, bias = kernel * scale[:, None, None, None], offset - mean * scale
        layer.set_weights([kernel.transpose(kernel_axes(layer)), bias])
