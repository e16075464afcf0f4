"""PairNorm: a convolution after which the nodes are spread out again."""

from torch import Tensor, nn

from drej_core.nn.basics import Linear
from drej_core.nn.factory import Factory
from drej_core.nn.stack import Stack
from drej_core.ops.features import Features
from drej_core.ops.operators import GraphOperators


class PairNormLayer(nn.Module):
    """h′ = ReLU(s · z / √(mean ‖z‖²)), z = ÃhW with centred columns, so it needs no bias"""

    def __init__(self, make: Factory, depth: int) -> None:
        super().__init__()
        self.dropout, self.gates = make.layer_dropout(depth), make.gates()
        self.linear, self.scale = Linear(make.layer_weight(depth)), make.config.pairnorm_scale
        # With W = I, a ReLU on centred values would cut the same lower half at every layer. Two
        # deviations of lift let the layer start as the identity; the next one centres it away.
        lifted = make.recipe.identity_start and depth < make.config.layers
        self.lift = 2 * self.scale / make.width**0.5 if lifted else 0.0

    def forward(self, h: Features, graph: GraphOperators) -> Tensor:
        z = self.gates.around(graph.looped_mean, self.linear(self.dropout(h)))
        z = z - z.mean(dim=0)
        spread = (z.flatten().dot(z.flatten()) / len(z) + 1e-5).sqrt()  # √(mean ‖z‖²)
        return (z * (self.scale / spread)).add_(self.lift).relu_()


def build(make: Factory) -> Stack:
    return Stack(make, [PairNormLayer(make, depth) for depth in make.depths])
