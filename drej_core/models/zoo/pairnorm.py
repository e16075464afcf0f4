"""PairNorm: a convolution after which the nodes are spread out again."""

from collections.abc import Sequence

from torch import Tensor

from drej_core.models.gates import Gate
from drej_core.models.kit import Kit
from drej_core.models.parts import Layer, Parts, Pass


class PairNormLayer(Layer):
    """h′ = ReLU(z / √(mean ‖z‖²)), z = ÃhW with centred columns; a bias would be centred away"""

    def __init__(self, kit: Kit, depth: int) -> None:
        super().__init__()
        self.linear = kit.layer_linear(depth, bias=None)
        self.adjacency = kit.looped(symmetric=False)

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        z = gates[0].fused(self.adjacency, self.linear(run.drop(h)))
        z = z - z.mean(dim=0)
        flat = z.view(-1)
        return (z * (flat.dot(flat) / len(z) + 1e-5).rsqrt()).relu_()


def build(kit: Kit) -> Parts:
    return Parts([PairNormLayer(kit, depth) for depth in kit.depths])
