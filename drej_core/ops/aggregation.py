"""Ways to turn the nodes' states into messages, and the gated blend of the two."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

Pullback = Callable[[Tensor], Tensor]  # from the messages' gradient to the states'


class Aggregation(ABC):
    """Call it on the states to get each node's message."""

    @property
    @abstractmethod
    def nbytes(self) -> int: ...

    @abstractmethod
    def gather(self, x: Tensor) -> tuple[Tensor, Pullback]:
        """The messages as a new tensor, unseen by autograd, and their derivative."""

    def __call__(self, x: Tensor) -> Tensor:
        if torch.is_grad_enabled() and x.requires_grad:
            return _Aggregate.apply(self, x)
        return self.gather(x.detach() if x.requires_grad else x)[0]


class LinearMap(Aggregation):
    """A constant matrix that knows its transpose, which is all that a backward pass needs."""

    @abstractmethod
    def times(self, x: Tensor) -> Tensor:
        """Ax as a new tensor, unseen by autograd."""

    @abstractmethod
    def transpose_times(self, x: Tensor) -> Tensor:
        """Aᵀx as a new tensor, unseen by autograd."""

    def gather(self, x: Tensor) -> tuple[Tensor, Pullback]:
        return self.times(x), self.transpose_times

    def __matmul__(self, x: Tensor) -> Tensor:
        return self(x)


def add_gated(x: Tensor, gate: Tensor, aggregation: Aggregation, holds_scale: bool) -> Tensor:
    """x + gate · aggregation(x), divided by 1 + gate if the scale is held. `gate` is one number.

    The message is never kept for the backward pass, which saves both time and memory.
    """
    if torch.is_grad_enabled():
        return _AddGated.apply(x, gate, aggregation, holds_scale)
    return _blend(x, aggregation(x), gate.item(), holds_scale)


def _blend(own: Tensor, other: Tensor, gate: float, holds_scale: bool) -> Tensor:
    """Overwrites `other`."""
    if holds_scale:
        return torch.lerp(own, other, gate / (1 + gate), out=other)
    return torch.add(own, other, alpha=gate, out=other)


def first_order(backward: Callable[[Any, Tensor], Any]) -> Callable[[Any, Tensor], Any]:
    """`once_differentiable`, but without its cost in an ordinary backward pass."""
    guarded = once_differentiable(backward)
    return lambda ctx, grad: (guarded if torch.is_grad_enabled() else backward)(ctx, grad)


class _Aggregate(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, aggregation: Aggregation, x: Tensor) -> Tensor:
        message, ctx.pullback = aggregation.gather(x)
        return message

    @staticmethod
    @first_order
    def backward(ctx: Any, grad: Tensor) -> tuple[None, Tensor]:
        return None, ctx.pullback(grad)


class _AddGated(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, x: Tensor, gate: Tensor, aggregation: Aggregation, holds_scale: bool
    ) -> Tensor:
        message, ctx.pullback = aggregation.gather(x)
        ctx.gate, ctx.holds_scale = gate.item(), holds_scale
        ctx.save_for_backward(x if gate.requires_grad else None)
        return _blend(x, message, ctx.gate, holds_scale)

    @staticmethod
    @first_order
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor | None, None, None]:
        """The gate's needs no message, as ⟨grad, Ax⟩ = ⟨Aᵀgrad, x⟩.

        A maximum is such a product too, once its winners are known.
        """
        [x], gate = ctx.saved_tensors, ctx.gate
        change, share, slope = ctx.pullback(grad), gate, 1.0
        if ctx.holds_scale:
            change, share, slope = change.sub_(grad), gate / (1 + gate), (1 + gate) ** -2
        gate_grad = None if x is None else change.view(-1).dot(x.reshape(-1)).mul_(slope)
        return torch.add(grad, change, alpha=share, out=change), gate_grad, None, None
