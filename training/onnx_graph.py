"""Writes a Keras network as ONNX, layer by layer.

That works on any of Keras's backends, and gives a graph that stays in ONNX Runtime's fast layout
from end to end. Weights keep their layers' names, and are stored as float16, which ONNX Runtime
casts once as it loads.
"""

from collections.abc import Mapping, Sequence

import keras
import numpy as np
import onnx
from keras import layers
from onnx import TensorProto, helper, numpy_helper

from unchart_pipeline.geometry import Floats

OPSET, IR_VERSION = 17, 8
INPUT = "pictures"
PLAIN = {
    layers.Add: "Add",
    layers.Multiply: "Mul",
    layers.ReLU: "Relu",
    layers.GlobalAveragePooling2D: "GlobalAveragePool",
}

Shape = Sequence[int | str | None]


def kernel_axes(layer: layers.Layer) -> tuple[int, ...]:
    """The transposition from the kernel layout of PyTorch and ONNX to that of this layer."""
    return (2, 3, 0, 1) if isinstance(layer, layers.DepthwiseConv2D) else (2, 3, 1, 0)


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

    def constant(self, array: Floats) -> str:
        return self.node("Constant", [], value=numpy_helper.from_array(array.astype(np.float32)))

    def convolution(self, x: str, layer: layers.Layer) -> str:
        kernel, bias = layer.get_weights()
        kernel = kernel.transpose(np.argsort(kernel_axes(layer)))
        spare = np.subtract(layer.kernel_size, layer.strides if layer.padding == "same" else 1)
        x = self.node(
            "Conv",
            [
                x,
                self.weight(f"{layer.name}.kernel", kernel),
                self.weight(f"{layer.name}.bias", bias),
            ],
            strides=layer.strides,
            pads=np.concatenate([spare // 2, spare - spare // 2]).tolist(),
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
                x = self.node("Mul", [x, self.constant(np.reshape(layer.scale, (-1, 1, 1)))])
                return self.node("Add", [x, self.constant(np.reshape(layer.offset, (-1, 1, 1)))])
            case layers.Conv2D() | layers.DepthwiseConv2D():
                return self.convolution(inputs[0], layer)
            case layers.ZeroPadding2D():
                return inputs[0]  # every convolution pads for itself
            case layers.BatchNormalization():
                own = [self.weight(weight.path, weight.numpy()) for weight in layer.weights]
                return self.node("BatchNormalization", inputs + own, epsilon=layer.epsilon)
            case layers.UpSampling2D():
                scales = self.constant(np.array([1, 1, *layer.size]))
                nearest = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
                return self.node("Resize", [*inputs, "", scales], "", **nearest)
        return self.node(PLAIN[type(layer)], inputs)

    def body(self, network: keras.Model, chosen: Sequence[layers.Layer]) -> dict[int, str]:
        """Adds these layers, and gives the name of each Keras tensor by its id."""
        names = {id(network.input): INPUT}
        for layer in chosen:
            inputs = [names[id(tensor)] for tensor in keras.tree.flatten(layer.input)]
            names[id(layer.output)] = self.layer(inputs, layer)
        return names

    def model(self, name: str, pictures: Shape, outputs: Mapping[str, Shape]) -> onnx.ModelProto:
        value = helper.make_tensor_value_info
        signature = (
            [value(INPUT, TensorProto.UINT8, pictures)],
            [value(output, TensorProto.FLOAT, shape) for output, shape in outputs.items()],
        )
        return helper.make_model(
            helper.make_graph(self.nodes, name, *signature, self.weights),
            opset_imports=[helper.make_opsetid("", OPSET)],
            ir_version=IR_VERSION,
        )
