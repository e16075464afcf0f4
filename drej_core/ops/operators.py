"""The matrices that pass messages, built once for each graph.

With `arranged`, their rows and columns are in `training_order`.
"""

import numpy as np
from scipy import sparse

from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.ops.arrangement import ThroughHubs, rearranged
from drej_core.ops.linear import LinearMap
from drej_core.ops.sparse import SparseMatrix
from drej_core.structure.hubs import additions_per_pair, hub_factors
from drej_core.structure.rings import ring


def operator(
    graph: Graph, matrix: sparse.csr_array, device: str, arranged: bool, symmetric: bool = False
) -> SparseMatrix:
    return SparseMatrix(rearranged(graph, matrix) if arranged else matrix, device, symmetric)


@per_graph
def ring_operator(
    graph: Graph,
    distance: int,
    max_size: int | None,
    mean: bool,
    fill_empty: bool,
    device: str,
    arranged: bool,
) -> SparseMatrix:
    """Sums or averages over each ring. With `fill_empty`, a node stands in for its empty ring."""
    members = _members(graph, distance, max_size, fill_empty)
    return operator(graph, _averaging(members, members) if mean else members, device, arranged)


@per_graph
def ring_through_hubs(
    graph: Graph, distance: int, mean: bool, fill_empty: bool, device: str
) -> LinearMap | None:
    """`ring_operator` for training, in fewer additions; None if the graph has no hubs to use."""
    if additions_per_pair(graph, distance) == 1:
        return None
    members = rearranged(graph, _members(graph, distance, None, fill_empty))
    nearer, adjacency = (rearranged(graph, ring(graph, it, None)) for it in (distance - 1, 1))
    hub_sums, takes = hub_factors(members, nearer, adjacency)
    return ThroughHubs(hub_sums, _averaging(takes, members) if mean else takes, device)


@per_graph
def looped_operator(graph: Graph, symmetric: bool, device: str, arranged: bool) -> SparseMatrix:
    """The adjacency with loops: normalised as in GCN (Â) if symmetric, else row by row."""
    looped = graph.adjacency + sparse.eye_array(graph.num_nodes, format="csr")
    if not symmetric:
        return operator(graph, _averaging(looped, looped), device, arranged)
    scale = sparse.diags_array((graph.degrees + 1) ** -0.5)
    normalised = (scale @ looped @ scale).sorted_indices()
    return operator(graph, normalised, device, arranged, symmetric=not graph.directed)


def _members(
    graph: Graph, distance: int, max_size: int | None, fill_empty: bool
) -> sparse.csr_array:
    members = ring(graph, distance, max_size).astype(np.float32)
    if not fill_empty:
        return members
    return members + sparse.diags_array(np.diff(members.indptr) == 0, dtype=np.float32)


def _averaging(sums: sparse.csr_array, members: sparse.csr_array) -> sparse.csr_array:
    """Each row of `sums`, divided by the number of its `members`."""
    sizes = np.maximum(np.diff(members.indptr), 1).astype(np.float32)
    weights = sums.data / np.repeat(sizes, np.diff(sums.indptr))
    return sparse.csr_array((weights, sums.indices, sums.indptr), shape=sums.shape)
