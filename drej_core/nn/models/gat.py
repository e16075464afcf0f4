"""Graph attention."""

import torch
from torch import Tensor, nn

from drej_core.nn.basics import Linear
from drej_core.nn.factory import Factory
from drej_core.nn.stack import Stack
from drej_core.ops.features import Features
from drej_core.ops.operators import GraphOperators


class GatLayer(nn.Module):
    """h′(v) = ReLU(Σ α(v, u) · Wh(u) + b) over v and its neighbours, head by head."""

    def __init__(self, make: Factory, depth: int) -> None:
        super().__init__()
        self.dropout, self.gates = make.layer_dropout(depth), make.gates()
        self.linear, self.bias = Linear(make.layer_weight(depth)), make.layer_bias()
        self.heads = nn.ModuleList(AttentionHead(make) for _ in range(make.config.heads))

    def forward(self, h: Features, graph: GraphOperators) -> Tensor:
        z = self.linear(self.dropout(h))  # z = Wh
        parts = zip(self.heads, z.chunk(len(self.heads), dim=1), strict=True)
        m = torch.cat([attend(part, graph) for attend, part in parts], dim=1)  # Σ α·z(u)
        mixed = self.gates.blend(z, m) if self.gates.rejects else m
        return mixed.add_(self.bias).relu_()


class AttentionHead(nn.Module):
    """Σ α(v, u) · z(u), where α(v, ·) is the softmax of LeakyReLU(a₁ · z(v) + a₂ · z(u))."""

    def __init__(self, make: Factory) -> None:
        super().__init__()
        self.weight = make.scorer(make.width // make.config.heads, 2).weight

    def forward(self, z: Tensor, graph: GraphOperators) -> Tensor:
        edges = graph.normalised  # for its places alone: each edge, and a loop on each node
        as_receiver, as_sender = self.weight.T @ z.T
        scores = as_receiver.index_select(0, edges.rows) + as_sender.index_select(0, edges.columns)
        return edges.weighted(edges.softmax(nn.functional.leaky_relu(scores, 0.2)), z)


def build(make: Factory) -> Stack:
    return Stack(make, [GatLayer(make, depth) for depth in make.depths])
