"""The network as an ONNX file, and back.

The graph is written layer by layer. Its weights thus keep their layers' names, so that training can
go on from the shipped file, and are stored as float16, which ONNX Runtime casts once as it loads.
"""

from pathlib import Path

import keras
import numpy as np
import onnx
import onnxruntime
from keras import layers
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from training.classifier.network import HEAD, convolutions, kernel_axes
from unchart_pipeline.classify import INPUT_SIDE
from unchart_pipeline.geometry import Floats
from unchart_pipeline.result import KINDS

OPSET, IR_VERSION = 17, 8
MAP_SIDE = INPUT_SIDE // 32
MAX_SCORE_ERROR = 0.03  # between Keras and the file; float16 weights cause up to about 0.01


class Graph:
    """An ONNX graph in the making. Each method returns the name of the value that it adds."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def node(self, op: str, inputs: list[str], output: str = "", **attributes: object) -> str:
        output = output or f"{op}_{len(self.nodes)}"
        self.nodes.append(
            helper.make_node(op, inputs, [output], None, None, None, None, **attributes)
        )
        return output

    def weight(self, name: str, array: Floats) -> str:
        self.weights.append(numpy_helper.from_array(array.astype(np.float16), name))
        return self.node("Cast", [name], to=TensorProto.FLOAT)

    def convolution(self, x: str, layer: layers.Layer) -> str:
        kernel, bias = layer.get_weights()
        kernel = kernel.transpose(np.argsort(kernel_axes(layer)))
        x = self.node(
            "Conv",
            [
                x,
                self.weight(f"{layer.name}.kernel", kernel),
                self.weight(f"{layer.name}.bias", bias),
            ],
            strides=layer.strides,
            pads=[layer.kernel_size[0] // 2] * 4,
            group=len(bias) if isinstance(layer, layers.DepthwiseConv2D) else 1,
        )
        activation = layer.get_config()["activation"]
        if activation == "hard_sigmoid":
            return self.node("HardSigmoid", [x], alpha=1 / 6)
        if activation == "linear":
            return x
        return self.node({"relu": "Relu", "hard_silu": "HardSwish"}[activation], [x])

    def layer(self, inputs: list[str], layer: layers.Layer) -> str:
        match layer:
            case layers.Rescaling():
                x = self.node("Transpose", inputs, perm=[0, 3, 1, 2])
                x = self.node("Cast", [x], to=TensorProto.FLOAT)
                x = self.node("Mul", [x, self.weight("scale", np.reshape(layer.scale, (3, 1, 1)))])
                return self.node(
                    "Add", [x, self.weight("offset", np.reshape(layer.offset, (3, 1, 1)))]
                )
            case layers.Conv2D() | layers.DepthwiseConv2D():
                return self.convolution(inputs[0], layer)
            case layers.ZeroPadding2D():
                return inputs[0]  # every convolution pads for itself
            case layers.GlobalAveragePooling2D():
                return self.node("GlobalAveragePool", inputs)
            case layers.Add():
                return self.node("Add", inputs)
            case layers.Multiply():
                return self.node("Mul", inputs)
        raise TypeError(f"No ONNX form for the layer {layer.name}")


def save(network: keras.Model, path: Path, trial: NDArray[np.uint8]) -> None:
    """Write the file, provided that it scores the trial pictures as the network does."""
    graph = Graph()
    *body, pooling, head = network.layers[1:]
    names = {id(network.input): "pictures"}
    for layer in body:
        inputs = [names[id(tensor)] for tensor in keras.tree.flatten(layer.input)]
        names[id(layer.output)] = graph.layer(inputs, layer)
    # The linear layer and the mean commute. Taking the linear layer first gives the maps.
    kernel, bias = head.get_weights()
    weights = [
        graph.weight(f"{HEAD}.kernel", kernel.T[..., None, None]),
        graph.weight(f"{HEAD}.bias", bias),
    ]
    maps = graph.node("Conv", [names[id(pooling.input)], *weights], "maps")
    graph.node("Sigmoid", [graph.node("ReduceMean", [maps], axes=[2, 3], keepdims=0)], "scores")

    value = helper.make_tensor_value_info
    signature = (
        [value("pictures", TensorProto.UINT8, ["batch", INPUT_SIDE, INPUT_SIDE, 3])],
        [
            value("scores", TensorProto.FLOAT, ["batch", len(KINDS)]),
            value("maps", TensorProto.FLOAT, ["batch", len(KINDS), MAP_SIDE, MAP_SIDE]),
        ],
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "classifier", *signature, graph.weights),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
    )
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
