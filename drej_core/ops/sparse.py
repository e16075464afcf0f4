"""Constant sparse matrices whose products have a cheap backward pass."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from drej_core.ops.aggregation import LinearMap, first_order
from drej_core.ops.cores import idle_core

_LEAST_SHARED_ADDITIONS = 8_000_000  # under a millisecond; on less, a handover costs too much


class SparseMatrix(LinearMap):
    """Rows in CSR form with 32-bit indices, and the transpose stored for the backward pass."""

    @torch.inference_mode(False)  # it is kept, and a later pass may train
    def __init__(
        self, matrix: sparse.csr_array, device: str = "cpu", symmetric: bool = False
    ) -> None:
        self.shape, self.symmetric = matrix.shape, symmetric
        self.starts = torch.tensor(matrix.indptr, dtype=torch.int32, device=device)
        self.columns = torch.tensor(matrix.indices, dtype=torch.int32, device=device)
        self.values = torch.tensor(matrix.data, dtype=torch.float32, device=device)

    @property
    def nbytes(self) -> int:
        return 20 * len(self.columns)

    def times(self, x: Tensor, values: Tensor | None = None, order: Tensor | None = None) -> Tensor:
        """`values`, or `values[order]`, stands in for the matrix's own, in the same places."""
        x = (x.detach() if x.requires_grad else x).contiguous()
        values = self.values if values is None else values.detach()
        if self.columns.shape[0] * x.shape[1] < _LEAST_SHARED_ADDITIONS or not (
            core := idle_core()
        ):
            weights = values if order is None else values.index_select(0, order)
            return _row_sums(x, self.columns, self.starts, weights)

        def part(entries: slice, starts: Tensor) -> Tensor:
            weights = values[entries] if order is None else values.index_select(0, order[entries])
            return _row_sums(x, self.columns[entries], starts, weights)

        upper, lower = self._halves
        later = core.start(lambda: part(*lower))
        return torch.cat([part(*upper), later.result()])

    def transpose_times(self, x: Tensor, values: Tensor | None = None) -> Tensor:
        if self.symmetric and values is None:
            return self.times(x)  # one copy less for the cache to hold
        transpose, order = self._transpose
        return transpose.times(x) if values is None else transpose.times(x, values, order)

    def weighted(self, values: Tensor, x: Tensor) -> Tensor:
        """The product with other values in the same places, which carry a gradient."""
        return _Weighted.apply(self, values, x)

    def softmax(self, scores: Tensor) -> Tensor:
        """Normalise one score for each stored entry within its row."""
        zeros = scores.new_zeros(self.shape[0])
        largest = zeros.scatter_reduce(0, self.rows, scores.detach(), "amax", include_self=False)
        weights = (scores - largest.index_select(0, self.rows)).exp_()
        return weights / zeros.scatter_add(0, self.rows, weights).index_select(0, self.rows)

    @cached_property
    @torch.inference_mode(False)
    def rows(self) -> Tensor:
        """The row of each stored entry."""
        return torch.repeat_interleave(self.starts.diff().long())

    @cached_property
    @torch.inference_mode(False)
    def pattern(self) -> Tensor:
        """torch's own sparse tensor, with a 1 for each stored entry."""
        ones = torch.ones_like(self.values)
        with warnings.catch_warnings(action="ignore"):  # "CSR support is in beta"
            return torch.sparse_csr_tensor(self.starts, self.columns, ones, self.shape)

    @cached_property
    def _halves(self) -> tuple[tuple[slice, Tensor], tuple[slice, Tensor]]:
        """Whole rows with about half of the entries each: those entries, and the rows' starts."""
        row = int(torch.searchsorted(self.starts, len(self.columns) // 2))
        cut = int(self.starts[row])
        return (slice(cut), self.starts[: row + 1]), (slice(cut, None), self.starts[row:] - cut)

    @cached_property
    def _transpose(self) -> tuple[SparseMatrix, Tensor]:
        """The transpose, and where each of its entries stands in this matrix."""
        places = np.arange(len(self.columns), dtype=np.int32)
        parts = (places, self.columns.cpu().numpy(), self.starts.cpu().numpy())
        flipped = sparse.csr_array(parts, shape=self.shape).T.tocsr()
        transpose = SparseMatrix(flipped, str(self.values.device))
        order = torch.tensor(flipped.data, device=self.values.device)
        transpose.values = self.values.index_select(0, order)
        return transpose, order


def _row_sums(x: Tensor, columns: Tensor, starts: Tensor, weights: Tensor) -> Tensor:
    """As quick as torch's CSR product on narrow x, and twice as quick on wide x."""
    if weights.dtype is not x.dtype:
        weights = weights.to(x.dtype)
    return torch.embedding_bag(x, columns, starts, False, 0, False, weights, True)[0]


class SparseProduct(LinearMap):
    """A matrix held as the product of two with fewer entries."""

    def __init__(self, left: SparseMatrix, right: SparseMatrix) -> None:
        self.left, self.right = left, right

    @property
    def nbytes(self) -> int:
        return self.left.nbytes + self.right.nbytes

    def times(self, x: Tensor) -> Tensor:
        return self.left.times(self.right.times(x))

    def transpose_times(self, x: Tensor) -> Tensor:
        return self.right.transpose_times(self.left.transpose_times(x))


class _Weighted(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, matrix: SparseMatrix, values: Tensor, x: Tensor) -> Tensor:
        ctx.matrix = matrix
        ctx.save_for_backward(values, x)
        return matrix.times(x, values)

    @staticmethod
    @first_order
    def backward(ctx: Any, grad: Tensor) -> tuple[None, Tensor, Tensor]:
        matrix, (values, x) = ctx.matrix, ctx.saved_tensors
        products = torch.sparse.sampled_addmm(matrix.pattern.to(x.dtype), grad, x.T, beta=0)
        return None, products.values(), matrix.transpose_times(grad, values)
