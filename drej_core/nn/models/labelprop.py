"""Label propagation: the training labels spread, and nothing is learned."""

import numpy as np
from torch import Tensor, nn

from drej_core.nn.basics import Linear
from drej_core.nn.factory import Factory
from drej_core.nn.models.appnp import PageRankStep, TeleportingStack

_LEAST_MASS = 1e-30


class LabelPropagation(TeleportingStack):
    def __init__(self, make: Factory) -> None:
        # Never trained. Like any model's first map, it is where analysis takes its gradients.
        unchanged = Linear(make.parameter(np.eye(make.classes)))
        steps = [PageRankStep(make) for _ in make.depths]
        super().__init__(make, steps, unchanged, ends_in_logits=True)
        self.dropout.rate, self.classifier = 0.0, _LogShares()


class _LogShares(nn.Module):
    """Logits whose softmax is each class's share of what has arrived at a node."""

    def forward(self, mass: Tensor) -> Tensor:
        overall = mass.detach().mean(dim=0)  # decides for a node that no label has reached
        return (mass + _LEAST_MASS * (1 + overall)).log()


build = LabelPropagation
