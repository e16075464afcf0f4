"""The layers of GCN and GraphDRej, each with its derivative.

On a few thousand nodes, autograd's bookkeeping adds half as much again to such a layer's time. So
these layers bring their own backward pass, and `Chain` makes a row of them one step for autograd.
"""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import torch
from torch import Tensor

from drej_core.nn.chain import Convolution, Gradients
from drej_core.nn.parts import Linear
from drej_core.ops.dense import affine
from drej_core.ops.linear import Gather, blend
from drej_core.ops.sparse import SparseMatrix

_through_relu = torch.ops.aten.threshold_backward.default
_through_relu_into = torch.ops.aten.threshold_backward.grad_input


class PlainConvolution(Convolution):
    """h′ = ReLU(AhW + b)"""

    def __init__(self, linear: Linear, matrix: SparseMatrix) -> None:
        super().__init__(linear)
        self.matrix = matrix

    def narrowed(self, nodes: Tensor) -> Convolution:
        return PlainConvolution(self.linear, self.matrix.only_rows(nodes))

    def step(
        self, h: Tensor, weight: Tensor | None, bias: Tensor, shares: list[float]
    ) -> tuple[Tensor, Any]:
        m = self.matrix.times(h)
        output = m.add_(bias).relu_() if weight is None else affine(m, weight, bias, relu=True)
        return output, output

    def step_back(self, grad: Tensor, output: Any) -> Gradients:
        _through_relu_into(grad, output, 0, grad_input=grad)
        return self.matrix.transpose_times(grad), grad.sum(0), ()


class GatedConvolution(Convolution):
    """Each kernel is ReLU(z + gate · m + b), where z = hW and m gathers z in the kernel's way.

    If the scale is held, z + gate · m is divided by 1 + gate. The output is the kernels' mean or,
    unless `averages`, all of them stacked. With `keeps_constants`, z + gate · m shifts as z does,
    so b is added once, to z.
    """

    def __init__(
        self,
        linear: Linear,
        gathers: list[Gather],
        holds_scale: bool,
        averages: bool = True,
        keeps_constants: bool = False,
    ) -> None:
        super().__init__(linear)
        self.gathers, self.holds_scale, self.averages = gathers, holds_scale, averages
        self.keeps_constants = keeps_constants

    def step(
        self, h: Tensor, weight: Tensor | None, bias: Tensor, shares: list[float]
    ) -> tuple[Tensor, Any]:
        if self.keeps_constants:
            z = h + bias if weight is None else affine(h, weight, bias)
        else:
            z = h if weight is None else affine(h, weight, None)
        kernels, unblends = [], []
        for gather, share in zip(self.gathers, shares, strict=True):
            blended, unblend = blend(gather, z, share, self.holds_scale)
            kernels.append((blended if self.keeps_constants else blended.add_(bias)).relu_())
            unblends.append(unblend)
        return average(kernels) if self.averages else torch.stack(kernels), (kernels, unblends)

    def step_back(self, grad: Tensor, kept: Any) -> Gradients:
        kernels, unblends = kept
        count = len(kernels)
        grads = [grad.mul_(1 / count) if count > 1 else grad] * count if self.averages else grad
        z_grads, bias_grads, share_grads = [], [], []
        for kernel_grad, kernel, unblend in zip(grads, kernels, unblends, strict=True):
            blended_grad = _through_relu(kernel_grad, kernel, 0)
            if not self.keeps_constants:
                bias_grads.append(blended_grad.sum(0))
            z_grad, share_grad = unblend(blended_grad)
            z_grads.append(z_grad)
            share_grads.append(share_grad)
        z_grad = reduce(Tensor.add_, z_grads)
        return z_grad, reduce(Tensor.add_, bias_grads) if bias_grads else z_grad.sum(0), share_grads


def average(kernels: Sequence[Tensor]) -> Tensor:
    mean = kernels[0]
    for count, kernel in enumerate(kernels[1:], start=2):
        mean = torch.lerp(mean, kernel, 1 / count)
    return mean
