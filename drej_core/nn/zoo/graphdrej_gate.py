"""GraphDRej-Gate: each node computes its own gate (Eq. 9)."""

from collections.abc import Sequence

import torch
from torch import Tensor

from drej_core.nn.convolution import average
from drej_core.nn.gates import Gate
from drej_core.nn.kit import Kit
from drej_core.nn.parts import Parts, Pass
from drej_core.nn.zoo import graphdrej
from drej_core.ops.linear import gathered


class NodeGatedLayer(graphdrej.DilatedLayer):
    """GraphDRej's layer with gate(v, γ) = sigmoid(w · m(v, γ) + u · h(v) + c(γ))."""

    gates_each_node = True

    def __init__(self, kit: Kit, depth: int) -> None:
        super().__init__(kit, depth)
        self.scorer = kit.scorer(kit.width_into(depth), 2)

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        h = run.drop(h)
        z = self.linear(h)
        as_message, as_own = self.scorer(h).split(1, dim=1)
        kernels = []
        for ring, gate in zip(self.gathers, gates, strict=True):
            value = torch.sigmoid(gathered(ring, as_message) + as_own + gate.logit)
            run.node_gates.append(value.detach()[:, 0])
            mixed = gate.at(value).combine(z, gathered(ring, z))
            kernels.append(mixed.add_(self.linear.bias).relu_())
        return average(kernels) if self.averages else self.pool(torch.stack(kernels))


def build(kit: Kit) -> Parts:
    if not kit.config.rejection or kit.config.fixed_gate is not None:
        return graphdrej.build(kit)  # with no gate to learn, the two models are one
    return Parts([NodeGatedLayer(kit, depth) for depth in kit.depths])
