"""MADReg: a GCN whose loss rewards MADGap."""

from torch import Tensor, nn

from drej_core.nn.factory import Factory
from drej_core.nn.models.gcn import convolutions
from drej_core.nn.stack import Stack
from drej_core.ops.operators import GraphOperators


class MadReg(Stack):
    def __init__(self, make: Factory) -> None:
        super().__init__(make, convolutions(make))
        self.madgap_weight = make.config.madgap_weight

    def penalty(self, h: Tensor, graph: GraphOperators) -> Tensor | float:
        """−λ·MADGap, where MADGap = mean cosine of near pairs − mean cosine of far pairs."""
        if graph.near_less_far is None:
            return 0.0  # without far pairs there is no gap to reward
        unit = nn.functional.normalize(h, eps=1e-6)
        return -self.madgap_weight * (unit * (graph.near_less_far @ unit)).sum()


build = MadReg
