"""The control, which ignores the edges."""

from torch import Tensor, nn

from drej_core.nn.basics import Linear
from drej_core.nn.factory import Factory
from drej_core.nn.stack import Stack
from drej_core.ops.features import Features
from drej_core.ops.operators import GraphOperators


class MlpLayer(nn.Module):
    """h′ = ReLU(hW + b)"""

    def __init__(self, make: Factory, depth: int) -> None:
        super().__init__()
        self.dropout = make.layer_dropout(depth)
        self.linear = Linear(make.layer_weight(depth), make.layer_bias())

    def forward(self, h: Features, graph: GraphOperators) -> Tensor:
        return self.linear(self.dropout(h)).relu()


def projection(make: Factory) -> nn.Sequential:
    """h(0) = ReLU(xW + b), for models whose layers all work at the hidden width."""
    return nn.Sequential(make.linear(make.features, make.width), nn.ReLU())


def predictor(make: Factory) -> nn.Sequential:
    """A two-layer MLP's logits, for models that predict first and propagate after."""
    return projection(make).extend([make.dropout(), make.linear(make.width, make.classes)])


def build(make: Factory) -> Stack:
    return Stack(make, [MlpLayer(make, depth) for depth in make.depths])
