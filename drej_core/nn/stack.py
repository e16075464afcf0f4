"""The one stack: features → encoder → K layers → classifier."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from drej_core.nn.blocks import Normalised, Residual
from drej_core.nn.factory import Factory
from drej_core.ops.features import Features
from drej_core.ops.operators import GraphOperators


class Output(NamedTuple):
    logits: Tensor  # a row for each node that was asked for
    embedding: Tensor  # a row for every node


class Stack(nn.Module):
    """A model whose layers read more than the last state overrides `propagate`."""

    classifier: nn.Module
    hop_weights: nn.Parameter | None  # of 0 to K hops, in a model that learns them

    def __init__(
        self,
        make: Factory,
        layers: Iterable[nn.Module],
        encoder: nn.Module | None = None,
        width: int | None = None,
        ends_in_logits: bool = False,
    ) -> None:
        """`width` is that of what `propagate` returns, if it is not the hidden width."""
        super().__init__()
        self.dropout, self.hop_weights = make.input_dropout(), None
        if encoder is None and make.config.residual:
            encoder = make.linear(make.features, make.width)
        self.encoder = encoder or nn.Identity()
        self.layers = nn.ModuleList(layers)
        for index, layer in enumerate(self.layers):
            if make.config.norm != "none" and (index or encoder):
                layer = Normalised(make.norm(self.width_into(index, make.width)), layer)
            if make.config.residual and not (ends_in_logits and index == len(self.layers) - 1):
                layer = Residual(make, layer)
            self.layers[index] = layer
        self.norm = nn.Identity() if ends_in_logits else make.norm(width or make.width)
        self.classifier = nn.Identity() if ends_in_logits else Classifier(make, width or make.width)

    def width_into(self, index: int, hidden: int) -> int:
        return hidden

    def forward(self, x: Features, graph: GraphOperators, nodes: Tensor | None = None) -> Output:
        embedding = self.propagate(self.encoder(self.dropout(x)), graph)
        h = self.norm(embedding)
        return Output(self.classifier(h if nodes is None else h.index_select(0, nodes)), embedding)

    def propagate(self, h: Tensor, graph: GraphOperators) -> Tensor:
        for layer in self.layers:
            h = layer(h, graph)
        return h

    def penalty(self, h: Tensor, graph: GraphOperators) -> Tensor | float:
        """What the model adds to the loss, from the embedding."""
        return 0.0

    def layer_shares(self, states: list[Tensor]) -> Tensor | None:
        """Nodes × layers, for a model in which each node chooses among the layers."""
        return None


class Classifier(nn.Module):
    def __init__(self, make: Factory, width: int) -> None:
        super().__init__()
        self.dropout = make.dropout()
        self.weight, self.bias = make.linear(width, make.classes).parameters()

    def forward(self, h: Tensor) -> Tensor:
        # Held class by class, as a softmax is ten times quicker down long rows.
        return torch.addmm(self.bias[:, None], self.weight.T, self.dropout(h).T).T
