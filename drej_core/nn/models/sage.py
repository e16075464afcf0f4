"""GraphSAGE with the pooling aggregate."""

from torch import Tensor, nn

from drej_core.nn.basics import Linear
from drej_core.nn.factory import Factory
from drej_core.nn.stack import Stack
from drej_core.ops.features import Features
from drej_core.ops.operators import GraphOperators


class SageLayer(nn.Module):
    """h′ = ReLU(hW_s + gate · mW_n + b), m = max over neighbours of ReLU(hW_p + b_p)"""

    def __init__(self, make: Factory, depth: int) -> None:
        super().__init__()
        self.dropout, self.gates = make.layer_dropout(depth), make.gates()
        self.own, self.bias = Linear(make.layer_weight(depth)), make.layer_bias()
        self.pool = Linear(make.layer_weight(depth), make.layer_bias())
        self.message = Linear(make.square())

    def forward(self, h: Features, graph: GraphOperators) -> Tensor:
        h = self.dropout(h)
        neighbours = graph.ring(1, "max", self.gates.holds_scale)
        m = neighbours(self.pool(h).relu())
        return self.gates.blend(self.own(h), self.message(m)).add_(self.bias).relu_()


def build(make: Factory) -> Stack:
    return Stack(make, [SageLayer(make, depth) for depth in make.depths])
