"""The 20/40/40 split of the labelled nodes (§6.3)."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from drej_core.data.graph import Graph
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
    rng = np.random.default_rng(seed)
    while True:
        split = Split(*map(np.sort, np.split(rng.permutation(nodes), [train_end, val_end])))
        if not _follows_the_labels(graph, split):
            return split


def _follows_the_labels(graph: Graph, split: Split) -> bool:
    """Whether the training and validation classes differ beyond all chance (χ², p < 10⁻⁹).

    They do if the labels were dealt with the same generator and seed, as Minesweeper's were.
    """
    counts = np.array(
        [np.bincount(graph.labels[it], minlength=graph.num_classes) for it in split[:2]]
    )
    counts = counts[:, counts.any(axis=0)]
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return bool(
        chdtrc(max(counts.shape[1] - 1, 1), ((counts - expected) ** 2 / expected).sum()) < 1e-9
    )


def largest_class_share(graph: Graph) -> float:
    """The accuracy of always answering with the most common class."""
    return float(graph.class_sizes.max() / len(graph.labelled))
