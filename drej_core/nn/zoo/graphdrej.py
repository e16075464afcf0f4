"""GraphDRej: dilated kernels with a rejection gate (Eqs. 5 and 10 to 12)."""

from collections.abc import Sequence

from torch import Tensor

from drej_core.nn.convolution import GatedConvolution
from drej_core.nn.gates import Gate
from drej_core.nn.kit import Kit
from drej_core.nn.parts import Parts, Pass
from drej_core.ops.linear import Gather


class DilatedLayer(GatedConvolution):
    """h′ = pool over γ of ReLU(W(h + gate(γ) · m(γ)) + b), where m(γ) aggregates the ring at γ.

    W is applied first, so that the rings are summed at the hidden width.
    """

    def __init__(self, kit: Kit, depth: int) -> None:
        config = kit.config
        rings = [ring_gather(kit, rate) for rate in config.dilations]
        averages = config.pooling == "mean" or len(rings) == 1
        held = kit.recipe.holds_scale
        keeps_constants = held and config.aggregate != "sum"
        super().__init__(kit.layer_linear(depth), rings, held, averages, keeps_constants)
        self.pooling = config.pooling
        if config.pooling == "attention" and not averages:
            self.attention = kit.scorer(config.hidden, 1)

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        kernels = super().forward(h, gates, run)
        return kernels if self.averages else self.pool(kernels)

    def pool(self, kernels: Tensor) -> Tensor:
        if self.pooling == "attention":
            return (self.attention(kernels).softmax(dim=0) * kernels).sum(dim=0)
        return kernels.amax(dim=0) if self.pooling == "max" else kernels.amin(dim=0)


def ring_gather(kit: Kit, rate: int) -> Gather:
    # Where the scale is held, (h + gate·h) / (1 + gate) leaves a node with no ring as it is.
    aggregate, fill_empty = kit.config.aggregate, kit.recipe.holds_scale
    if aggregate == "max":
        return kit.ring(rate, mean=False, fill_empty=fill_empty).gather_max
    return kit.ring_sums(rate, aggregate == "mean", fill_empty).gather


def build(kit: Kit) -> Parts:
    layers = [DilatedLayer(kit, depth) for depth in kit.depths]
    return Parts(list(layers), chained=layers[0].averages)
