"""How a graph is held for training: the same sums, in an order and a form that cost less."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from torch import Tensor

from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.ops.linear import LinearMap
from drej_core.ops.sparse import SparseMatrix

_WINDOW = 4096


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
