"""SGC: a linear map, and then K averagings."""

from torch import Tensor, nn

from drej_core.nn.basics import Linear
from drej_core.nn.factory import Factory
from drej_core.nn.stack import Stack
from drej_core.ops.operators import GraphOperators


class AveragingStep(nn.Module):
    """z′ = Âz"""

    def __init__(self, make: Factory) -> None:
        super().__init__()
        self.gates = make.gates()

    def forward(self, z: Tensor, graph: GraphOperators) -> Tensor:
        return self.gates.around(graph.normalised, z)  # Âz; with RM, z + gate · Âz


class Sgc(Stack):
    """Â…ÂxW + b. W comes first, so the averagings run at the width of the classes."""

    def __init__(self, make: Factory) -> None:
        weight, bias = make.linear(make.features, make.classes).parameters()
        steps = [AveragingStep(make) for _ in make.depths]
        super().__init__(make, steps, Linear(weight), ends_in_logits=True)
        self.bias = bias

    def propagate(self, h: Tensor, graph: GraphOperators) -> Tensor:
        return super().propagate(h, graph) + self.bias


build = Sgc
