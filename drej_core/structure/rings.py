"""Rings: for each node, the nodes at a shortest-path distance of exactly γ."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from drej_core import limits
from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.data.randomness import stream
from drej_core.errors import InputError
from drej_core.structure.search import BLOCK_PAIRS, Found, Search
from drej_core.structure.shuffle import first_members, too_many

_SAMPLE_NODES = 512


class RingEstimate(NamedTuple):
    pairs: int  # ordered pairs at the distance
    empty: int  # nodes whose ring is empty
    pairs_within: int  # ordered pairs at the distance or nearer, all of which a search visits


@per_graph
def ring(graph: Graph, distance: int, max_size: int | None = None) -> sparse.csr_array:
    """Row v marks v's ring or, with `max_size`, a uniform sample of it that is always the same."""
    if max_size is not None:
        return _sampled_ring(graph, distance, max_size)
    if distance == 1:
        return graph.adjacency
    check_ring_budget(graph, distance)
    blocks, visited = [], 0
    for block, within in search_rings(graph.adjacency, np.arange(graph.num_nodes), distance):
        blocks.append(block)
        visited += within
        if visited > 2 * limits.MAX_RING_PAIRS:  # the sample missed a rare, huge ring
            raise _too_large(distance, visited)
    return _stacked(blocks)


def rings_of(graph: Graph, nodes: np.ndarray, distance: int) -> sparse.csr_array:
    """These nodes' rows of `ring`, without the rest."""
    return _stacked([block for block, _ in search_rings(graph.adjacency, nodes, distance)])


@per_graph
def estimate_ring(graph: Graph, distance: int) -> RingEstimate:
    """From a sample of nodes; exact on a graph of up to 512."""
    sizes, visited = _survey(graph, distance)
    totals = (int(sizes.sum()), int((sizes == 0).sum()), visited)
    return RingEstimate(*(round(total * graph.num_nodes / len(sizes)) for total in totals))


def check_ring_budget(graph: Graph, distance: int) -> None:
    pairs = estimate_ring(graph, distance).pairs_within
    if pairs > limits.MAX_RING_PAIRS:
        raise _too_large(distance, pairs)


def _too_large(distance: int, pairs: int) -> InputError:
    return InputError(
        f"γ={distance} is too large for this graph: about {pairs:,} pairs of nodes lie within "
        f"that distance, and the limit is {limits.MAX_RING_PAIRS:,}. Choose a smaller γ, or leave "
        "max_ring_size at auto to train on a sample of each ring."
    )


def search_rings(adjacency: sparse.csr_array, nodes: np.ndarray, distance: int) -> Found:
    """Yields, in the order of `nodes`, blocks of their rings and how many pairs were visited."""
    return Search(adjacency).rings(nodes, distance)


def _survey(graph: Graph, distance: int) -> tuple[np.ndarray, int]:
    """The sizes of a random few rings, and the pairs that their search visited."""
    sample = stream("ring estimate").permutation(graph.num_nodes)[:_SAMPLE_NODES]
    sizes: list[int] = []
    visited = 0
    for block, within in search_rings(graph.adjacency, sample, distance):
        sizes += np.diff(block.indptr).tolist()
        visited += within
        if visited > BLOCK_PAIRS:  # rings this large need few samples
            break
    return np.array(sizes, np.int64), visited


def _sampled_ring(graph: Graph, distance: int, size: int) -> sparse.csr_array:
    if graph.num_nodes * size > limits.MAX_RING_PAIRS:
        sizes, _ = _survey(graph, distance)
        if graph.num_nodes * np.minimum(sizes, size).mean() > limits.MAX_RING_PAIRS:
            raise too_many(distance, size)
    return _stacked([first_members(graph.adjacency, distance, size)])


def _stacked(blocks: list[sparse.csr_array]) -> sparse.csr_array:
    matrix = sparse.vstack(blocks, format="csr")
    matrix.sort_indices()
    return matrix
