"""Nodes worth a look, and what a set of nodes is made of."""

import numpy as np

from drej_core.data.graph import Graph
from drej_core.training.run import Run

_FARTHEST_PARTNER = 6


def hubs(graph: Graph) -> np.ndarray:
    """The tenth of the nodes with the most neighbours, the largest first."""
    return np.argsort(-graph.degrees, kind="stable")[: max(1, graph.num_nodes // 10)]


def leaves(graph: Graph) -> np.ndarray:
    """The nodes with the fewest neighbours, but at least one; those of large components first."""
    degrees = np.where(graph.degrees > 0, graph.degrees, graph.num_nodes)
    nodes = np.flatnonzero(degrees == degrees.min())
    sizes = np.bincount(graph.components)[graph.components[nodes]]
    return nodes[np.argsort(-sizes, kind="stable")]


def misclassified(graph: Graph, run: Run) -> np.ndarray:
    """The validation nodes that the run gets wrong, those it is surest of first."""
    nodes = run.split.val[run.predictions[run.split.val] != graph.labels[run.split.val]]
    return nodes[np.argsort(-run.probabilities[nodes].max(axis=1), kind="stable")]


def partner(graph: Graph, node: int, hops: np.ndarray) -> int:
    """A node to compare with: well linked, fairly far away, of another class if possible.

    `hops` holds the distances from `node`.
    """
    others = hops[hops > 0]
    wanted = min(np.ceil(np.quantile(others, 0.75)), _FARTHEST_PARTNER) if len(others) else -1
    other_class = graph.labels != graph.labels[node]
    return int(np.lexsort((graph.degrees, other_class, hops == wanted))[-1])


def class_mix(graph: Graph, nodes: np.ndarray) -> np.ndarray:
    """How many of the nodes are in each class, and lastly how many have no label."""
    kinds = graph.num_classes + 1
    return np.bincount(graph.labels[nodes] % kinds, minlength=kinds)
