"""PairNorm: a convolution after which the nodes are spread out again."""

from collections.abc import Sequence

from torch import Tensor

from drej_core.nn.gates import Gate
from drej_core.nn.kit import Kit
from drej_core.nn.parts import Layer, Parts, Pass


class PairNormLayer(Layer):
    """h′ = ReLU(s · z / √(mean ‖z‖²)), z = ÃhW with centred columns, so it needs no bias"""

    def __init__(self, kit: Kit, depth: int) -> None:
        super().__init__()
        self.linear = kit.layer_linear(depth, bias=None)
        self.adjacency = kit.looped(symmetric=False)
        self.scale = kit.config.pairnorm_scale
        # With W = I, a ReLU on centred values would cut the same lower half at every layer. Two
        # deviations of lift let the layer start as the identity; the next one centres it away.
        lifted = kit.recipe.identity_start and depth < kit.config.layers
        self.lift = 2 * self.scale / kit.config.hidden**0.5 if lifted else 0.0

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        z = gates[0].fused(self.adjacency, self.linear(run.drop(h)))
        z = z - z.mean(dim=0)
        flat = z.view(-1)
        return (z * (self.scale / (flat.dot(flat) / len(z) + 1e-5).sqrt())).add_(self.lift).relu_()


def build(kit: Kit) -> Parts:
    return Parts([PairNormLayer(kit, depth) for depth in kit.depths])
