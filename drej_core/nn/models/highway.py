"""Highway GCN."""

import torch
from torch import Tensor, nn

from drej_core.nn.factory import Factory
from drej_core.nn.gates import NodeGate
from drej_core.nn.models.gcn import convolution
from drej_core.nn.stack import Stack
from drej_core.ops.operators import GraphOperators


class HighwayLayer(nn.Module):
    """h′ = T · F(h) + (1 − T) · h, T = sigmoid(hW_T + b_T)"""

    def __init__(self, make: Factory, depth: int) -> None:
        super().__init__()
        self.branch, self.node_gate = convolution(make, depth), NodeGate()
        # T starts where RM's gates do: the authors' b_T = −4 barely opens in a run this short.
        self.scorer = make.scorer(make.width, make.width, make.gate_logit)

    def forward(self, h: Tensor, graph: GraphOperators) -> Tensor:
        transform = self.node_gate(self.scorer(h))
        new = self.branch(h, graph)  # a GCN layer
        return torch.lerp(h, new, transform)


def build(make: Factory) -> Stack:
    first = convolution(make, 1)
    return Stack(make, [first, *(HighwayLayer(make, depth) for depth in make.depths[1:])])
