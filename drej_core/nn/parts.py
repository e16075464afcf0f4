"""What a model is made of: linear maps, the state of one pass, and the slots of the stack."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import numpy as np
import torch
from torch import Tensor, nn

from drej_core.nn.gates import Gate
from drej_core.ops.dropout import dropout
from drej_core.ops.features import Features

T = TypeVar("T")
State = Tensor | Features  # the first layer reads the features, which support only `@`


class Linear(nn.Module):
    """h ↦ hW. A layer adds `bias` itself, where its equation puts it."""

    def __init__(self, weight: np.ndarray, bias: float | None, rate: float, bias_rate: float):
        super().__init__()
        self.weight = nn.Parameter(torch.tensor(weight, dtype=torch.float32))
        if bias is not None:
            self.bias = nn.Parameter(torch.full(weight.shape[1:], bias, dtype=torch.float32))
        self.rates = {"weight": rate, "bias": bias_rate}  # multiples of the learning rate
        self.starts_at_identity = False

    def __call__(self, h: State) -> Tensor:  # not `forward`: Module's dispatch is slow at this size
        return h @ self.weight

    def affine(self, h: Tensor) -> Tensor:
        return torch.addmm(self.bias, h, self.weight)


@dataclass
class Pass:
    """One forward pass: its randomness, and what it leaves for later layers and onlookers."""

    rng: np.random.Generator | None = None  # None outside training
    layer_dropout: float = 0.0
    tracing: bool = False
    start: Tensor = field(init=False)  # the encoder's output, h(0)
    states: list[Tensor] = field(default_factory=list)  # if tracing, or if the model reads them
    node_gates: list[Tensor] = field(default_factory=list)  # n values for each layer and γ
    layer_choice: Tensor | None = None  # n × K: how much JK takes from each layer
    wanted: Tensor | None = None  # in the last layer: the nodes that will be read, fewer than n
    _made: dict[Callable[[], Any], Any] = field(default_factory=dict)

    def once(self, make: Callable[[], T]) -> T:
        """`make()`, computed once in this pass: for layers that share their weights."""
        if make not in self._made:
            self._made[make] = make()
        return cast(T, self._made[make])

    def only_wanted(self, h: Tensor) -> Tensor:
        """The rows of h that will be read. A last layer may cut its work down to them."""
        if self.wanted is None or len(h) == len(self.wanted):
            return h
        return h.index_select(0, self.wanted)

    def drop(self, h: Tensor) -> Tensor:
        """Dropout on a layer's input, if the recipe has it. The features have had theirs."""
        if self.rng is None or isinstance(h, Features):
            return h
        return dropout(h, self.layer_dropout, self.rng)


class Layer(nn.Module):
    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        """The next state, n × width, from the last and this layer's gates (one for each γ).

        Without an encoder, the first layer's h is the features: pass it to a `Linear` first.
        """
        raise NotImplementedError


@dataclass
class Parts:
    """What a model's `build` returns."""

    layers: list[Layer]
    encoder: nn.Module | None = None  # (features, pass) → h(0)
    readout: nn.Module | None = None  # (pass) → the embedding, from all the states
    width: int | None = None  # of the embedding, if not the hidden width
    ends_in_logits: bool = False  # the last state needs no classifier
    penalty: Callable[[Tensor], Tensor] | None = None  # of the embedding; added to the loss
    chained: bool = False  # the layers are `Convolution`s that can run as one `Chain`
