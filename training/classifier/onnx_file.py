"""The network as an ONNX file, and back, so that training can go on from the shipped file."""

from pathlib import Path

import keras
import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from training.classifier.network import HEAD, convolutions
from training.onnx_graph import Graph, kernel_axes
from unchart_pipeline.classify import INPUT_SIDE
from unchart_pipeline.result import KINDS

MAP_SIDE = INPUT_SIDE // 32
MAX_SCORE_ERROR = 0.03  # between Keras and the file; float16 weights cause up to about 0.01


def save(network: keras.Model, path: Path, trial: NDArray[np.uint8]) -> None:
    """Write the file, provided that it scores the trial pictures as the network does."""
    graph = Graph()
    *body, pooling, head = network.layers[1:]
    names = graph.body(network, body)
    # The linear layer and the mean commute. Taking the linear layer first gives the maps.
    kernel, bias = head.get_weights()
    weights = [
        graph.weight(f"{HEAD}.kernel", kernel.T[..., None, None]),
        graph.weight(f"{HEAD}.bias", bias),
    ]
    maps = graph.node("Conv", [names[id(pooling.input)], *weights], "maps")
    graph.node("Sigmoid", [graph.node("ReduceMean", [maps], axes=[2, 3], keepdims=0)], "scores")
    outputs = {"scores": ("batch", len(KINDS)), "maps": ("batch", len(KINDS), MAP_SIDE, MAP_SIDE)}
    model = graph.model("classifier", ("batch", INPUT_SIDE, INPUT_SIDE, 3), outputs)
    helper.set_model_props(model, {"kinds": " ".join(KINDS)})
    data = model.SerializeToString()
    scores = onnxruntime.InferenceSession(data).run(["scores"], {"pictures": trial})[0]
    expected = keras.ops.convert_to_numpy(keras.ops.sigmoid(network(trial.astype(np.float32))))
    np.testing.assert_allclose(scores, expected, atol=MAX_SCORE_ERROR)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def load_weights(network: keras.Model, path: Path) -> None:
    """The scores of kinds that the file does not know are left to be learned."""
    model = onnx.load(path)
    stored = {
        weight.name: numpy_helper.to_array(weight).astype(np.float32)
        for weight in model.graph.initializer
    }
    for layer in convolutions(network):
        kernel = stored[f"{layer.name}.kernel"].transpose(kernel_axes(layer))
        layer.set_weights([kernel, stored[f"{layer.name}.bias"]])
    [kinds] = (entry.value.split() for entry in model.metadata_props if entry.key == "kinds")
    known = [KINDS.index(kind) for kind in kinds]
    kernel, bias = network.get_layer(HEAD).get_weights()
    kernel[:, known], bias[known] = stored[f"{HEAD}.kernel"][..., 0, 0].T, stored[f"{HEAD}.bias"]
    network.get_layer(HEAD).set_weights([kernel, bias])
