"""Where a node's state comes from when nothing is learned: the random walk of §4."""

from collections import deque
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from drej_core.analysis.field import heard_distances
from drej_core.analysis.mixing import far_along, mixing_matrix
from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.nn.config import ModelConfig


def check_node(graph: Graph, node: int) -> None:
    if not 0 <= node < graph.num_nodes:
        raise InputError(f"There is no node {node}: the nodes are 0 to {graph.num_nodes - 1}.")


def stationary_distribution(graph: Graph, node: int) -> np.ndarray:
    """Where a walk from `node` ends up if it may stay put: ∝ degree + 1, within the component."""
    start = _at(graph, node)
    sizes = graph.degrees + 1.0
    if graph.directed:
        looped = graph.adjacency + sparse.eye_array(graph.num_nodes)
        return far_along(looped.T @ sparse.diags_array(1 / sizes), start)
    weights = sizes * (graph.components == graph.components[node])
    return weights / weights.sum()


def weight_overlap(
    graph: Graph, first: int, second: int, config: ModelConfig, gate: float
) -> np.ndarray:
    """After 0 to K layers, the weight that two nodes share. At 1 their states are equal."""
    starts = np.column_stack([_at(graph, first), _at(graph, second)])
    return np.array([np.minimum(*both.T).sum() for both in _walk(graph, starts, config, gate)])


def by_distance(hops: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The share of `weights` at distance 0, 1, 2, …; what has no path is left out of the list."""
    linked = hops >= 0
    return np.bincount(hops[linked], weights[linked]) / (weights.sum() or 1)


def mean_distance(shares: np.ndarray) -> float:
    """The mean of distances 0, 1, 2, … under these weights; 0 if there is no weight."""
    return float(np.arange(len(shares)) @ shares / (shares.sum() or 1))


def shared_weight(first: np.ndarray, second: np.ndarray) -> float:
    """Σ min of two distributions, each scaled to sum to 1: from 0 (disjoint) to 1 (the same)."""
    return float(np.minimum(first / (first.sum() or 1), second / (second.sum() or 1)).sum())


def _walk(
    graph: Graph, starts: np.ndarray, config: ModelConfig, gate: float
) -> Iterator[np.ndarray]:
    """After 0 to K layers. A state hears through its last layer first."""
    sets = heard_distances(config) if config.entry.passes_messages else config.cycle
    steps = [mixing_matrix(graph, gate, rates, config.max_ring_size).T for rates in sets]
    latest = deque([starts], maxlen=len(steps))  # the oldest is one turn of the schedule back
    yield starts
    for depth in range(1, config.layers + 1):
        weights = latest[0]
        for step in reversed(steps[:depth]):
            weights = step @ weights
        latest.append(weights)
        yield weights


def _at(graph: Graph, node: int) -> np.ndarray:
    check_node(graph, node)
    return (np.arange(graph.num_nodes) == node).astype(np.float64)
