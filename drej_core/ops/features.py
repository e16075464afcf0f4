"""The input features as a model reads them: scaled, and sparse if they came sparse."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.ops.arrangement import training_order
from drej_core.ops.dropout import dropout
from drej_core.ops.linear import LinearMap
from drej_core.ops.sparse import SparseMatrix

ROW_NORM = 4.0
COMMON_SHARE = 0.1
STRUCTURAL_WIDTH = 128


@dataclass(frozen=True)
class Features(LinearMap):
    """X − mean, where X is `values` itself or `values` laid out in the places of `pattern`."""

    values: Tensor
    pattern: SparseMatrix | None = None
    mean: SparseMatrix | None = None  # one row

    @property
    def width(self) -> int:
        return int((self.pattern or self.values).shape[1])

    @property
    def nbytes(self) -> int:
        return self.values.nbytes if self.pattern is None else self.pattern.nbytes

    def times(self, x: Tensor) -> Tensor:
        product = self.values @ x if self.pattern is None else self.pattern.times(x, self.values)
        return product if self.mean is None else product.sub_(self.mean.times(x))

    def transpose_times(self, x: Tensor) -> Tensor:
        if self.pattern is None:
            return self.values.T @ x
        product = self.pattern.transpose_times(x, self.values)
        if self.mean is not None:
            shift = self.mean.values.outer(x.sum(0))
            product.index_add_(0, self.mean.columns, shift, alpha=-1)
        return product

    def dropped(self, rate: float, rng: np.random.Generator) -> "Features":
        return Features(dropout(self.values, rate, rng), self.pattern, self.mean)


@per_graph
def input_features(
    graph: Graph, standardise: bool, device: str, arranged: bool = False
) -> Features:
    x = graph.features if graph.num_features else structural_features(graph)
    mean = None
    if standardise:
        x, mean = _standardised(x)
    if arranged:
        x = x[training_order(graph)]
    if isinstance(x, np.ndarray):
        return Features(torch.tensor(x, dtype=torch.float32, device=device))
    pattern = SparseMatrix(x, device)
    centre = None
    if mean is not None and mean.any():
        centre = SparseMatrix(sparse.csr_array(mean[None]), device)
    return Features(pattern.values, pattern, centre)


def structural_features(graph: Graph) -> np.ndarray:
    """For a graph without features: noise spread along the edges, so near nodes look alike.

    Saved runs hold weights for exactly this noise, so it must never change.
    """
    x = np.random.default_rng(0).standard_normal((graph.num_nodes, STRUCTURAL_WIDTH), np.float32)
    sizes = (graph.degrees[:, None] + 1).astype(np.float32)
    for _ in range(4):
        x = (x + graph.adjacency @ x) / sizes
        x -= x.mean(axis=0)
    x /= np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-12)
    return np.hstack([x, np.log(sizes) / STRUCTURAL_WIDTH**0.5])


def _standardised(
    x: sparse.csr_array | np.ndarray,
) -> tuple[sparse.csr_array | np.ndarray, np.ndarray | None]:
    """Centre the columns, remove their units, and bring the typical row to ROW_NORM.

    A column's unit is its deviation if it is mostly filled, and else its largest value, so that a
    rare word is not blown up. A sparse matrix keeps its zeros, and its mean is returned instead.
    """
    n = x.shape[0]
    if isinstance(x, np.ndarray):
        x = x / _nonzero(np.abs(x).max(axis=0))  # first, so that no square overflows
        x -= x.mean(axis=0)
        deviation = x.std(axis=0)
        x /= np.where(deviation > 1e-13, deviation, np.inf)
        return x * (ROW_NORM / _nonzero(np.sqrt(np.square(x).sum() / n))), None

    filled = np.flatnonzero(2 * x.count_nonzero(axis=0) > n)
    others = np.ones(x.shape[1])
    others[filled] = 0
    x = x @ sparse.diags_array(1 / _nonzero(abs(x).max(axis=0).toarray()))
    # A filled column is centred here, as dropout on values far from zero would drown them.
    block = x[:, filled].toarray()
    block -= block.mean(axis=0)
    block /= 2 * np.where(block.std(axis=0) > 1e-13, block.std(axis=0), np.inf)
    place = sparse.eye_array(x.shape[1], format="csr")[filled]
    x = (x @ sparse.diags_array(others) + sparse.csr_array(block) @ place).sorted_indices()
    mean = x.mean(axis=0)
    scale = ROW_NORM / _nonzero(np.sqrt(max(np.square(x.data).sum() / n - mean @ mean, 0)))
    # Centring a rare column would let Adam take full steps on words that no training node has.
    common = x.count_nonzero(axis=0) > COMMON_SHARE * n
    return x * scale, mean * common * scale


def _nonzero(values: np.ndarray) -> np.ndarray:
    return np.where(values > 0, values, 1)
