"""GraphSAGE with the pooling aggregate."""

from collections.abc import Sequence

from torch import Tensor

from drej_core.nn.gates import Gate
from drej_core.nn.kit import Kit
from drej_core.nn.parts import Layer, Parts, Pass


class SageLayer(Layer):
    """h′ = ReLU(hW_s + gate · mW_n + b), m = max over neighbours of ReLU(hW_p + b_p)"""

    def __init__(self, kit: Kit, depth: int) -> None:
        super().__init__()
        self.own, self.pool = kit.layer_linear(depth), kit.layer_linear(depth)
        self.message = kit.square(bias=None)
        self.neighbours = kit.ring(1, mean=False, fill_empty=kit.recipe.holds_scale)

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        dropped = run.drop(h)
        m = self.neighbours.max(self.pool(dropped).add_(self.pool.bias).relu_())
        return gates[0].combine(self.own(dropped), self.message(m)).add_(self.own.bias).relu_()


def build(kit: Kit) -> Parts:
    return Parts([SageLayer(kit, depth) for depth in kit.depths])
