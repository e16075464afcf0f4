"""The element-wise maximum over each node's senders."""

from functools import cached_property

import torch
from torch import Tensor

from drej_core.ops.aggregation import Aggregation, Pullback
from drej_core.ops.private import row_maxima
from drej_core.ops.sparse import SparseMatrix


class Maximum(Aggregation):
    """Over the columns of each row of `members`; 0 for an empty row."""

    def __init__(self, members: SparseMatrix) -> None:
        self.members = members

    @property
    def nbytes(self) -> int:
        return self.members.nbytes

    def gather(self, x: Tensor) -> tuple[Tensor, Pullback]:
        if not len(self.members.columns):  # the kernels name no winners then
            return torch.zeros_like(x), torch.zeros_like
        return self._on_cpu(x) if x.is_cpu else self._anywhere(x)

    def _on_cpu(self, x: Tensor) -> tuple[Tensor, Pullback]:
        source = x.detach().requires_grad_(x.requires_grad)
        largest, winners = row_maxima(self.members.pattern.to(x.dtype), source)

        def pullback(grad: Tensor) -> Tensor:
            if not winners.numel():  # x needed no gradient, but a gate's may follow from this one
                return self.gather(x.detach().requires_grad_())[1](grad)
            senders = self._columns_and_spare.index_select(0, winners.view(-1))
            total = grad.new_zeros(self.members.shape[1] + 1, grad.shape[1])
            return total.scatter_add_(0, senders.view(grad.shape), grad)[:-1]

        return largest, pullback

    def _anywhere(self, x: Tensor) -> tuple[Tensor, Pullback]:
        columns, starts = self.members.columns, self.members.starts
        with torch.enable_grad():
            source = x.detach().requires_grad_()
            largest = torch.nn.functional.embedding_bag(
                columns, source, starts, mode="max", include_last_offset=True
            )

        def pullback(grad: Tensor) -> Tensor:
            return torch.autograd.grad(largest, source, grad, retain_graph=True)[0]

        return largest.detach().clone(), pullback

    @cached_property
    def _columns_and_spare(self) -> Tensor:
        """An empty row's winner is the place past the end, here a spare column."""
        return torch.cat([self.members.columns.long(), torch.tensor([self.members.shape[1]])])
