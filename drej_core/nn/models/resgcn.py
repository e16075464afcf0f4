"""GCN with residual connections."""

import torch
from torch import Tensor, nn

from drej_core.nn.factory import Factory
from drej_core.nn.models.gcn import convolution
from drej_core.nn.stack import Stack
from drej_core.ops.operators import GraphOperators


class ResidualLayer(nn.Module):
    """h′ = h + F(h) or, where the scale is held, (h + s·F(h)) / (1 + s) with s = min(1, 4/K)"""

    def __init__(self, make: Factory, depth: int) -> None:
        super().__init__()
        self.branch = convolution(make, depth)
        step = min(1, 4 / make.config.layers)
        self.share = step / (1 + step) if make.recipe.holds_scale else None

    def forward(self, h: Tensor, graph: GraphOperators) -> Tensor:
        new = self.branch(h, graph)  # a GCN layer
        return h + new if self.share is None else torch.lerp(h, new, self.share)


def build(make: Factory) -> Stack:
    first = convolution(make, 1)
    return Stack(make, [first, *(ResidualLayer(make, depth) for depth in make.depths[1:])])
