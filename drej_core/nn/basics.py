"""A linear map and dropout that also take sparse features."""

import numpy as np
from torch import Tensor, nn

from drej_core.ops.dense import linear
from drej_core.ops.dropout import dropout
from drej_core.ops.features import Features, SparseFeatures


class Linear(nn.Module):
    """hW + b, where W is inputs × outputs."""

    def __init__(self, weight: nn.Parameter, bias: nn.Parameter | None = None) -> None:
        super().__init__()
        self.weight, self.bias = weight, bias

    def forward(self, h: Features) -> Tensor:
        return linear(h, self.weight, self.bias)


class Dropout(nn.Module):
    def __init__(self, rate: float, rng: np.random.Generator) -> None:
        super().__init__()
        self.rate, self.rng = rate, rng

    def forward(self, h: Features) -> Features:
        if not (self.training and self.rate):
            return h
        if isinstance(h, SparseFeatures):
            return h.holding(dropout(h.values, self.rate, self.rng))
        return dropout(h, self.rate, self.rng)


def unchanged(h: Features) -> Features:
    """`nn.Identity`, without the cost of a module's call, which shows in a deep, narrow network."""
    return h
