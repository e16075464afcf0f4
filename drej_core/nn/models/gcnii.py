"""GCNII: an initial residual and an identity mapping."""

import math

import torch
from torch import Tensor, nn

from drej_core.nn.basics import Linear
from drej_core.nn.factory import Factory
from drej_core.nn.models.appnp import PageRankStep, TeleportingStack
from drej_core.nn.models.mlp import projection
from drej_core.nn.stack import Stack
from drej_core.ops.operators import GraphOperators


class GcniiLayer(nn.Module):
    """h′ = ReLU(((1 − α)·Âh + α·h(0))((1 − β)I + βW)), β = ln(λ/k + 1)"""

    def __init__(self, make: Factory, depth: int) -> None:
        super().__init__()
        self.dropout, self.step = make.layer_dropout(), PageRankStep(make)
        self.linear, self.beta = (
            Linear(make.square()),
            math.log(make.config.gcnii_lambda / depth + 1),
        )

    def forward(self, h: Tensor, graph: GraphOperators, start: Tensor) -> Tensor:
        z = self.step(self.dropout(h), graph, start)  # APPNP's step
        return torch.lerp(z, self.linear(z), self.beta).relu_()


def build(make: Factory) -> Stack:
    layers = [GcniiLayer(make, depth) for depth in make.depths]
    return TeleportingStack(make, layers, encoder=projection(make))
