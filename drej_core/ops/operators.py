"""The matrices that pass messages, built once for each graph."""

import numpy as np
from scipy import sparse

from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.ops.rings import ring
from drej_core.ops.sparse import SparseMatrix


@per_graph
def ring_operator(
    graph: Graph, distance: int, max_size: int | None, mean: bool, fill_empty: bool, device: str
) -> SparseMatrix:
    """Sums or averages over each ring. With `fill_empty`, a node stands in for its empty ring."""
    members = ring(graph, distance, max_size).astype(np.float32)
    if fill_empty:
        members = members + sparse.diags_array(np.diff(members.indptr) == 0, dtype=np.float32)
    return SparseMatrix(_averaging(members) if mean else members, device)


@per_graph
def looped_operator(graph: Graph, symmetric: bool, device: str) -> SparseMatrix:
    """The adjacency with loops: normalised as in GCN (Â) if symmetric, else row by row."""
    looped = graph.adjacency + sparse.eye_array(graph.num_nodes, format="csr")
    if not symmetric:
        return SparseMatrix(_averaging(looped), device)
    scale = sparse.diags_array((graph.degrees + 1) ** -0.5)
    return SparseMatrix((scale @ looped @ scale).sorted_indices(), device)


def _averaging(members: sparse.csr_array) -> sparse.csr_array:
    sizes = np.diff(members.indptr)
    weights = np.repeat(1 / np.maximum(sizes, 1).astype(np.float32), sizes)
    return sparse.csr_array((weights, members.indices, members.indptr), shape=members.shape)
