"""The control, which ignores the edges."""

from collections.abc import Sequence

from torch import Tensor, nn

from drej_core.nn.gates import Gate
from drej_core.nn.kit import Kit
from drej_core.nn.parts import Layer, Linear, Parts, Pass


class Dense(Layer):
    """h′ = ReLU(hW + b)"""

    def __init__(self, linear: Linear) -> None:
        super().__init__()
        self.linear = linear

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        return self.linear(run.drop(h)).add_(self.linear.bias).relu_()


class Projection(nn.Module):
    """h(0) = ReLU(xW + b), for models whose layers all work at the hidden width."""

    def __init__(self, kit: Kit) -> None:
        super().__init__()
        self.dense = Dense(kit.linear(kit.features.width, kit.config.hidden))

    def forward(self, x: Tensor, run: Pass) -> Tensor:
        return self.dense.forward(x, (), run)


def build(kit: Kit) -> Parts:
    return Parts([Dense(kit.layer_linear(depth)) for depth in kit.depths])
