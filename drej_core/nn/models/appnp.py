"""APPNP: predict, then propagate."""

import torch
from torch import Tensor, nn

from drej_core.nn.factory import Factory
from drej_core.nn.models.mlp import predictor
from drej_core.nn.stack import Stack
from drej_core.ops.operators import GraphOperators


class PageRankStep(nn.Module):
    """z′ = (1 − α)·Âz + α·z(0), where α is the teleport"""

    def __init__(self, make: Factory) -> None:
        super().__init__()
        self.gates, self.teleport = make.gates(), make.config.teleport

    def forward(self, z: Tensor, graph: GraphOperators, start: Tensor) -> Tensor:
        mixed = self.gates.around(graph.normalised, z)  # Âz; with RM, z + gate · Âz
        return torch.lerp(mixed, start, self.teleport)


class TeleportingStack(Stack):
    """Every layer also reads the encoder's output."""

    def propagate(self, h: Tensor, graph: GraphOperators) -> Tensor:
        start = h
        for layer in self.layers:
            h = layer(h, graph, start)
        return h


def build(make: Factory) -> Stack:
    steps = [PageRankStep(make) for _ in make.depths]
    return TeleportingStack(make, steps, encoder=predictor(make), ends_in_logits=True)
