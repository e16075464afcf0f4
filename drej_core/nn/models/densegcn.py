"""GCN with dense connections."""

import torch
from torch import Tensor

from drej_core.nn.factory import Factory
from drej_core.nn.models.gcn import convolution
from drej_core.nn.stack import Stack
from drej_core.ops.operators import GraphOperators


class DenseGcn(Stack):
    """h(k) = F([h(1), …, h(k − 1)]), and the classifier reads them all."""

    def propagate(self, h: Tensor, graph: GraphOperators) -> Tensor:
        states = []
        for layer in self.layers:  # GCN layers
            states.append(layer(h, graph))
            h = torch.cat(states, dim=1)
        return h

    def width_into(self, index: int, hidden: int) -> int:
        return index * hidden


def build(make: Factory) -> Stack:
    layers = [convolution(make, 1)]
    for depth in make.depths[1:]:
        weight = make.glorot((depth - 1) * make.width, make.width, slow=True)
        layers.append(convolution(make, depth, weight))
    return DenseGcn(make, layers, width=len(layers) * make.width)
