"""Jumping knowledge: GCN layers, all of which the classifier reads."""

import torch
from torch import Tensor, nn

from drej_core.nn.kit import Kit
from drej_core.nn.parts import Parts, Pass
from drej_core.nn.zoo import gcn
from drej_core.nn.zoo.densegcn import Concatenate


class Maximum(nn.Module):
    """The element-wise maximum over the layers."""

    def forward(self, run: Pass) -> Tensor:
        states = torch.stack(run.states)
        largest = states.amax(dim=0)
        if run.tracing:
            wins = ((states == largest) & (largest > 0)).sum(dim=2).T
            run.layer_choice = wins / wins.sum(dim=1, keepdim=True).clamp(min=1)
        return largest


class LstmAttention(nn.Module):
    """A mean over the layers, weighted for each node by a bidirectional LSTM."""

    def __init__(self, kit: Kit) -> None:
        super().__init__()
        width = kit.config.hidden
        # Made on "meta" and filled here, to leave torch's global generator alone.
        self.lstm = nn.LSTM(width, width, bidirectional=True, device="meta", dtype=torch.float32)
        self.lstm.to_empty(device="cpu")
        for parameter in self.lstm.parameters():
            parameter.data.copy_(torch.tensor(kit.rng.uniform(-1, 1, parameter.shape) / width**0.5))
        self.scorer = kit.linear(2 * width, 1, bias=None)

    def forward(self, run: Pass) -> Tensor:
        states = torch.stack(run.states)
        weights = self.scorer(self.lstm(states)[0]).softmax(dim=0)
        run.layer_choice = weights.detach()[:, :, 0].T
        return (weights * states).sum(dim=0)


def build(kit: Kit) -> Parts:
    layers, config = gcn.build(kit).layers, kit.config
    if config.readout == "concat":
        return Parts(layers, readout=Concatenate(), width=config.layers * config.hidden)
    return Parts(layers, readout=Maximum() if config.readout == "max" else LstmAttention(kit))
