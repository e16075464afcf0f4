"""hW + b, for layers that bring their own derivative."""

import torch
from torch import Tensor

_FUSED_FROM_VALUES = 250_000  # below this, starting oneDNN's kernel costs more than it saves
_HAS_ONEDNN = torch.backends.mkldnn.is_available()


def affine(h: Tensor, weight: Tensor, bias: Tensor | None, relu: bool = False) -> Tensor:
    if h.numel() >= _FUSED_FROM_VALUES and h.is_cpu and _HAS_ONEDNN:
        # One pass over memory, where torch fills the output, multiplies and then rectifies.
        after = "relu" if relu else "none"
        return torch.ops.mkldnn._linear_pointwise.default(h, weight.t(), bias, after, [], "")
    z = h.mm(weight) if bias is None else torch.addmm(bias, h, weight)
    return z.relu_() if relu else z
