"""GCNII: an initial residual and an identity mapping."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from drej_core.nn.gates import Gate
from drej_core.nn.kit import Kit
from drej_core.nn.parts import Layer, Parts, Pass
from drej_core.nn.zoo.appnp import PageRankStep
from drej_core.nn.zoo.mlp import Projection


class GcniiLayer(Layer):
    """h′ = ReLU((0.9·Âh + 0.1·h(0))((1 − β)I + βW)), β = ln(0.5/k + 1)"""

    def __init__(self, kit: Kit, depth: int) -> None:
        super().__init__()
        self.step, self.linear = PageRankStep(kit), kit.square(bias=None)
        self.beta = math.log(0.5 / depth + 1)

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        z = self.step.forward(run.drop(h), gates, run)
        return torch.addmm(z, z, self.linear.weight, beta=1 - self.beta, alpha=self.beta).relu_()


def build(kit: Kit) -> Parts:
    return Parts([GcniiLayer(kit, depth) for depth in kit.depths], encoder=Projection(kit))
