"""GraphDRej-Gate: each node computes its own gate (Eq. 9)."""

from typing import cast

from torch import Tensor

from drej_core.nn.factory import Factory
from drej_core.nn.gates import NodeGate
from drej_core.nn.models import graphdrej
from drej_core.nn.stack import Stack
from drej_core.ops.features import Features
from drej_core.ops.operators import GraphOperators


class NodeGatedLayer(graphdrej.GraphDRejLayer):
    """GraphDRej's layer with gate(v, γ) = sigmoid(w · m(v, γ) + u · h(v) + c(γ))."""

    def __init__(self, make: Factory, depth: int) -> None:
        super().__init__(**graphdrej.layer_parts(make, depth))
        self.scorer, self.node_gate = make.scorer(make.width_into(depth), 2), NodeGate()

    def forward(self, h: Features, graph: GraphOperators) -> Tensor:
        h = self.dropout(h)
        z = self.linear(h)
        as_message, as_own = self.scorer(h).split(1, dim=1)
        kernels = []
        for rate, c in zip(self.dilations, cast(Tensor, self.gates.logits), strict=True):
            ring = graph.ring(rate, self.aggregate, self.holds_scale)
            gate = self.node_gate(ring(as_message) + as_own + c)
            kernels.append(self.relu(self.gates.blend(z, ring(z), gate).add_(self.bias)))
        return self.pool(kernels)


def build(make: Factory) -> Stack:
    if not make.config.learns_gates:
        return graphdrej.build(make)  # with no gate to learn, the two models are one
    return Stack(make, [NodeGatedLayer(make, depth) for depth in make.depths])
