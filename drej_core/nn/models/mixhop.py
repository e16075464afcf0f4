"""MixHop, with the powers 0, 1 and 2 of Â."""

import torch
from torch import Tensor, nn

from drej_core.nn.basics import Linear
from drej_core.nn.factory import Factory
from drej_core.nn.stack import Stack
from drej_core.ops.features import Features
from drej_core.ops.operators import GraphOperators


class MixHopLayer(nn.Module):
    """h′ = ReLU([hW₀, ÂhW₁, Â²hW₂] + b). The three share the width."""

    def __init__(self, make: Factory, depth: int) -> None:
        super().__init__()
        self.dropout, self.gates = make.layer_dropout(depth), make.gates()
        self.linear, self.bias = Linear(make.layer_weight(depth)), make.layer_bias()

    def forward(self, h: Features, graph: GraphOperators) -> Tensor:
        parts = []
        for power, z in enumerate(self.linear(self.dropout(h)).chunk(3, dim=1)):
            for _ in range(power):
                z = self.gates.around(graph.normalised, z)  # Âz; with RM, z + gate · Âz
            parts.append(z)
        return torch.cat(parts, dim=1).add_(self.bias).relu_()


def build(make: Factory) -> Stack:
    return Stack(make, [MixHopLayer(make, depth) for depth in make.depths])
