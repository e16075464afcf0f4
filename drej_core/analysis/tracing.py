"""Takes a `Trace` from the catalogue's own layer and its operators."""

from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from drej_core.analysis.sketch import HandLayer
from drej_core.analysis.trace import REPEATS, Kernel, Trace, outlook
from drej_core.data.graph import Graph
from drej_core.nn.network import build_network
from drej_core.ops.aggregation import Aggregation


@torch.no_grad()
def trace_layer(graph: Graph, hand: HandLayer) -> Trace:
    """The graph's one feature is the first state."""
    config = hand.config
    network = build_network(graph, config, np.random.default_rng(0))
    layer: Any = network.model.eval().layers[0]
    operators, identity = network.graph, torch.eye(graph.num_nodes)

    layer.linear.weight.fill_(1.0)
    matrix = torch.cat([layer(unit[:, None], operators) for unit in identity], dim=1)

    layer.linear.weight.fill_(hand.weight)
    states = [torch.tensor(sparse.csr_array(graph.features).toarray(), dtype=torch.float32)]
    for _ in range(REPEATS + 1):
        states.append(layer(states[-1], operators))
    before = torch.cat(states[:-1], dim=1)

    def kernel(rate: int | None, aggregation: Aggregation, gate: Tensor | None) -> Kernel:
        """The layer applies W first, which is cheaper. By hand it comes last, as in the formula."""
        message = aggregation(before)
        blended = message if gate is None else layer.gates.blend(before, message, gate)
        weighted = layer.linear(blended.reshape(-1, 1)).view_as(blended)
        steps = (it.T.numpy() for it in (message, blended, weighted, weighted.relu()))
        return Kernel(rate, aggregation(identity).numpy(), *steps)

    if config.reads("dilations"):
        kernels = [
            kernel(rate, operators.ring(rate, layer.aggregate, layer.holds_scale), gate)
            for rate, gate in zip(layer.dilations, layer.gates(), strict=True)
        ]
    else:
        kernels = [kernel(None, operators.normalised, None)]
    return Trace(torch.cat(states, dim=1).T.numpy(), kernels, outlook(graph, matrix.numpy()))
