"""APPNP: predict, then propagate."""

import torch
from torch import Tensor, nn

from drej_core.nn.factory import Factory
from drej_core.nn.models.mlp import projection
from drej_core.nn.stack import Stack
from drej_core.ops.operators import GraphOperators

TELEPORT = 0.1


class PageRankStep(nn.Module):
    """z′ = 0.9·Âz + 0.1·z(0)"""

    def __init__(self, make: Factory) -> None:
        super().__init__()
        self.gates = make.gates()

    def forward(self, z: Tensor, graph: GraphOperators, start: Tensor) -> Tensor:
        mixed = self.gates.around(graph.normalised, z)  # Âz; with RM, z + gate · Âz
        return torch.lerp(mixed, start, TELEPORT)


class TeleportingStack(Stack):
    """Every layer also reads the encoder's output."""

    def propagate(self, h: Tensor, graph: GraphOperators) -> Tensor:
        start = h
        for layer in self.layers:
            h = layer(h, graph, start)
        return h


def build(make: Factory) -> Stack:
    mlp = projection(make).extend([make.dropout(), make.linear(make.width, make.classes)])
    steps = [PageRankStep(make) for _ in make.depths]
    return TeleportingStack(make, steps, encoder=mlp, ends_in_logits=True)
