"""Jumping knowledge: GCN layers, all of which the classifier reads."""

import torch
from torch import Tensor, nn

from drej_core.nn.basics import Linear
from drej_core.nn.factory import Factory
from drej_core.nn.models.gcn import convolutions
from drej_core.nn.stack import Stack
from drej_core.ops.operators import GraphOperators


class JumpingKnowledge(Stack):
    def __init__(self, make: Factory) -> None:
        how, layers = make.config.readout, convolutions(make)
        readout = LstmAttention(make) if how == "lstm" else _READOUTS[how]()
        super().__init__(make, layers, width=len(layers) * make.width if how == "concat" else None)
        self.readout = readout

    def propagate(self, h: Tensor, graph: GraphOperators) -> Tensor:
        states = []
        for layer in self.layers:  # GCN layers
            h = layer(h, graph)
            states.append(h)
        return self.readout(states)

    def layer_shares(self, states: list[Tensor]) -> Tensor | None:
        return self.readout.shares(states)


class Concatenation(nn.Module):
    def forward(self, states: list[Tensor]) -> Tensor:
        return torch.cat(states, dim=1)

    def shares(self, states: list[Tensor]) -> Tensor | None:
        return None


class Maximum(nn.Module):
    """The element-wise maximum over the layers."""

    def forward(self, states: list[Tensor]) -> Tensor:
        return torch.stack(states).amax(dim=0)

    def shares(self, states: list[Tensor]) -> Tensor:
        largest = self(states)
        wins = ((torch.stack(states) == largest) & (largest > 0)).sum(dim=2).T
        return wins / wins.sum(dim=1, keepdim=True).clamp(min=1)


class LstmAttention(nn.Module):
    """A mean over the layers, weighted for each node by a bidirectional LSTM."""

    def __init__(self, make: Factory) -> None:
        super().__init__()
        width = make.width
        # Made on "meta" and filled here, to leave torch's global generator alone.
        self.lstm = nn.LSTM(width, width, bidirectional=True, device="meta", dtype=torch.float32)
        self.lstm.to_empty(device="cpu")
        for weight in self.lstm.parameters():
            weight.data.copy_(torch.tensor(make.rng.uniform(-1, 1, weight.shape) / width**0.5))
        self.scorer = Linear(make.glorot(2 * width, 1))

    def forward(self, states: list[Tensor]) -> Tensor:
        return (self.shares(states).T[:, :, None] * torch.stack(states)).sum(dim=0)

    def shares(self, states: list[Tensor]) -> Tensor:
        return self.scorer(self.lstm(torch.stack(states))[0]).softmax(dim=0)[:, :, 0].T


_READOUTS: dict[str, type[Concatenation | Maximum]] = {"concat": Concatenation, "max": Maximum}
build = JumpingKnowledge
