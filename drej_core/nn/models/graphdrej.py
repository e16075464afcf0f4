"""GraphDRej: dilated kernels with a rejection gate (Eqs. 5 and 10 to 12)."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from drej_core.nn.basics import Linear, unchanged
from drej_core.nn.factory import Factory
from drej_core.nn.gates import Gates
from drej_core.nn.stack import Stack
from drej_core.ops.aggregation import add_gated
from drej_core.ops.features import Features
from drej_core.ops.operators import GraphOperators

Pool = Callable[[list[Tensor]], Tensor]


class GraphDRejLayer(nn.Module):
    """h′ = pool over γ of ReLU((h + gate(γ) · m(γ))W + b), where m(γ) aggregates the ring at γ.

    W is applied first, so that the rings are summed at the hidden width. Where the scale is held,
    a node stands in for its empty ring, and so (h + gate · h) ÷ (1 + gate) leaves it as it is.
    """

    def __init__(
        self,
        linear: Linear,
        bias: nn.Parameter,
        dilations: Sequence[int],
        gates: Gates,
        aggregate: str,
        pool: Pool,
        dropout: Callable[[Features], Features] = unchanged,
        activation: Callable[[Tensor], Tensor] = torch.relu_,
    ) -> None:
        super().__init__()
        self.linear, self.bias, self.dilations, self.gates = linear, bias, dilations, gates
        self.aggregate, self.pool, self.holds_scale = aggregate, pool, gates.holds_scale
        self.dropout, self.relu = dropout, activation

    def forward(self, h: Features, graph: GraphOperators) -> Tensor:
        z = self.linear(self.dropout(h))  # z = Wh
        kernels = []
        for rate, gate in zip(self.dilations, self.gates().unbind(), strict=True):
            ring = graph.ring(rate, self.aggregate, self.holds_scale)  # at γ hops
            mixed = add_gated(z, gate, ring, self.holds_scale)  # z + gate·ring(z)
            kernels.append(self.relu(mixed.add_(self.bias)))
        return self.pool(kernels)


class OwnWeightsLayer(GraphDRejLayer):
    """h′ = pool over γ of ReLU(hW₀ + gate(γ) · m(γ) + b), where m(γ) aggregates hW(γ)."""

    def __init__(self, make: Factory, depth: int) -> None:
        super().__init__(**layer_parts(make, depth))
        self.ring_maps = nn.ModuleList(Linear(make.layer_weight(depth)) for _ in self.dilations)

    def forward(self, h: Features, graph: GraphOperators) -> Tensor:
        h = self.dropout(h)
        own = self.linear(h)  # W₀h
        kernels = []
        for rate, gate, linear in zip(self.dilations, self.gates(), self.ring_maps, strict=True):
            ring = graph.ring(rate, self.aggregate, self.holds_scale)  # at γ hops
            mixed = self.gates.blend(own, ring(linear(h)), gate)  # own + gate·m(γ)
            kernels.append(self.relu(mixed.add_(self.bias)))
        return self.pool(kernels)


def pool_kernels(kernels: list[Tensor], how: str = "mean") -> Tensor:
    first, *others = kernels
    if not others:
        return first
    if how == "mean":
        return sum(others, first).mul_(1 / len(kernels))
    return torch.stack(kernels).amax(dim=0) if how == "max" else torch.stack(kernels).amin(dim=0)


class AttentionPool(nn.Module):
    """A mean over the kernels, weighted by the softmax of a learned score for each node."""

    def __init__(self, make: Factory) -> None:
        super().__init__()
        self.scorer = make.scorer(make.width, 1)

    def forward(self, kernels: list[Tensor]) -> Tensor:
        stacked = torch.stack(kernels)
        return (self.scorer(stacked).softmax(dim=0) * stacked).sum(dim=0)


def layer_parts(make: Factory, depth: int) -> dict[str, Any]:
    config, rates = make.config, make.config.schedule[depth - 1]
    attends = config.pooling == "attention" and len(rates) > 1
    return {
        "linear": Linear(make.layer_weight(depth)),
        "bias": make.layer_bias(),
        "dilations": rates,
        "gates": make.gates(len(rates)),
        "aggregate": config.aggregate,
        "pool": AttentionPool(make) if attends else partial(pool_kernels, how=config.pooling),
        "dropout": make.layer_dropout(depth),
    }


def build(make: Factory) -> Stack:
    if make.config.kernel_weights == "own":
        return Stack(make, [OwnWeightsLayer(make, depth) for depth in make.depths])
    return Stack(make, [GraphDRejLayer(**layer_parts(make, depth)) for depth in make.depths])
