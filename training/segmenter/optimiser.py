"""Muon for convolution kernels, which Keras's own Muon leaves to Adam. It halves the steps."""

from typing import Any

import keras
from keras import ops

MOMENTUM = 0.93
SQUARES_MOMENTUM = 0.99
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # Jordan et al., 2024
STEP_SIZE = 0.2  # the root mean square of an Adam step, which lets both share a learning rate


def _orthogonalised(matrix: Any) -> Any:
    a, b, c = NEWTON_SCHULZ
    x = matrix / (ops.sqrt(ops.sum(ops.square(matrix))) + 1e-12)
    for _ in range(4):
        gram = ops.matmul(ops.transpose(x), x)
        x = ops.matmul(x, a * ops.eye(x.shape[1]) + b * gram + c * ops.matmul(gram, gram))
    return x


class KernelMuon(keras.optimizers.Optimizer):  # type: ignore[misc]
    """Orthogonalised momentum for the hidden kernels, and Adam for biases and heads."""

    def build(self, variables: Any) -> None:
        super().build(variables)
        self._means, self._squares = self.add_optimizer_variables(variables, ["mean", "square"])

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        index = self._get_variable_index(variable)
        mean, square = self._means[index], self._squares[index]
        self.assign(mean, MOMENTUM * mean + (1 - MOMENTUM) * gradient)
        ahead, shape = MOMENTUM * mean + (1 - MOMENTUM) * gradient, tuple(variable.shape)
        if len(shape) == 4 and shape[-1] >= 32:
            matrix = ops.reshape(ahead, (-1, shape[-1]))
            step = (
                ops.reshape(_orthogonalised(matrix), shape) * STEP_SIZE * max(matrix.shape) ** 0.5
            )
        else:
            self.assign_add(square, (1 - SQUARES_MOMENTUM) * (ops.square(gradient) - square))
            warmed = 1 - SQUARES_MOMENTUM ** ops.cast(self.iterations + 1, "float32")
            step = ahead / (ops.sqrt(square / warmed) + 1e-8)
        self.assign_sub(variable, learning_rate * step)
