"""GCN with residual connections."""

from collections.abc import Sequence

import torch
from torch import Tensor

from drej_core.nn.gates import Gate
from drej_core.nn.kit import Kit
from drej_core.nn.parts import Layer, Parts, Pass
from drej_core.nn.zoo.gcn import convolution


class Residual(Layer):
    """h′ = h + F(h) or, where the scale is held, (h + s·F(h)) / (1 + s) with s = min(1, 4/K)"""

    def __init__(self, kit: Kit, depth: int) -> None:
        super().__init__()
        self.branch = convolution(kit, depth)
        step = min(1, 4 / kit.config.layers)
        self.share = step / (1 + step) if kit.recipe.holds_scale else None

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        new = self.branch.forward(h, gates, run)
        return h + new if self.share is None else torch.lerp(h, new, self.share)


def build(kit: Kit) -> Parts:
    return Parts([convolution(kit, 1), *(Residual(kit, depth) for depth in kit.depths[1:])])
