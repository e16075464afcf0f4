"""Highway GCN."""

from collections.abc import Sequence

import torch
from torch import Tensor

from drej_core.nn.gates import Gate
from drej_core.nn.kit import Kit
from drej_core.nn.parts import Layer, Parts, Pass
from drej_core.nn.zoo.gcn import convolution


class Highway(Layer):
    """h′ = T · F(h) + (1 − T) · h, T = sigmoid(hW_T + b_T)"""

    def __init__(self, kit: Kit, depth: int) -> None:
        super().__init__()
        self.branch = convolution(kit, depth)
        # T starts where RM's gates do: the authors' b_T = −4 barely opens in a run this short.
        self.scorer = kit.scorer(kit.config.hidden, kit.config.hidden, kit.gate_logit)

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        transform = self.scorer.affine(h).sigmoid_()
        if run.tracing:
            run.node_gates.append(transform.detach().mean(dim=1))
        return torch.lerp(h, self.branch.forward(h, gates, run), transform)


def build(kit: Kit) -> Parts:
    return Parts([convolution(kit, 1), *(Highway(kit, depth) for depth in kit.depths[1:])])
