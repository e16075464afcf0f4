"""The influence of every node's features on one node's final state (Eq. 4)."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from drej_core.analysis.walks import check_node
from drej_core.data.graph import Graph
from drej_core.ops.features import Features
from drej_core.training.restore import trained_network
from drej_core.training.run import Run

MOST_OUTPUTS = 64
_CHUNK_VALUES = 250_000


class Influence(NamedTuple):
    scores: np.ndarray  # I(node, u) for every u
    sampled: bool  # estimated from MOST_OUTPUTS of the state's dimensions


class _Tap:
    """Stands in for the features, and notes each product XW so that a gradient can stop there."""

    def __init__(self, features: Features) -> None:
        self.features = features
        self.weights: list[Tensor] = []
        self.products: list[Tensor] = []

    def __matmul__(self, weight: Tensor) -> Tensor:
        self.weights.append(weight)
        self.products.append((self.features @ weight).requires_grad_())
        return self.products[-1].clone()  # a layer may change it in place


def influence(graph: Graph, run: Run, node: int) -> Influence:
    """Σ |∂h(node, i) / ∂x(u, j)| over i and j, for x as the model reads it.

    Each i costs a backward pass. Row u of its Jacobian is row u of ∂h/∂(XW) times Wᵀ, which is
    formed only for the rows that the gradient reached, a few at a time. Without features,
    x(u) is the vector that u has learned.
    """
    check_node(graph, node)
    with trained_network(graph, run) as network:
        tap = _Tap(network.features)
        state = network.model.requires_grad_(False)(tap, network.graph).embedding[node]
        back = torch.cat(tap.weights, dim=1).T.contiguous()
        if not (graph.num_features or run.noise_features):
            back = torch.eye(len(back))
        outputs = np.random.default_rng(0).permutation(len(state))[:MOST_OUTPUTS]
        scores = torch.zeros(graph.num_nodes, dtype=torch.float64)
        for output in outputs:
            parts = torch.autograd.grad(state[output], tap.products, retain_graph=True)
            gradient = torch.cat(parts, dim=1)
            reached = gradient.any(dim=1).nonzero()[:, 0]
            for rows in reached.split(max(1, _CHUNK_VALUES // back.shape[1])):
                scores[rows] += (gradient[rows] @ back).abs_().sum(dim=1)
    return Influence(scores.numpy() * (len(state) / len(outputs)), len(outputs) < len(state))
