"""DeepGCNs' max-relative convolution on dilated nearest neighbours."""

from collections.abc import Sequence

from torch import Tensor

from drej_core import limits
from drej_core.nn.gates import Gate
from drej_core.nn.kit import Kit
from drej_core.nn.parts import Layer, Linear, Pass
from drej_core.ops.neighbours import nearest, take_max

RANDOM_RANKS_CHANCE = 0.2


class DilatedKnn(Layer):
    """h′ = ReLU(hW + gate · max(h(u) − h(v))W′ + b), over every d-th of the k·d nearest nodes u"""

    def __init__(self, kit: Kit, depth: int, linear: Linear) -> None:
        super().__init__()
        n = kit.source.num_nodes
        limits.check_limit(
            "nodes for k-NN layers, which compare all pairs", n, limits.MAX_KNN_NODES
        )
        self.size = min(kit.config.knn_size, n)
        self.dilation = min(depth - 1, n // self.size)
        self.linear = linear
        self.relative = kit.scorer(linear.weight.shape[0], kit.config.hidden)

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        candidates = nearest(h, self.size * self.dilation)
        if run.rng is not None and run.rng.random() < RANDOM_RANKS_CHANCE:
            chosen = candidates[:, run.rng.permutation(candidates.shape[1])[: self.size]]
        else:
            chosen = candidates[:, :: self.dilation]
        message = self.relative(run.drop(take_max(h, chosen) - h))
        return (self.linear(run.drop(h)) + gates[0].value * message + self.linear.bias).relu_()
