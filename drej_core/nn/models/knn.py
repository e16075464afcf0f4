"""DeepGCNs' max-relative convolution on dilated nearest neighbours."""

import numpy as np
from torch import Tensor, nn

from drej_core.nn.basics import Linear
from drej_core.nn.factory import Factory
from drej_core.ops.neighbours import nearest, take_max
from drej_core.ops.operators import GraphOperators

RANDOM_RANKS_CHANCE = 0.2


class DilatedKnnLayer(nn.Module):
    """h′ = ReLU(hW + gate · max(h(u) − h(v))W′ + b), over every d-th of the k·d nearest nodes u"""

    def __init__(self, make: Factory, depth: int, weight: nn.Parameter) -> None:
        super().__init__()
        self.size, self.dilation, self.rng = make.config.knn_size, depth - 1, make.rng
        self.dropout, self.gates = make.layer_dropout(), make.gates()
        self.linear, self.bias = Linear(weight), make.layer_bias()
        self.relative = make.scorer(len(weight), make.width)

    def forward(self, h: Tensor, graph: GraphOperators) -> Tensor:
        neighbours = nearest(h, self.ranks(len(h)))
        message = self.relative(self.dropout(take_max(h, neighbours) - h))
        return (self.linear(self.dropout(h)) + self.gates() * message + self.bias).relu_()

    def ranks(self, nodes: int) -> np.ndarray:
        size = min(self.size, nodes)
        dilation = min(self.dilation, nodes // size)
        if self.training and self.rng.random() < RANDOM_RANKS_CHANCE:
            return self.rng.permutation(size * dilation)[:size]
        return np.arange(size) * dilation
