"""GraphDRej: dilated kernels with a rejection gate (Eqs. 5 and 10 to 12)."""

from collections.abc import Sequence

import torch
from torch import Tensor

from drej_core.models.gates import Gate
from drej_core.models.kit import Kit
from drej_core.models.parts import Layer, Parts, Pass, State


class DilatedLayer(Layer):
    """h′ = pool over γ of ReLU(W(h + gate(γ) · m(γ)) + b), where m(γ) aggregates the ring at γ.

    W is applied first, so that the rings are summed at the hidden width.
    """

    def __init__(self, kit: Kit, depth: int) -> None:
        super().__init__()
        config = kit.config
        self.linear = kit.layer_linear(depth)
        self.aggregate, self.pooling = config.aggregate, config.pooling
        # Where the scale is held, (h + gate·h) / (1 + gate) leaves a node with no ring as it is.
        self.rings = [
            kit.ring(rate, mean=config.aggregate == "mean", fill_empty=kit.recipe.holds_scale)
            for rate in config.dilations
        ]
        if config.pooling == "attention" and len(self.rings) > 1:
            self.attention = kit.scorer(config.hidden, 1)

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        bias = self.linear.bias
        kernels = [mixed.add_(bias).relu_() for mixed in self.mix(run.drop(h), gates, run)]
        return kernels[0] if len(kernels) == 1 else self.pool(kernels)

    def mix(self, h: State, gates: Sequence[Gate], run: Pass) -> list[Tensor]:
        """W(h + gate · m) for each γ."""
        z = self.linear(h)
        return [
            gate.combine(z, ring.max(z)) if self.aggregate == "max" else gate.receive(ring, z)
            for ring, gate in zip(self.rings, gates, strict=True)
        ]

    def pool(self, kernels: list[Tensor]) -> Tensor:
        if self.pooling == "mean":
            return sum(kernels[1:], kernels[0]).mul_(1 / len(kernels))
        stacked = torch.stack(kernels)
        if self.pooling == "attention":
            return (self.attention(stacked).softmax(dim=0) * stacked).sum(dim=0)
        return stacked.amax(dim=0) if self.pooling == "max" else stacked.amin(dim=0)


def build(kit: Kit) -> Parts:
    return Parts([DilatedLayer(kit, depth) for depth in kit.depths])
