"""The influence of every node's features on one node's final state (Eq. 4)."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from drej_core.analysis.walks import check_node
from drej_core.data.graph import Graph
from drej_core.nn.parts import Pass
from drej_core.ops.features import Features
from drej_core.training.process import fixed_numerics
from drej_core.training.run import Run
from drej_core.training.trainer import trained_model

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


@fixed_numerics()
def influence(graph: Graph, run: Run, node: int) -> Influence:
    """Σ |∂h(node, i) / ∂x(u, j)| over i and j, for x as the model reads it.

    Each i costs a backward pass. Row u of its Jacobian is row u of ∂h/∂(XW) times Wᵀ, which is
    formed only for the rows that the gradient reached, a few at a time.
    """
    check_node(graph, node)
    model = trained_model(graph, run).requires_grad_(False)
    tap: Any = _Tap(model.features)
    state = model.embed(Pass(), tap)[node]
    back = torch.cat(tap.weights, dim=1).T.contiguous()
    outputs = np.random.default_rng(0).permutation(len(state))[:MOST_OUTPUTS]
    scores = torch.zeros(graph.num_nodes, dtype=torch.float64)
    for output in outputs:
        parts = torch.autograd.grad(state[output], tap.products, retain_graph=True)
        gradient = torch.cat(parts, dim=1)
        reached = gradient.any(dim=1).nonzero()[:, 0]
        for rows in reached.split(max(1, _CHUNK_VALUES // back.shape[1])):
            scores[rows] += (gradient[rows] @ back).abs_().sum(dim=1)
    return Influence(scores.numpy() * (len(state) / len(outputs)), len(outputs) < len(state))
