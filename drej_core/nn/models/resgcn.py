"""GCN with residual connections."""

from drej_core.nn.blocks import Residual
from drej_core.nn.factory import Factory
from drej_core.nn.models.gcn import convolutions
from drej_core.nn.stack import Stack


def build(make: Factory) -> Stack:
    first, *others = convolutions(make)
    return Stack(make, [first, *(Residual(make, layer) for layer in others)])
