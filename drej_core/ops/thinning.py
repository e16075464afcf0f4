"""DropEdge (Rong et al. 2020): the graph for one training step, with a share of its edges gone."""

from functools import cached_property

import numpy as np
from scipy import sparse

from drej_core.ops.aggregation import Aggregation
from drej_core.ops.operators import GraphOperators, looped_matrix, ring_aggregation, ring_members
from drej_core.ops.sparse import SparseMatrix
from drej_core.structure.sampling import ring_cap, used_ring


class ThinnedOperators(GraphOperators):
    """An edge goes both ways at once. Farther rings lose the same share of their members, as
    searching them again at every step would cost far more than the step.
    """

    def __init__(self, whole: GraphOperators, share: float, rng: np.random.Generator) -> None:
        super().__init__(whole.source, whole.max_ring_size, whole.device, whole.for_training)
        self.share, self.rng = share, rng

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        if self.source.directed:
            return self._ordered(self._thinned(self.source.adjacency))
        kept = self._thinned(sparse.triu(self.source.adjacency, format="csr"))
        return self._ordered((kept + kept.T).tocsr())

    def _build_ring(self, rate: int, aggregate: str, fill_empty: bool) -> Aggregation:
        if rate == 1 and ring_cap(self.source, rate, self.max_ring_size) is None:
            members = self.adjacency
        else:
            members = self._ordered(self._thinned(used_ring(self.source, rate, self.max_ring_size)))
        return ring_aggregation(ring_members(members, fill_empty), aggregate, self.device)

    def _build_looped(self, symmetric: bool) -> SparseMatrix:
        return looped_matrix(self.adjacency, symmetric, self.source.directed, self.device)

    def _thinned(self, matrix: sparse.csr_array) -> sparse.csr_array:
        kept = matrix.copy()
        kept.data = self.rng.random(matrix.nnz, np.float32) >= self.share
        kept.eliminate_zeros()
        return kept
