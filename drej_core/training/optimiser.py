"""Adam on all the weights as one vector, so that a step costs the same few operations at any depth.

torch.optim takes one rate for each group and loops over the tensors, which at 64 layers of
16 × 16 weights costs more than the arithmetic. It also takes a second to import.
"""

import torch
from torch import nn

from drej_core.nn.network import Network
from drej_core.training.config import Config

_BETAS, _EPSILON = (0.9, 0.999), 1e-8


class Adam:
    def __init__(self, network: Network, config: Config) -> None:
        make = network.factory
        gates = [it.logits for it in network.gates if it.logits is not None]
        gate_ids = set(map(id, gates))
        weights = [it for it in network.model.parameters() if id(it) not in gate_ids]
        self.parameters = weights + gates
        self.weights = torch.cat([it.detach().flatten() for it in self.parameters])
        self.grad = torch.zeros_like(self.weights)
        self.mean, self.square = torch.zeros_like(self.weights), torch.zeros_like(self.weights)
        sizes = [it.numel() for it in self.parameters]
        for parameter, part, grad in zip(
            self.parameters, self.weights.split(sizes), self.grad.split(sizes), strict=True
        ):
            parameter.data, parameter.grad = part.view_as(parameter), grad.view_as(parameter)
        self._grad_views = [it.grad for it in self.parameters]
        self.sizes = torch.tensor(sizes, device=self.weights.device)
        self.steps = 0

        def decay(weight: nn.Parameter) -> float:
            if weight in make.squares and config.layer_decay is not None:
                return config.layer_decay
            return 0.0 if weight in make.undecayed else config.weight_decay

        decays = self.weights.new_tensor([decay(it) for it in weights])
        self.decay = decays.repeat_interleave(self.sizes[: len(weights)]) if decays.any() else None
        # What decay pulls each weight towards: I or 0.
        anchors = (it if it in make.identities else torch.zeros_like(it) for it in weights)
        self.anchor = torch.cat([it.detach().flatten() for it in anchors])

        rate = config.learning_rate
        together, apart = make.recipe.gate_rates(config.layers, rate)
        if config.gate_rate is not None:
            together = apart = config.gate_rate
        self.rates = [rate / config.layers if it in make.slowed else rate for it in weights]
        self.rates += [apart] * len(gates)
        self._rates_in_use: list[float] = []
        self.shared_brake = 1 - together / apart if gates and apart else 0.0
        self.gates_in_layer = self.sizes[len(weights) :]
        self.layer_of_gate = torch.repeat_interleave(self.gates_in_layer)

    def zero_grad(self) -> None:
        """Also undoes a caller's `model.zero_grad()`, which parts the gradients from the vector."""
        self.grad.zero_()
        for parameter, view in zip(self.parameters, self._grad_views, strict=True):
            if parameter.grad is not view:
                parameter.grad = view

    def step(self) -> None:
        """Use up the gradient that `backward` has left."""
        grad, decayed = self.grad, len(self.anchor)
        if self.decay is not None:
            grad[:decayed].addcmul_(self.weights[:decayed] - self.anchor, self.decay)

        self.steps += 1
        self.mean.lerp_(grad, 1 - _BETAS[0])
        self.square.lerp_(grad.mul_(grad), 1 - _BETAS[1])
        # Both averages start at 0, and both corrections for that go into the step size.
        mean_correction = 1 - _BETAS[0] ** self.steps
        deviation_correction = (1 - _BETAS[1] ** self.steps) ** 0.5
        deviation = torch.sqrt(self.square, out=grad).add_(_EPSILON * deviation_correction)
        move = torch.div(self.mean, deviation, out=grad)
        if self.shared_brake:
            self._slow_shared_move(move[decayed:])
        self.weights.addcmul_(move, self._rates(), value=-deviation_correction / mean_correction)

    def _slow_shared_move(self, move: torch.Tensor) -> None:
        """The part of the move that a layer's gates share goes at its own, slower rate."""
        totals = move.new_zeros(len(self.gates_in_layer)).index_add_(0, self.layer_of_gate, move)
        shared = totals.div_(self.gates_in_layer).index_select(0, self.layer_of_gate)
        move.sub_(shared, alpha=self.shared_brake)

    def _rates(self) -> torch.Tensor:
        """One for each number. A frozen weight's is 0, or decay and momentum would move it."""
        pairs = zip(self.rates, self.parameters, strict=True)
        rates = [rate if parameter.requires_grad else 0.0 for rate, parameter in pairs]
        if rates != self._rates_in_use:
            self._rates_in_use = rates
            self._rate_of_each = self.weights.new_tensor(rates).repeat_interleave(self.sizes)
        return self._rate_of_each
