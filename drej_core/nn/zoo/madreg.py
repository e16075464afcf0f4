"""MADReg: a GCN whose loss rewards MADGap."""

from torch import Tensor, nn

from drej_core.nn.kit import Kit
from drej_core.nn.parts import Parts
from drej_core.nn.zoo import gcn
from drej_core.ops.operators import operator
from drej_core.structure.pairs import near_and_far_pairs


def build(kit: Kit) -> Parts:
    parts = gcn.build(kit)
    near, far = near_and_far_pairs(kit.source)
    if not (near.nnz and far.nnz):
        return parts  # without far pairs there is no gap to reward
    contrast = operator(kit.source, near - far, kit.device, kit.arranged)
    weight = kit.config.madgap_weight

    def penalty(h: Tensor) -> Tensor:
        """−λ·MADGap, where MADGap = mean cosine of near pairs − mean cosine of far pairs."""
        unit = nn.functional.normalize(h, eps=1e-6)
        return -weight * (unit * (contrast @ unit)).sum()

    parts.penalty = penalty
    return parts
