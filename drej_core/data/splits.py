"""The 20/40/40 split of the labelled nodes (§6.3)."""

from typing import NamedTuple

import numpy as np

from drej_core.data.graph import Graph
from drej_core.data.randomness import stream
from drej_core.errors import InputError


class Split(NamedTuple):
    train: np.ndarray
    val: np.ndarray
    test: np.ndarray


def split_nodes(graph: Graph, seed: int) -> Split:
    """Not stratified, so that no test label has a say in where a node goes."""
    nodes = graph.labelled
    if len(nodes) < 3:
        raise InputError(
            f"Training needs at least 3 labelled nodes, and this graph has {len(nodes)}."
        )
    if graph.num_classes < 2:
        raise InputError("Training needs at least 2 classes, and this graph has one.")
    train_end = max(1, int(0.2 * len(nodes)))
    val_end = max(2, int(0.6 * len(nodes)))
    shuffled = stream("split", seed).permutation(nodes)
    return Split(*map(np.sort, np.split(shuffled, [train_end, val_end])))


def largest_class_share(graph: Graph) -> float:
    """The accuracy of always answering with the most common class."""
    return float(graph.class_sizes.max() / len(graph.labelled))
