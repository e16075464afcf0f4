"""Runs layers that know their own derivative, forwards and backwards, as one step for autograd."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from drej_core.nn.gates import Gate
from drej_core.nn.parts import Layer, Linear, Pass
from drej_core.ops.dense import affine
from drej_core.ops.dropout import dropout_mask

Gradients = tuple[Tensor, Tensor, Sequence[Tensor]]  # of hW, of the bias, and of each gate's share


class Convolution(Layer):
    """A layer that reads its input h only through hW."""

    def __init__(self, linear: Linear) -> None:
        super().__init__()
        self.linear = linear

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        return Chain([self])(h, torch.stack([gate.share for gate in gates]), run)

    def narrowed(self, nodes: Tensor) -> "Convolution":
        """The layer for a pass that reads only these nodes; it may give their rows alone."""
        return self

    def step(
        self, h: Tensor, weight: Tensor | None, bias: Tensor, shares: list[float]
    ) -> tuple[Tensor, Any]:
        """The next state, and what `step_back` will need. Without a weight, h is already hW."""
        raise NotImplementedError

    def step_back(self, grad: Tensor, kept: Any, /) -> Gradients:
        """From the gradient of the next state, which it may overwrite."""
        raise NotImplementedError


class Chain:
    """Convolutions, each on the output of the one before.

    The backward pass adds to the `grad` of the weights and biases itself, which saves a twentieth
    of a deep network's time. So ask for their gradients with `backward`, not `torch.autograd.grad`.
    """

    def __init__(self, layers: Sequence[Convolution]) -> None:
        self.layers, self.first = layers, layers[0].linear
        self._narrowed: tuple[Tensor, Chain] | None = None
        self.steps = [layer.step for layer in layers]
        self.steps_back = [layer.step_back for layer in layers]
        self.weights = [None, *(layer.linear.weight for layer in layers[1:])]
        self.biases = [layer.linear.bias for layer in layers]

    def narrowed(self, nodes: Tensor) -> "Chain":
        if self._narrowed is None or self._narrowed[0] is not nodes:
            self._narrowed = nodes, Chain([*self.layers[:-1], self.layers[-1].narrowed(nodes)])
        return self._narrowed[1]

    def __call__(self, h: Tensor, shares: Tensor, run: Pass) -> Tensor:
        """`shares` has the gates' shares, layer by layer."""
        z = self.first(run.drop(h))  # left to autograd, as h may be the features
        if torch.is_grad_enabled():
            return _Chained.apply(self, run, z, shares)
        return self.forward(z, shares, run, None)

    def forward(self, h: Tensor, shares: Tensor, run: Pass, tape: list[Any] | None) -> Tensor:
        rng, mask = run.rng if run.layer_dropout else None, None
        by_layer = shares.view(len(self.steps), -1).tolist()
        for step, weight, bias, share in zip(
            self.steps, self.weights, self.biases, by_layer, strict=True
        ):
            if rng is not None and weight is not None:
                mask = dropout_mask(h, run.layer_dropout, rng)
                h = h * mask
            output, kept = step(h, weight, bias, share)
            if tape is not None:
                tape.append((h, mask, kept))
            h = output
        return h

    def backward(self, grad: Tensor, tape: list[Any]) -> tuple[Tensor, list[Tensor]]:
        """The gradients of the first layer's hW and of the shares."""
        share_grads: list[Tensor] = []
        if learns := self.biases[0].requires_grad:
            for parameter in (*self.weights, *self.biases):
                if parameter is not None and parameter.grad is None:
                    parameter.grad = torch.zeros_like(parameter)
        links: Any = zip(self.steps_back, self.weights, self.biases, tape, strict=True)
        for step_back, weight, bias, (h, mask, kept) in reversed(list(links)):
            grad, bias_grad, layer_share_grads = step_back(grad, kept)
            share_grads[:0] = layer_share_grads
            if learns:
                bias.grad.add_(bias_grad)
            if weight is not None:
                if learns:
                    weight.grad.addmm_(h.t(), grad)
                grad = affine(grad, weight.t(), None)
                if mask is not None:
                    grad.mul_(mask)
        return grad, share_grads


class _Chained(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, chain: Chain, run: Pass, z: Tensor, shares: Tensor) -> Tensor:
        ctx.chain, ctx.tape = chain, []
        # Another tensor on the same memory: were the tape to hold the output, it would hold itself.
        output = chain.forward(z, shares, run, ctx.tape).detach()
        ctx.save_for_backward(output, shares)
        return output

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[None, None, Tensor, Tensor | None]:
        _, shares = ctx.saved_tensors  # raises if a layer has changed the output in place
        z_grad, share_grads = ctx.chain.backward(grad.clone(), ctx.tape)
        return None, None, z_grad, torch.stack(share_grads).view_as(shares) if share_grads else None
