"""GCN (Eq. 3), and the convolution that the residual and dense stacks wrap."""

from drej_core.nn.convolution import GatedConvolution, PlainConvolution
from drej_core.nn.kit import Kit
from drej_core.nn.parts import Layer, Linear, Parts
from drej_core.nn.zoo.knn import DilatedKnn


def convolution(kit: Kit, depth: int, linear: Linear | None = None) -> Layer:
    """h′ = ReLU(ÂhW + b); with RM, ReLU((h + gate · Âh)W + b)

    Past the first layer, `neighbours="knn"` takes near nodes in place of the graph's edges.
    """
    linear = linear or kit.layer_linear(depth)
    if kit.config.neighbours == "knn" and depth > 1:
        return DilatedKnn(kit, depth, linear)
    if kit.config.rejection:
        return GatedConvolution(linear, [kit.looped().gather], kit.recipe.holds_scale)
    return PlainConvolution(linear, kit.looped())


def build(kit: Kit) -> Parts:
    layers = [convolution(kit, depth) for depth in kit.depths]
    return Parts(layers, chained=kit.config.neighbours != "knn")
