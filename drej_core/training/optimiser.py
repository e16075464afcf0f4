"""Adam on all the weights as one vector, so that a step costs the same few operations at any depth.

torch.optim takes one rate for each group and loops over the tensors, which at 64 layers of
16 × 16 weights costs more than the arithmetic. It also takes a second to import.
"""

import torch

from drej_core.nn.recipes import RECIPES
from drej_core.nn.stack import Stack
from drej_core.training.config import Config

_BETAS, _EPSILON = (0.9, 0.999), 1e-8


class Adam:
    def __init__(self, model: Stack, config: Config) -> None:
        self.parameters, rates, anchors = [], [], []
        for module in model.modules():
            if module is model.gates:
                continue
            for name, parameter in module.named_parameters(recurse=False):
                identity = name == "weight" and getattr(module, "starts_at_identity", False)
                self.parameters.append(parameter)
                rates.append(getattr(module, "rates", {}).get(name, 1.0) * config.learning_rate)
                anchors.append(parameter.detach().flatten() * identity)
        self.anchor = torch.cat(anchors)  # what weight decay pulls towards: I or 0
        self.decay = config.weight_decay

        self.gates = model.gates.logits if model.gates.learned else None
        if self.gates is not None:
            together, apart = RECIPES[config.recipe].gate_rates(config.layers, config.learning_rate)
            if config.gate_rate is not None:
                together = apart = config.gate_rate
            self.parameters.append(self.gates)
            rates.append(apart)
            self.shared_brake = 1 - together / apart if apart else 0.0

        self.weights = torch.cat([parameter.detach().flatten() for parameter in self.parameters])
        sizes = [parameter.numel() for parameter in self.parameters]
        self.grad = torch.zeros_like(self.weights)
        for parameter, part, grad in zip(
            self.parameters, self.weights.split(sizes), self.grad.split(sizes), strict=True
        ):
            parameter.data, parameter.grad = part.view_as(parameter), grad.view_as(parameter)
        self.rates = torch.cat(
            [self.weights.new_full((size,), rate) for size, rate in zip(sizes, rates, strict=True)]
        )
        self.mean, self.square = torch.zeros_like(self.weights), torch.zeros_like(self.weights)
        self.steps = 0

    def step(self) -> None:
        """Use up the gradient that `backward` has left."""
        grad, decayed = self.grad, len(self.anchor)
        if self.decay:
            grad[:decayed].add_(self.weights[:decayed] - self.anchor, alpha=self.decay)

        self.steps += 1
        self.mean.lerp_(grad, 1 - _BETAS[0])
        self.square.lerp_(grad.mul_(grad), 1 - _BETAS[1])
        # Both corrections for the start at 0 go into the step size.
        warmth = (1 - _BETAS[1] ** self.steps) ** 0.5
        deviation = torch.sqrt(self.square, out=grad).add_(_EPSILON * warmth)
        move = torch.div(self.mean, deviation, out=grad)
        if self.gates is not None:
            # The part of the move that a layer's gates share goes at its own, slower rate.
            gates = move[decayed:].view_as(self.gates)
            gates.sub_(gates.mean(dim=1, keepdim=True), alpha=self.shared_brake)
        self.weights.addcmul_(move, self.rates, value=-warmth / (1 - _BETAS[0] ** self.steps))
        grad.zero_()
