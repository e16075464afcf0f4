"""A constant sparse matrix whose products have a cheap backward pass."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from drej_core.ops.linear import LinearMap, Pullback, gathered

warnings.filterwarnings("ignore", "Sparse (CSR tensor support is in beta|invariant checks)")


class SparseMatrix(LinearMap):
    """Rows in CSR form with 32-bit indices, and the transpose stored for the backward pass."""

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

    def times(self, x: Tensor, values: Tensor | None = None) -> Tensor:
        """`values` stands in for the matrix's own, in the same places."""
        weights = self.values if values is None else values
        # As quick as torch's CSR product on narrow x, and twice as quick on wide x.
        return torch._embedding_bag_forward_only(
            x.contiguous(), self.columns, self.starts, False, 0, False, weights, True
        )[0]

    def transpose_times(self, x: Tensor, values: Tensor | None = None) -> Tensor:
        if self.symmetric and values is None:
            return self.times(x)  # one copy less for the cache to hold
        transpose, order = self._transpose
        return transpose.times(x, None if values is None else values.index_select(0, order))

    def only_rows(self, rows: Tensor) -> "SparseMatrix":
        return SparseMatrix(
            self._holding(self.values.cpu().numpy())[rows.cpu().numpy()], str(self.values.device)
        )

    def weighted(self, values: Tensor, x: Tensor) -> Tensor:
        """The product with other values in the same places, which carry a gradient."""
        return _Weighted.apply(self, values, x)

    def max(self, x: Tensor) -> Tensor:
        """The element-wise maximum of x over each row's columns; 0 for an empty row."""
        return gathered(self.gather_max, x)

    def gather_max(self, x: Tensor) -> tuple[Tensor, Pullback]:
        return self._max_on_cpu(x) if x.is_cpu else self._max_anywhere(x)

    def _max_on_cpu(self, x: Tensor) -> tuple[Tensor, Pullback]:
        """torch's own backward for this kernel takes five times as long as this scatter."""
        with torch.enable_grad():  # the kernel names its winners only if a gradient is wanted
            source = x.detach().requires_grad_(not torch.is_inference_mode_enabled())
            largest, winners = torch.ops.aten._sparse_mm_reduce_impl(self._pattern, source, "amax")

        def pullback(grad: Tensor) -> Tensor:
            senders = self._columns_and_spare.index_select(0, winners.view(-1))
            total = grad.new_zeros(self.shape[1] + 1, grad.shape[1])
            return total.scatter_add_(0, senders.view_as(grad), grad)[:-1]

        return largest.detach(), pullback

    def _max_anywhere(self, x: Tensor) -> tuple[Tensor, Pullback]:
        with torch.enable_grad():
            source = x.detach().requires_grad_()
            largest = torch.nn.functional.embedding_bag(
                self.columns, source, self.starts, mode="max", include_last_offset=True
            )

        def pullback(grad: Tensor) -> Tensor:
            return torch.autograd.grad(largest, source, grad, retain_graph=True)[0]

        return largest.detach().clone(), pullback

    def softmax(self, scores: Tensor) -> Tensor:
        """Normalise one score for each stored entry within its row."""
        zeros = scores.new_zeros(self.shape[0])
        largest = zeros.scatter_reduce(0, self.rows, scores.detach(), "amax", include_self=False)
        weights = (scores - largest.index_select(0, self.rows)).exp_()
        return weights / zeros.scatter_add(0, self.rows, weights).index_select(0, self.rows)

    @cached_property
    @torch.inference_mode(False)  # else a training pass could not use what a validation pass made
    def rows(self) -> Tensor:
        """The row of each stored entry."""
        return torch.repeat_interleave(self.starts.diff().long())

    @cached_property
    @torch.inference_mode(False)
    def _pattern(self) -> Tensor:
        return torch.sparse_csr_tensor(
            self.starts, self.columns, torch.ones_like(self.values), self.shape
        )

    @cached_property
    def _columns_and_spare(self) -> Tensor:
        """An empty row's winner is the place past the end, here a spare column."""
        return torch.cat([self.columns.long(), torch.tensor([self.shape[1]])])

    @cached_property
    def _transpose(self) -> tuple["SparseMatrix", Tensor]:
        """The transpose, and where each of its entries stands in this matrix."""
        places = np.arange(len(self.columns), dtype=np.int32)
        flipped = self._holding(places).T.tocsr()
        transpose = SparseMatrix(flipped, str(self.values.device))
        order = torch.tensor(flipped.data, device=self.values.device)
        transpose.values = self.values.index_select(0, order)
        return transpose, order

    def _holding(self, values: np.ndarray) -> sparse.csr_array:
        parts = (values, self.columns.cpu().numpy(), self.starts.cpu().numpy())
        return sparse.csr_array(parts, shape=self.shape)


class _Weighted(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, matrix: SparseMatrix, values: Tensor, x: Tensor) -> Tensor:
        ctx.matrix = matrix
        ctx.save_for_backward(values, x)
        return matrix.times(x, values)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[None, Tensor, Tensor]:
        matrix, (values, x) = ctx.matrix, ctx.saved_tensors
        values_grad = torch.sparse.sampled_addmm(matrix._pattern, grad, x.T, beta=0).values()
        return None, values_grad, matrix.transpose_times(grad, values)
