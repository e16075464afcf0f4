"""The gated graph neural network."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from drej_core.nn.gates import Gate
from drej_core.nn.kit import Kit
from drej_core.nn.parts import Layer, Parts, Pass
from drej_core.nn.zoo.mlp import Projection
from drej_core.ops.gru import gru


class GruStep(Layer):
    """h′ = GRU(gate · Σ h(u)W over the neighbours u, h)"""

    def __init__(self, kit: Kit) -> None:
        super().__init__()
        width = kit.config.hidden
        self.message, self.neighbours = kit.square(bias=None), kit.ring(1, mean=False)
        # A map for each of reset, update and new: whole blocks squash quicker than slices.
        self.from_message = [kit.linear(width, width) for _ in range(3)]
        biases = (0.0, -kit.gate_logit, 0.0)  # a deep cell starts by keeping most of its state
        self.from_state = [kit.linear(width, width, bias) for bias in biases]
        self.cell = nn.ModuleList(self.from_message + self.from_state)

    def forward(self, h: Tensor, gates: Sequence[Gate], run: Pass) -> Tensor:
        m, h = run.only_wanted(self.neighbours @ run.drop(h)), run.only_wanted(h)
        if gates[0].rejects:
            m = gates[0].value * m
        return gru(m, h, *run.once(self.maps))

    def maps(self) -> tuple[Tensor, Tensor]:
        """The cell's weights and biases. W goes into those that read the message, not into m."""
        weights = [self.message.weight.mm(linear.weight) for linear in self.from_message]
        weights += [linear.weight for linear in self.from_state]
        biases: list[Tensor] = [linear.bias for linear in self.from_message + self.from_state]
        return torch.stack(weights), torch.stack(biases)


def build(kit: Kit) -> Parts:
    return Parts([GruStep(kit)] * kit.config.layers, encoder=Projection(kit))
