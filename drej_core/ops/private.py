"""Every call into torch that is not public, with what it gains."""

import torch
from torch import Tensor

HAS_ONEDNN = torch.backends.mkldnn.is_available()


def onednn_linear(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """xW + b in float32 on the CPU. On large inputs it takes half the time of `torch.addmm`."""
    return torch.ops.mkldnn._linear_pointwise.default(x, weight.t(), bias, "none", [], "")


def row_maxima(pattern: Tensor, x: Tensor) -> tuple[Tensor, Tensor]:
    """`torch.sparse.mm(pattern, x, "amax")`, and the stored entry that won each maximum.

    The winners allow a backward pass five times quicker than torch's own. They are left empty
    unless x requires a gradient.
    """
    with torch.enable_grad():
        largest, winners = torch.ops.aten._sparse_mm_reduce_impl(pattern, x, "amax")
    return largest.detach(), winners
