"""The rejection mechanism: one gate for each layer and γ (Eq. 5)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from drej_core.nn.config import ModelConfig
from drej_core.nn.recipes import RECIPES
from drej_core.ops.linear import LinearMap, blended


class Gate(NamedTuple):
    share: Tensor  # the message's weight: g, or g / (1 + g) if the scale is held
    holds_scale: bool
    rejects: bool  # False with RM off, where g is 1
    logit: Tensor | None  # c, if the gate is learned

    @property
    def value(self) -> Tensor:
        return self.share / (1 - self.share) if self.holds_scale else self.share

    def combine(self, own: Tensor, message: Tensor) -> Tensor:
        """own + g·message, divided by 1 + g if the scale is held."""
        if self.holds_scale:
            return torch.lerp(own, message, self.share)
        return torch.addcmul(own, message, self.share)

    def receive(self, matrix: LinearMap, h: Tensor) -> Tensor:
        """`combine(h, matrix @ h)`, without keeping the message in memory."""
        return blended(matrix.gather, h, self.share, self.holds_scale)

    def fused(self, matrix: LinearMap, h: Tensor) -> Tensor:
        """For a matrix that includes the node itself: without RM, the product is all there is."""
        return self.receive(matrix, h) if self.rejects else matrix @ h

    def at(self, value: Tensor) -> "Gate":
        return self._replace(share=_share(value, self.holds_scale))


def _share(value: Tensor, holds_scale: bool) -> Tensor:
    return value / (1 + value) if holds_scale else value


class Gates(nn.Module):
    """All the gates of a network in one table, so that a pass squashes them in one operation."""

    start: Tensor
    start_shares: Tensor

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        recipe = RECIPES[config.recipe]
        self.holds_scale, self.rejects = recipe.holds_scale, bool(config.rejection)
        self.learned = self.rejects and config.fixed_gate is None
        start = torch.full((config.layers, len(config.dilations)), config.gate_start)
        self.register_buffer("start", start.float(), persistent=False)
        self.register_buffer("start_shares", _share(self.start, self.holds_scale), persistent=False)
        if self.learned:
            self.logits = nn.Parameter(self.start.logit())

    def values(self) -> Tensor:
        return self.logits.sigmoid() if self.learned else self.start

    def shares(self) -> Tensor:
        return _share(self.values(), self.holds_scale) if self.learned else self.start_shares

    def by_layer(self) -> list[list[Gate]]:
        shares = self.shares().view(-1).unbind()
        logits = self.logits.view(-1).unbind() if self.learned else [None] * len(shares)
        gates = [
            Gate(share, self.holds_scale, self.rejects, logit)
            for share, logit in zip(shares, logits, strict=True)
        ]
        width = self.start.shape[1]
        return [gates[first : first + width] for first in range(0, len(gates), width)]
