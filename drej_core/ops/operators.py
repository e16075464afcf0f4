"""The graph as a layer sees it: the matrices that pass messages, each built on first use."""

from functools import cached_property

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.ops.aggregation import Aggregation
from drej_core.ops.maximum import Maximum
from drej_core.ops.sparse import SparseMatrix, SparseProduct
from drej_core.settings import RingSize
from drej_core.structure.hubs import additions_per_pair, hub_factors
from drej_core.structure.order import in_training_order, training_order
from drej_core.structure.pairs import near_and_far_pairs
from drej_core.structure.rings import ring
from drej_core.structure.sampling import ring_cap, used_ring


class GraphOperators:
    """With `for_training`, the same sums cost less: the nodes stand in `training_order`, and
    large rings are summed through hubs.
    """

    def __init__(
        self,
        graph: Graph,
        max_ring_size: RingSize = None,
        device: str = "cpu",
        for_training: bool = False,
    ) -> None:
        self.source, self.max_ring_size = graph, max_ring_size
        self.device, self.for_training = device, for_training
        self._rings: dict[tuple[int, str, bool], Aggregation] = {}

    @cached_property
    def rows(self) -> np.ndarray:
        """The row that each of the source's nodes has in the states."""
        if self.for_training:
            return training_order(self.source).argsort()
        return np.arange(self.source.num_nodes)

    def ring(self, rate: int, aggregate: str = "mean", fill_empty: bool = False) -> Aggregation:
        """The setting `aggregate` over the nodes at a distance of exactly `rate`.

        An empty ring gives 0 or, with `fill_empty`, the node's own state.
        """
        key = rate, aggregate, fill_empty
        if key not in self._rings:
            self._rings[key] = self._build_ring(*key)
        return self._rings[key]

    @cached_property
    def normalised(self) -> SparseMatrix:
        """GCN's Â: the adjacency with loops, each entry divided by √(both ends' degrees)."""
        return self._build_looped(symmetric=True)

    @cached_property
    def looped_mean(self) -> SparseMatrix:
        """The mean over a node and its neighbours."""
        return self._build_looped(symmetric=False)

    @cached_property
    def near_less_far(self) -> SparseMatrix | None:
        """MADGap's weights on near pairs, less those on far ones; None if either is lacking."""
        near, far = near_and_far_pairs(self.source)
        if not (near.nnz and far.nnz):
            return None
        return SparseMatrix(self._ordered(near - far), self.device)

    @cached_property
    def edge_index(self) -> Tensor:
        """Senders above receivers, as PyTorch Geometric takes them."""
        receivers, senders = self.adjacency.nonzero()
        return torch.tensor(np.stack([senders, receivers]), dtype=torch.int64, device=self.device)

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        return self._ordered(self.source.adjacency)

    def _ordered(self, matrix: sparse.csr_array) -> sparse.csr_array:
        return in_training_order(self.source, matrix) if self.for_training else matrix

    def _build_ring(self, rate: int, aggregate: str, fill_empty: bool) -> Aggregation:
        settings = self.max_ring_size, self.device, self.for_training
        return _remembered_ring(self.source, rate, aggregate, fill_empty, *settings)

    def _build_looped(self, symmetric: bool) -> SparseMatrix:
        return _remembered_looped(self.source, symmetric, self.device, self.for_training)


@per_graph
def _remembered_ring(
    graph: Graph,
    rate: int,
    aggregate: str,
    fill_empty: bool,
    max_ring_size: RingSize,
    device: str,
    for_training: bool,
) -> Aggregation:
    members, hub_paths = ring_members(used_ring(graph, rate, max_ring_size), fill_empty), None
    if for_training:
        members = in_training_order(graph, members)
        whole = ring_cap(graph, rate, max_ring_size) is None
        if aggregate != "max" and whole and additions_per_pair(graph, rate) < 1:
            hub_paths = [in_training_order(graph, ring(graph, it)) for it in (rate - 1, 1)]
    return ring_aggregation(members, aggregate, device, hub_paths)


@per_graph
def _remembered_looped(
    graph: Graph, symmetric: bool, device: str, for_training: bool
) -> SparseMatrix:
    adjacency = in_training_order(graph, graph.adjacency) if for_training else graph.adjacency
    return looped_matrix(adjacency, symmetric, graph.directed, device)


def ring_members(marks: sparse.csr_array, fill_empty: bool) -> sparse.csr_array:
    members = marks.astype(np.float32)
    if not fill_empty:
        return members
    return members + sparse.diags_array(np.diff(members.indptr) == 0, dtype=np.float32)


def ring_aggregation(
    members: sparse.csr_array,
    aggregate: str,
    device: str,
    hub_paths: list[sparse.csr_array] | None = None,
) -> Aggregation:
    """With `hub_paths`, the ring before this one and the adjacency, it sums through hubs."""
    if aggregate == "max":
        return Maximum(SparseMatrix(members, device))

    def receiving(sums: sparse.csr_array) -> SparseMatrix:
        if aggregate == "symmetric":
            return SparseMatrix(root_sizes @ sums, device)
        return SparseMatrix(_averaging(sums, members) if aggregate == "mean" else sums, device)

    def sending(sums: sparse.csr_array) -> sparse.csr_array:
        return sums @ root_sizes if aggregate == "symmetric" else sums

    root_sizes = sparse.diags_array(np.maximum(np.diff(members.indptr), 1) ** -0.5, format="csr")
    if hub_paths is None:
        return receiving(sending(members))
    hub_sums, takes = hub_factors(members, *hub_paths)
    return SparseProduct(receiving(takes), SparseMatrix(sending(hub_sums), device))


def looped_matrix(
    adjacency: sparse.csr_array, symmetric: bool, directed: bool, device: str
) -> SparseMatrix:
    looped = adjacency + sparse.eye_array(adjacency.shape[0], format="csr")
    if not symmetric:
        return SparseMatrix(_averaging(looped, looped), device)
    scale = sparse.diags_array(np.diff(looped.indptr) ** -0.5)
    return SparseMatrix((scale @ looped @ scale).sorted_indices(), device, not directed)


def _averaging(sums: sparse.csr_array, members: sparse.csr_array) -> sparse.csr_array:
    """Each row of `sums`, divided by the number of its `members`."""
    sizes = np.maximum(np.diff(members.indptr), 1).astype(np.float32)
    weights = sums.data / np.repeat(sizes, np.diff(sums.indptr))
    return sparse.csr_array((weights, sums.indices, sums.indptr), shape=sums.shape)
