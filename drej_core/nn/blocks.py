"""What the settings `norm` and `residual` put around any layer."""

import torch
from torch import Tensor, nn

from drej_core.nn.factory import Factory
from drej_core.ops.operators import GraphOperators


class Normalised(nn.Module):
    """h′ = F(norm(h))"""

    def __init__(self, norm: nn.Module, layer: nn.Module) -> None:
        super().__init__()
        self.norm, self.layer = norm, layer

    def forward(self, h: Tensor, graph: GraphOperators, *others: Tensor) -> Tensor:
        return self.layer(self.norm(h), graph, *others)


class Residual(nn.Module):
    """h′ = h + F(h) or, where the scale is held, (h + s·F(h)) / (1 + s) with s = min(1, 4/K)"""

    def __init__(self, make: Factory, branch: nn.Module) -> None:
        super().__init__()
        self.branch = branch
        step = min(1, 4 / make.config.layers)
        self.share = step / (1 + step) if make.recipe.holds_scale else None

    def forward(self, h: Tensor, graph: GraphOperators, *others: Tensor) -> Tensor:
        new = self.branch(h, graph, *others)  # F(h)
        return h + new if self.share is None else torch.lerp(h, new, self.share)
