"""The head: a few convolutions along a line's features, with CTC."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import keras
import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from onnx.utils import Extractor

from training.alphabets.lines import LONGEST, draw_line
from unchart_pipeline.detect.alphabets import ALPHABET
from unchart_pipeline.detect.ocr import RECOGNISER, network_input

log = logging.getLogger(__name__)

FEATURES = "p2o.pd_op.pool2d.1.0"  # the end of the recogniser's backbone: 384 numbers a column
LAYERS = ((192, 3), (160, 3))  # widths and kernels
BATCH = 32

Batch = tuple[NDArray[np.float16], NDArray[np.int32]]


def batches_of(seeds: Iterable[int]) -> list[Batch]:
    """The features and the characters of drawn lines. The lines of a batch are equally wide."""
    whole = onnx.shape_inference.infer_shapes(onnx.load(RECOGNISER[0]))
    backbone = Extractor(whole).extract_model([whole.graph.input[0].name], [FEATURES])
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(backbone.SerializeToString(), settings)
    by_width = defaultdict(list)
    for crop, text in map(draw_line, seeds):
        [features] = session.run(None, {whole.graph.input[0].name: network_input(crop)[None]})
        codes = [1 + ALPHABET.index(letter) for letter in text[:LONGEST]]
        if 0 < len(codes) < 0.8 * features.shape[3]:
            padded = np.pad(codes, (0, LONGEST - len(codes))).astype(np.int32)
            by_width[features.shape[3]].append((features[0, :, 0].T.astype(np.float16), padded))
    return [
        (np.stack([own for own, _ in lines]), np.stack([codes for _, codes in lines]))
        for alike in by_width.values()
        for lines in (alike[i : i + BATCH] for i in range(0, len(alike) - BATCH + 1, BATCH))
    ]


def train(batches: list[Batch], epochs: int) -> Any:
    sample = np.concatenate([own.reshape(-1, own.shape[2]) for own, _ in batches[::20]])
    layers = [keras.layers.Normalization(), keras.layers.Dropout(0.1)]
    layers[0].adapt(sample.astype(np.float32))
    for width, kernel in LAYERS:
        layers += [keras.layers.Conv1D(width, kernel, padding="same", activation="relu")]
    layers += [keras.layers.Dropout(0.1), keras.layers.Conv1D(1 + len(ALPHABET), 1)]
    model = keras.Sequential([keras.Input((None, sample.shape[1])), *layers])
    rate = keras.optimizers.schedules.CosineDecay(2e-3, epochs * len(batches))
    model.compile(keras.optimizers.AdamW(rate, 0.05, global_clipnorm=20), "ctc", jit_compile=False)
    for epoch in range(epochs):
        model.reset_metrics()
        for index in np.random.default_rng(epoch).permutation(len(batches)):
            loss = model.train_on_batch(batches[index][0].astype(np.float32), batches[index][1])
        log.info("epoch %d: loss %.3f", epoch + 1, loss)
    return model


def share_right(model: Any, batches: list[Batch]) -> float:
    """Of whole lines."""
    right = []
    for features, codes in batches:
        best = model.predict_on_batch(features.astype(np.float32)).argmax(axis=2)
        for found, true in zip(best, codes, strict=True):
            runs = found[np.flatnonzero(np.diff(found, prepend=-1))]
            right.append(np.array_equal(runs[runs > 0], true[true > 0]))
    return float(np.mean(right))


def export(model: Any, path: Path) -> None:
    """Writes only nodes, weights and an output, which `runtime.session` joins to the recogniser."""
    mean, variance = (np.reshape(own, (-1, 1, 1)) for own in model.layers[0].get_weights()[:2])
    weights = {"head_mean": mean, "head_spread": np.sqrt(variance).clip(1e-7)}
    nodes: list[onnx.NodeProto] = []

    def then(operator: str, *inputs: str, **attributes: Any) -> None:
        before = nodes[-1].output[0] if nodes else FEATURES
        nodes.append(
            helper.make_node(operator, [before, *inputs], [f"head_{len(nodes)}"], **attributes)
        )

    then("Sub", "head_mean")
    then("Div", "head_spread")
    for i, layer in enumerate(own for own in model.layers if hasattr(own, "kernel")):
        kernel, weights[f"head_bias_{i}"] = layer.get_weights()
        weights[f"head_kernel_{i}"] = kernel.T[:, :, None]
        then("Conv", f"head_kernel_{i}", f"head_bias_{i}", pads=[0, len(kernel) // 2] * 2)
        if i < len(LAYERS):
            then("Relu")
    then("Transpose", perm=[0, 2, 3, 1])
    then("Softmax", axis=3)
    graph = onnx.GraphProto(
        node=nodes,
        initializer=[numpy_helper.from_array(w.astype(np.float32), n) for n, w in weights.items()],
        output=[helper.make_tensor_value_info(nodes[-1].output[0], onnx.TensorProto.FLOAT, None)],
    )
    path.write_bytes(onnx.ModelProto(graph=graph).SerializeToString())
