"""Constant linear maps that know their transpose, which is all that a backward pass needs."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

Pullback = Callable[[Tensor], Tensor]  # from the output's gradient to the input's
Gather = Callable[[Tensor], tuple[Tensor, Pullback]]  # from the states to each node's message


class LinearMap(ABC):
    @property
    @abstractmethod
    def nbytes(self) -> int: ...

    @abstractmethod
    def times(self, x: Tensor) -> Tensor:
        """Ax as a new tensor, unseen by autograd."""

    @abstractmethod
    def transpose_times(self, x: Tensor) -> Tensor:
        """Aᵀx as a new tensor, unseen by autograd."""

    def gather(self, x: Tensor) -> tuple[Tensor, Pullback]:
        return self.times(x), self.transpose_times

    def __matmul__(self, x: Tensor) -> Tensor:
        return gathered(self.gather, x)


def gathered(gather: Gather, x: Tensor) -> Tensor:
    """The messages, as one step for autograd."""
    return _Gathered.apply(gather, x) if torch.is_grad_enabled() else gather(x)[0]


def blend(
    gather: Gather, x: Tensor, share: float, convex: bool
) -> tuple[Tensor, Callable[[Tensor], tuple[Tensor, Tensor]]]:
    """x + share·m or, if convex, (1 − share)·x + share·m, where m = gather(x).

    The pullback gives the gradients of x and of the share. It needs no m, as ⟨g, Ax⟩ = ⟨Aᵀg, x⟩;
    a maximum is such a product too, once its winners are known.
    """
    m, scatter = gather(x)

    def pullback(grad: Tensor) -> tuple[Tensor, Tensor]:
        change = scatter(grad).sub_(grad) if convex else scatter(grad)
        share_grad = change.view(-1).dot(x.reshape(-1))
        return torch.add(grad, change, alpha=share, out=change), share_grad

    mixed = torch.lerp(x, m, share, out=m) if convex else torch.add(x, m, alpha=share, out=m)
    return mixed, pullback


def blended(gather: Gather, x: Tensor, share: Tensor, convex: bool) -> Tensor:
    """`blend`, as one step for autograd."""
    return _Blended.apply(gather, x, share, convex)


class _Gathered(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, gather: Gather, x: Tensor) -> Tensor:
        message, ctx.pullback = gather(x)
        return message

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[None, Tensor]:
        return None, ctx.pullback(grad)


class _Blended(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, gather: Gather, x: Tensor, share: Tensor, convex: bool) -> Tensor:
        mixed, ctx.pullback = blend(gather, x, float(share), convex)
        ctx.save_for_backward(x if share.requires_grad else None)
        return mixed

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        _ = ctx.saved_tensors  # raises if a layer has changed x in place
        return None, *ctx.pullback(grad), None
