"""A GRU cell and its derivative, which autograd would take in many more steps."""

from typing import Any

import torch
from torch import Tensor

from drej_core.ops.aggregation import first_order


def gru(m: Tensor, h: Tensor, weights: Tensor, biases: Tensor) -> Tensor:
    """Six stacked maps give the reset, the update and the new state from m, and then from h."""
    return _Gru.apply(m, h, weights, biases)


class _Gru(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, m: Tensor, h: Tensor, weights: Tensor, biases: Tensor) -> Tensor:
        w, b = weights.unbind(), biases.unbind()
        reset = torch.addmm(b[0] + b[3], m, w[0]).addmm_(h, w[3]).sigmoid_()
        update = torch.addmm(b[1] + b[4], m, w[1]).addmm_(h, w[4]).sigmoid_()
        recalled = torch.addmm(b[5], h, w[5])
        new = _tanh_(torch.addmm(b[2], m, w[2]).addcmul_(reset, recalled))
        ctx.save_for_backward(m, h, weights, reset, update, recalled, new)
        return torch.lerp(new, h, update)

    @staticmethod
    @first_order
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        m, h, weights, reset, update, recalled, new = ctx.saved_tensors
        m_grad, h_grad = torch.zeros_like(m), grad * update
        new_grad = grad - h_grad
        update_grad = (h - new).mul_(new_grad).mul_(update)
        new_grad.addcmul_(new_grad * new, new, value=-1)  # tanh′ = 1 − tanh²
        recalled_grad = new_grad * reset
        reset_grad = (new_grad - recalled_grad).mul_(reset).mul_(recalled)

        grads = (reset_grad, update_grad, new_grad, reset_grad, update_grad, recalled_grad)
        sources = [(m.t(), m_grad)] * 3 + [(h.t(), h_grad)] * 3
        weight_grads = []
        for (source, source_grad), back, map_grad in zip(sources, weights.mT, grads, strict=True):
            source_grad.addmm_(map_grad, back)
            weight_grads.append(source.mm(map_grad))
        from_m = [map_grad.sum(0) for map_grad in grads[:3]]
        bias_grads = [*from_m, *from_m[:2], grads[5].sum(0)]
        return m_grad, h_grad, torch.stack(weight_grads), torch.stack(bias_grads)


def _tanh_(x: Tensor) -> Tensor:
    """2·sigmoid(2x) − 1, in place: half the time of torch's tanh on an AMD CPU."""
    squashed = x.add_(x).sigmoid_()
    return squashed.add_(squashed).sub_(1)
