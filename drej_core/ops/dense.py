"""hW + b, through oneDNN where that is quicker."""

from typing import Any

import torch
from torch import Tensor

from drej_core.ops.aggregation import LinearMap
from drej_core.ops.private import HAS_ONEDNN, onednn_linear

# On less, starting oneDNN's kernel, or transposing h for W's gradient, costs more than it saves.
_LEAST_PRODUCTS, _LEAST_WIDTH_FOR_GRADIENT = 2_000_000, 64


def linear(h: Tensor | LinearMap, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`weight` is inputs × outputs. Sparse features come as a `LinearMap`."""
    if isinstance(h, Tensor) and _suits_onednn(h, weight):
        return _Linear.apply(h, weight, bias)
    product = h @ weight
    return product if bias is None else product.add_(bias)


def _suits_onednn(h: Tensor, weight: Tensor) -> bool:
    return (
        h.numel() * weight.shape[1] >= _LEAST_PRODUCTS
        and HAS_ONEDNN
        and h.is_cpu
        and h.ndim == 2
        and h.layout is torch.strided
        and h.dtype is weight.dtype is torch.float32
        and not torch.is_autocast_enabled("cpu")
    )


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, h: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(h, weight)
        return onednn_linear(h, weight, bias)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        h, weight = ctx.saved_tensors
        for_h, for_weight, for_bias = ctx.needs_input_grad
        product = linear if min(weight.shape) >= _LEAST_WIDTH_FOR_GRADIENT else torch.mm
        return (
            linear(grad, weight.T) if for_h else None,
            product(h.T, grad) if for_weight else None,
            grad.sum(0) if for_bias else None,
        )
