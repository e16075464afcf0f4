"""A constant sparse matrix whose products have a cheap backward pass."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

warnings.filterwarnings("ignore", "Sparse (CSR tensor support is in beta|invariant checks)")


class SparseMatrix:
    """Rows in CSR form with 32-bit indices, and the transpose stored for the backward pass."""

    def __init__(self, matrix: sparse.csr_array, device: str = "cpu") -> None:
        self.shape = matrix.shape
        self.starts = torch.tensor(matrix.indptr, dtype=torch.int32, device=device)
        self.columns = torch.tensor(matrix.indices, dtype=torch.int32, device=device)
        self.values = torch.tensor(matrix.data, dtype=torch.float32, device=device)
        self.nbytes = 20 * matrix.nnz

    def __matmul__(self, x: Tensor) -> Tensor:
        return self.weighted(self.values, x)

    def weighted(self, values: Tensor, x: Tensor) -> Tensor:
        """The product with other values in the same places; they may carry a gradient."""
        return _apply(_Product, self, values, x)

    def blend(self, x: Tensor, share: Tensor, convex: bool) -> Tensor:
        """x + share·Ax or, if convex, (1 − share)·x + share·Ax. Keeps only x for the backward."""
        return _apply(_Blend, self, share, x, convex)

    def max(self, x: Tensor) -> Tensor:
        """The element-wise maximum of x over each row's columns; 0 for an empty row."""
        if x.is_cpu:
            return _apply(_Max, self, x)
        # The kernel above exists for the CPU alone.
        return torch.nn.functional.embedding_bag(
            self.columns, x, self.starts, mode="max", include_last_offset=True
        )

    def softmax(self, scores: Tensor) -> Tensor:
        """Normalise one score for each stored entry within its row."""
        zeros = scores.new_zeros(self.shape[0])
        largest = zeros.scatter_reduce(0, self.rows, scores.detach(), "amax", include_self=False)
        weights = (scores - largest.index_select(0, self.rows)).exp_()
        return weights / zeros.scatter_add(0, self.rows, weights).index_select(0, self.rows)

    @cached_property
    def rows(self) -> Tensor:
        """The row of each stored entry."""
        return torch.repeat_interleave(self.starts.diff().long())

    @cached_property
    def _pattern(self) -> Tensor:
        return torch.sparse_csr_tensor(
            self.starts, self.columns, torch.ones_like(self.values), self.shape
        )

    @cached_property
    def _columns_and_spare(self) -> Tensor:
        """For `_Max`: an empty row's winner is the place past the end, here a spare column."""
        return torch.cat([self.columns.long(), torch.tensor([self.shape[1]])])

    @cached_property
    def _transpose(self) -> tuple["SparseMatrix", Tensor]:
        """The transpose, and where each of its entries stands in this matrix."""
        places = np.arange(len(self.columns), dtype=np.int32)
        parts = (places, self.columns.cpu().numpy(), self.starts.cpu().numpy())
        flipped = sparse.csr_array(parts, shape=self.shape).T.tocsr()
        transpose = SparseMatrix(flipped, str(self.values.device))
        order = torch.tensor(flipped.data, device=self.values.device)
        transpose.values = self.values.index_select(0, order)
        return transpose, order

    def _times(self, values: Tensor, x: Tensor) -> Tensor:
        # As quick as torch's CSR product on narrow x, and twice as quick on wide x.
        return torch._embedding_bag_forward_only(
            x.contiguous(), self.columns, self.starts, False, 0, False, values, True
        )[0]

    def _transpose_times(self, values: Tensor, x: Tensor) -> Tensor:
        transpose, order = self._transpose
        own = values is self.values
        return transpose._times(transpose.values if own else values.index_select(0, order), x)


def _apply(function: Any, *inputs: Any) -> Tensor:
    """Skip autograd's bookkeeping where no gradient is wanted: it rivals the product's cost."""
    return function.apply(*inputs) if torch.is_grad_enabled() else function.forward(None, *inputs)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, matrix: SparseMatrix, values: Tensor, x: Tensor) -> Tensor:
        if ctx is not None:
            ctx.matrix = matrix
            ctx.save_for_backward(values, x if values.requires_grad else None)
        return matrix._times(values, x)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[None, Tensor | None, Tensor]:
        matrix, (values, x) = ctx.matrix, ctx.saved_tensors
        values_grad = None
        if x is not None:
            values_grad = torch.sparse.sampled_addmm(matrix._pattern, grad, x.T, beta=0).values()
        return None, values_grad, matrix._transpose_times(values, grad)


class _Max(torch.autograd.Function):
    """torch's own backward for this kernel takes five times as long as this scatter."""

    @staticmethod
    def forward(ctx: Any, matrix: SparseMatrix, x: Tensor) -> Tensor:
        with torch.set_grad_enabled(ctx is not None):  # the kernel names its winners only then
            largest, winners = torch.ops.aten._sparse_mm_reduce_impl(matrix._pattern, x, "amax")
        if ctx is not None:
            ctx.matrix, ctx.winners = matrix, winners
        return largest.detach()

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[None, Tensor]:
        senders = ctx.matrix._columns_and_spare.index_select(0, ctx.winners.view(-1))
        total = grad.new_zeros(ctx.matrix.shape[1] + 1, grad.shape[1])
        return None, total.scatter_add_(0, senders.view_as(grad), grad)[:-1]


class _Blend(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, matrix: SparseMatrix, share: Tensor, x: Tensor, convex: bool) -> Tensor:
        if ctx is not None:
            ctx.matrix, ctx.convex = matrix, convex
            ctx.save_for_backward(share, x if share.requires_grad else None)
        change = matrix._times(matrix.values, x)
        return torch.addcmul(x, change.sub_(x) if convex else change, share, out=change)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[None, Tensor | None, Tensor, None]:
        matrix, (share, x) = ctx.matrix, ctx.saved_tensors
        change = matrix._transpose_times(matrix.values, grad)
        if ctx.convex:
            change.sub_(grad)
        share_grad = None if x is None else change.view(-1).dot(x.reshape(-1))
        return None, share_grad, torch.addcmul(grad, change, share, out=change), None
