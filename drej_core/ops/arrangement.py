"""How a graph is held for training: the same sums, in an order and a form that cost less."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from torch import Tensor

from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.ops.linear import LinearMap
from drej_core.ops.rings import ring, search_rings
from drej_core.ops.sparse import SparseMatrix

_WINDOW = 4096
_HUB_DEGREE = 8
_SAMPLE_ROWS = 256
_SECOND_PRODUCT_PAIRS = 8_000  # what one more call costs, counted in stored entries


@per_graph
def training_order(graph: Graph) -> np.ndarray:
    """The nodes by degree, as a product runs a quarter quicker on rows of a predictable length.

    Only nodes that stood near each other change places, which keeps a large file's locality.
    """
    return np.lexsort((graph.degrees, np.arange(graph.num_nodes) // _WINDOW))


def rearranged(graph: Graph, matrix: sparse.csr_array) -> sparse.csr_array:
    """An n × n matrix with its rows and columns in `training_order`."""
    order = training_order(graph)
    rows = matrix[order]
    columns = order.argsort().astype(rows.indices.dtype)[rows.indices]
    return sparse.csr_array((rows.data, columns, rows.indptr), shape=matrix.shape)


def renumbered(graph: Graph) -> Graph:
    """The graph with its nodes in `training_order`."""
    order = training_order(graph)
    return replace(
        graph,
        adjacency=rearranged(graph, graph.adjacency).sorted_indices(),
        features=graph.features[order],
        labels=graph.labels[order],
        node_ids=graph.node_ids and tuple(graph.node_ids[node] for node in order),
        positions=None if graph.positions is None else graph.positions[order],
    )


class ThroughHubs(LinearMap):
    """Sums over rings that add up each hub's neighbours once, and reuse that for every ring.

    Ring γ is mostly the neighbours of the hubs in ring γ − 1. So a node takes those hubs' sums,
    then adds the members that they miss and subtracts the nodes that they count too often.
    """

    def __init__(self, hub_sums: sparse.csr_array, takes: sparse.csr_array, device: str) -> None:
        self.hub_sums, self.takes = SparseMatrix(hub_sums, device), SparseMatrix(takes, device)

    @property
    def nbytes(self) -> int:
        return self.hub_sums.nbytes + self.takes.nbytes

    def times(self, x: Tensor) -> Tensor:
        return self.takes.times(self.hub_sums.times(x))

    def transpose_times(self, x: Tensor) -> Tensor:
        return self.hub_sums.transpose_times(self.takes.transpose_times(x))


def hub_factors(
    members: sparse.csr_array, nearer: sparse.csr_array, adjacency: sparse.csr_array
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """(S, T) with T·S = members, where S lists each node and then each hub's neighbours.

    `nearer` has the rings before those of `members`. A row uses hubs only if that shortens it.
    """
    hubs = np.flatnonzero(np.diff(adjacency.indptr) >= _HUB_DEGREE)
    around, passed = adjacency[hubs].astype(np.float32), nearer[:, hubs].astype(np.float32)
    detour = np.diff(passed.indptr) + np.diff((members - passed @ around).indptr)
    passed = sparse.diags_array(detour < np.diff(members.indptr), dtype=np.float32) @ passed
    each_node = sparse.eye_array(adjacency.shape[0], dtype=np.float32, format="csr")
    return (
        sparse.vstack([each_node, around], format="csr"),
        sparse.hstack([members - passed @ around, passed], format="csr"),
    )


def hubs_help(graph: Graph, distance: int) -> bool:
    """Whether, by a sample of the nodes, they save a fifth of the additions or more."""
    n = graph.num_nodes
    if graph.degrees.max() < _HUB_DEGREE:
        return False
    sample = np.arange(0, n, max(1, n // _SAMPLE_ROWS))
    members, nearer = ring(graph, distance, None)[sample], _rings_of(graph, sample, distance - 1)
    hub_sums, takes = hub_factors(members, nearer, graph.adjacency)
    fixed = hub_sums.nnz + n + _SECOND_PRODUCT_PAIRS
    return bool(takes.nnz + fixed * len(sample) / n < 0.8 * members.nnz)


def _rings_of(graph: Graph, nodes: np.ndarray, distance: int) -> sparse.csr_array:
    blocks = [block for block, _ in search_rings(graph.adjacency, nodes, distance)]
    return sparse.vstack(blocks, format="csr")
