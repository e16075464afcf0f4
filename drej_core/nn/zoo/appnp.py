"""APPNP: predict, then propagate."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from drej_core.nn.gates import Gate
from drej_core.nn.kit import Kit
from drej_core.nn.parts import Layer, Parts, Pass
from drej_core.nn.zoo.mlp import Projection
from drej_core.ops.dropout import dropout

TELEPORT = 0.1


class Predictor(nn.Module):
    """z(0): the logits of a two-layer MLP."""

    def __init__(self, kit: Kit) -> None:
        super().__init__()
        self.hidden, self.rate = Projection(kit), kit.config.dropout
        self.output = kit.linear(kit.config.hidden, kit.source.num_classes)

    def forward(self, x: Tensor, run: Pass) -> Tensor:
        h = self.hidden(x, run)
        if run.rng is not None:
            h = dropout(h, self.rate, run.rng)
        return self.output.affine(h)


class PageRankStep(Layer):
    """z′ = 0.9·Âz + 0.1·z(0)"""

    def __init__(self, kit: Kit) -> None:
        super().__init__()
        self.adjacency = kit.looped()

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        return torch.lerp(gates[0].fused(self.adjacency, h), run.start, TELEPORT)


def build(kit: Kit) -> Parts:
    steps: list[Layer] = [PageRankStep(kit)] * kit.config.layers
    return Parts(steps, encoder=Predictor(kit), ends_in_logits=True)
