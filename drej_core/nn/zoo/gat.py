"""Graph attention."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from drej_core.nn.gates import Gate
from drej_core.nn.kit import Kit
from drej_core.nn.parts import Layer, Linear, Parts, Pass


class Attention(Layer):
    """h′(v) = ReLU(Σ α(v, u) · Wh(u) + b) over v and its neighbours, head by head.

    α(v, ·) is the softmax of LeakyReLU(a₁ · Wh(v) + a₂ · Wh(u)).
    """

    def __init__(self, kit: Kit, depth: int) -> None:
        super().__init__()
        self.linear, self.edges = kit.layer_linear(depth), kit.looped()
        heads = kit.config.heads
        self.scorers = [kit.scorer(kit.config.hidden // heads, 2) for _ in range(heads)]
        self.heads = nn.ModuleList(self.scorers)

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        z = self.linear(run.drop(h))
        parts = z.chunk(len(self.scorers), dim=1)
        m = torch.cat([self.attend(*head) for head in zip(parts, self.scorers, strict=True)], dim=1)
        return (gates[0].combine(z, m) if gates[0].rejects else m).add_(self.linear.bias).relu_()

    def attend(self, z: Tensor, scorer: Linear) -> Tensor:
        rows, columns = self.edges.rows, self.edges.columns
        as_receiver, as_sender = scorer.weight.T @ z.T
        scores = as_receiver.index_select(0, rows) + as_sender.index_select(0, columns)
        return self.edges.weighted(self.edges.softmax(nn.functional.leaky_relu(scores, 0.2)), z)


def build(kit: Kit) -> Parts:
    return Parts([Attention(kit, depth) for depth in kit.depths])
