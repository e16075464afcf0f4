"""GCN with dense connections."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from drej_core.nn.gates import Gate
from drej_core.nn.kit import Kit
from drej_core.nn.parts import Layer, Parts, Pass
from drej_core.nn.zoo.gcn import convolution


class Concatenate(nn.Module):
    def forward(self, run: Pass) -> Tensor:
        return torch.cat(run.states, dim=1)


class DenseBlock(Layer):
    """h(k) = F([h(1), …, h(k − 1)])"""

    def __init__(self, kit: Kit, depth: int) -> None:
        super().__init__()
        width = kit.config.hidden
        self.branch = convolution(kit, depth, kit.linear((depth - 1) * width, width, rate=kit.slow))

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        return self.branch.forward(torch.cat(run.states, dim=1), gates, run)


def build(kit: Kit) -> Parts:
    layers = [convolution(kit, 1), *(DenseBlock(kit, depth) for depth in kit.depths[1:])]
    return Parts(layers, readout=Concatenate(), width=kit.config.layers * kit.config.hidden)
