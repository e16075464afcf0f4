"""GCN (Eq. 3), and the convolution that the residual and dense stacks wrap."""

from collections.abc import Sequence

from torch import Tensor

from drej_core.models.gates import Gate
from drej_core.models.kit import Kit
from drej_core.models.parts import Layer, Linear, Parts, Pass
from drej_core.models.zoo.knn import DilatedKnn


class GraphConv(Layer):
    """h′ = ReLU(ÂhW + b); with RM, ReLU((h + gate · Âh)W + b)"""

    def __init__(self, kit: Kit, linear: Linear) -> None:
        super().__init__()
        self.linear, self.adjacency = linear, kit.looped()

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        z = self.linear(run.drop(h))
        return gates[0].fused(self.adjacency, z).add_(self.linear.bias).relu_()


def convolution(kit: Kit, depth: int, linear: Linear | None = None) -> Layer:
    """A layer on the graph's edges or, past the first with `neighbours="knn"`, on near nodes."""
    linear = linear or kit.layer_linear(depth)
    if kit.config.neighbours == "knn" and depth > 1:
        return DilatedKnn(kit, depth, linear)
    return GraphConv(kit, linear)


def build(kit: Kit) -> Parts:
    return Parts([convolution(kit, depth) for depth in kit.depths])
