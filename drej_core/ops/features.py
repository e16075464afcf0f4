"""The input as a model reads it: scaled, and sparse if it came sparse."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.data.scaling import (
    Standardisation,
    fit_standardisation,
    input_matrix,
    row_normalised,
)
from drej_core.ops.aggregation import LinearMap
from drej_core.ops.sparse import SparseMatrix
from drej_core.structure.order import training_order


@dataclass(frozen=True)
class SparseFeatures(LinearMap):
    """X − mean, where X is `values` laid out in the places of `pattern`. It supports only `@`."""

    values: Tensor
    pattern: SparseMatrix
    mean: SparseMatrix | None = None  # one row

    @property
    def shape(self) -> tuple[int, int]:
        return self.pattern.shape

    @property
    def nbytes(self) -> int:
        return self.pattern.nbytes

    def times(self, x: Tensor) -> Tensor:
        product = self.pattern.times(x, self.values)
        return product if self.mean is None else product.sub_(self.mean.times(x))

    def transpose_times(self, x: Tensor) -> Tensor:
        product = self.pattern.transpose_times(x, self.values)
        if self.mean is not None:
            shift = self.mean.values.outer(x.sum(0))
            product.index_add_(0, self.mean.columns, shift, alpha=-1)
        return product

    def holding(self, values: Tensor) -> SparseFeatures:
        return replace(self, values=values)


Features = Tensor | SparseFeatures


@per_graph
def input_features(
    graph: Graph,
    scaling: str,
    device: str = "cpu",
    for_training: bool = False,
    fitted: Standardisation | None = None,
) -> Features:
    """`fitted` is a standardisation to use in place of the graph's own."""
    x, mean = input_matrix(graph), None
    if scaling == "standard":
        fitted = fitted or fit_standardisation(graph)
        x, mean = fitted.apply(x), fitted.mean
    elif scaling == "rows":
        x = row_normalised(x)
    if for_training:
        x = x[training_order(graph)]
    if isinstance(x, np.ndarray):
        return torch.tensor(x, dtype=torch.float32, device=device)
    pattern = SparseMatrix(x, device)
    centre = None
    if mean is not None and mean.any():
        centre = SparseMatrix(sparse.csr_array(mean[None]), device)
    return SparseFeatures(pattern.values, pattern, centre)
