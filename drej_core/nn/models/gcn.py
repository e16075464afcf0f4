"""GCN (Eq. 3), and the convolution that the residual and dense stacks wrap."""

from torch import Tensor, nn

from drej_core.nn.basics import Linear
from drej_core.nn.factory import Factory
from drej_core.nn.models.knn import DilatedKnnLayer
from drej_core.nn.stack import Stack
from drej_core.ops.features import Features
from drej_core.ops.operators import GraphOperators


class GcnLayer(nn.Module):
    """h′ = ReLU(ÂhW + b); with RM, ReLU((h + gate · Âh)W + b)"""

    def __init__(self, make: Factory, depth: int, weight: nn.Parameter) -> None:
        super().__init__()
        self.dropout = make.layer_dropout(reads_features=depth == 1)
        self.linear, self.bias, self.gates = Linear(weight), make.layer_bias(), make.gates()

    def forward(self, h: Features, graph: GraphOperators) -> Tensor:
        z = self.linear(self.dropout(h))  # z = Wh
        mixed = self.gates.around(graph.normalised, z)  # Âz; with RM, z + gate · Âz
        return mixed.add_(self.bias).relu_()


def convolution(make: Factory, depth: int, weight: nn.Parameter | None = None) -> nn.Module:
    """Past the first layer, `neighbours="knn"` takes near nodes in place of the graph's edges."""
    layer = DilatedKnnLayer if make.config.neighbours == "knn" and depth > 1 else GcnLayer
    return layer(make, depth, make.layer_weight(depth) if weight is None else weight)


def convolutions(make: Factory) -> list[nn.Module]:
    return [convolution(make, depth) for depth in make.depths]


def build(make: Factory) -> Stack:
    return Stack(make, convolutions(make))
