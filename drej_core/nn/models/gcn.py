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
        self.dropout = make.layer_dropout(depth)
        self.linear, self.bias, self.gates = Linear(weight), make.layer_bias(), make.gates()

    def forward(self, h: Features, graph: GraphOperators) -> Tensor:
        z = self.linear(self.dropout(h))  # z = Wh
        mixed = self.gates.around(graph.normalised, z)  # Âz; with RM, z + gate · Âz
        return mixed.add_(self.bias).relu_()


class LogitLayer(nn.Module):
    """ÂhW + b: the last layer, where there is no classifier."""

    def __init__(self, make: Factory, depth: int) -> None:
        super().__init__()
        self.dropout = nn.Identity() if make.reads_features(depth) else make.dropout()
        weight, self.bias = make.linear(make.width_into(depth), make.classes).parameters()
        self.linear, self.gates = Linear(weight), make.gates()

    def forward(self, h: Features, graph: GraphOperators) -> Tensor:
        return self.gates.around(graph.normalised, self.linear(self.dropout(h))) + self.bias


def convolution(make: Factory, depth: int, weight: nn.Parameter | None = None) -> nn.Module:
    """Past the first layer, `neighbours="knn"` takes near nodes in place of the graph's edges."""
    layer = DilatedKnnLayer if make.config.neighbours == "knn" and depth > 1 else GcnLayer
    return layer(make, depth, make.layer_weight(depth) if weight is None else weight)


def convolutions(make: Factory) -> list[nn.Module]:
    return [convolution(make, depth) for depth in make.depths]


def build(make: Factory) -> Stack:
    if make.config.classifier:
        return Stack(make, convolutions(make))
    *hidden, last = make.depths
    layers = [*(convolution(make, depth) for depth in hidden), LogitLayer(make, last)]
    return Stack(make, layers, ends_in_logits=True)
