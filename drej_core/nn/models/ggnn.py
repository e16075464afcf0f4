"""The gated graph neural network."""

import numpy as np
from torch import Tensor, nn

from drej_core.nn.basics import Linear
from drej_core.nn.factory import Factory
from drej_core.nn.models.mlp import projection
from drej_core.nn.stack import Stack
from drej_core.ops.gru import gru
from drej_core.ops.operators import GraphOperators


class GgnnLayer(nn.Module):
    """h′ = GRU(gate · Σ h(u)W over the neighbours u, h). All layers share W and the cell."""

    def __init__(self, make: Factory, message: Linear, cell: GruCell) -> None:
        super().__init__()
        self.dropout, self.gates = make.layer_dropout(), make.gates()
        self.message, self.cell = message, cell

    def forward(self, h: Tensor, graph: GraphOperators) -> Tensor:
        neighbours = graph.ring(1, "sum")
        m = neighbours(self.message(self.dropout(h)))
        return self.cell(self.gates() * m if self.gates.rejects else m, h)


class GruCell(nn.Module):
    def __init__(self, make: Factory) -> None:
        super().__init__()
        biases = np.zeros((6, make.width))
        biases[4] = -make.gate_logit  # the update's: a deep cell starts by keeping its state
        self.weight, self.bias = make.glorot(6, make.width, make.width), make.parameter(biases)

    def forward(self, m: Tensor, h: Tensor) -> Tensor:
        return gru(m, h, self.weight, self.bias)


def build(make: Factory) -> Stack:
    message, cell = Linear(make.square()), GruCell(make)
    return Stack(make, [GgnnLayer(make, message, cell) for _ in make.depths], projection(make))
