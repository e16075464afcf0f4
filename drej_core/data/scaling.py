"""The ways to scale the features before a model reads them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from drej_core import limits
from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph

ROW_NORM = 4.0
COMMON_SHARE = 0.1

type Matrix = sparse.csr_array | np.ndarray


def row_normalised(x: Matrix) -> Matrix:
    """Each row's absolute values sum to 1, or are all 0."""
    return sparse.diags_array(1 / _nonzero(abs(x).sum(axis=1))) @ x


@dataclass(frozen=True, eq=False)
class Standardisation:
    """Centres the columns, removes their units, and brings the typical row to ROW_NORM.

    A column's unit is its deviation if it is mostly filled, and else its largest value, so that a
    rare word is not blown up. It is fitted to one graph's features, and applies to any.
    """

    largest: np.ndarray  # each column's; it divides first, so that no square overflows
    filled: np.ndarray  # the columns that then lose `centre` and are divided by `deviation`
    centre: np.ndarray
    deviation: np.ndarray  # infinite for a constant column
    scale: np.ndarray  # one number
    mean: np.ndarray | None = None  # if fitted to a sparse matrix: what is left to subtract

    @property
    def nbytes(self) -> int:
        return sum(it.nbytes for it in vars(self).values() if it is not None)

    def apply(self, x: Matrix) -> Matrix:
        """All but `mean`. The result is sparse if the fitted matrix was, however `x` is held."""
        if self.mean is not None:
            x = sparse.csr_array(x) @ sparse.diags_array(1 / self.largest)
            block = (x[:, self.filled].toarray() - self.centre) / self.deviation
            return _with_columns(x, self.filled, block) * self.scale
        if not isinstance(x, np.ndarray):
            limits.check_limit("feature values", x.shape[0] * x.shape[1], limits.MAX_FEATURE_VALUES)
            x = x.toarray()
        x = x / self.largest
        x -= self.centre
        x /= self.deviation
        x *= self.scale
        return x


def input_matrix(graph: Graph) -> Matrix:
    """Without features the nodes are one-hot: each learns a vector, and none knows an edge."""
    return graph.features if graph.num_features else sparse.eye_array(graph.num_nodes, format="csr")


@per_graph
def fit_standardisation(graph: Graph) -> Standardisation:
    x = input_matrix(graph)
    return _fit_dense(x) if isinstance(x, np.ndarray) else _fit_sparse(x)


def _fit_dense(x: np.ndarray) -> Standardisation:
    largest = _nonzero(np.abs(x).max(axis=0))
    x = x / largest
    centre, deviation = _standardise_in_place(x, deviations=1)
    scale = ROW_NORM / _nonzero(np.sqrt(np.square(x).sum() / len(x)))
    return Standardisation(largest, np.arange(x.shape[1]), centre, deviation, scale)


def _fit_sparse(x: sparse.csr_array) -> Standardisation:
    n = x.shape[0]
    filled = np.flatnonzero(2 * x.count_nonzero(axis=0) > n)
    largest = _nonzero(abs(x).max(axis=0).toarray())
    x = x @ sparse.diags_array(1 / largest)
    # A filled column is centred in the matrix, as dropout on values far from zero would drown them.
    block = x[:, filled].toarray()
    centre, deviation = _standardise_in_place(block, deviations=2)
    x = _with_columns(x, filled, block)
    mean = x.mean(axis=0)
    scale = ROW_NORM / _nonzero(np.sqrt(max(np.square(x.data).sum() / n - mean @ mean, 0)))
    # Centring a rare column would let Adam take full steps on words that no training node has.
    common = x.count_nonzero(axis=0) > COMMON_SHARE * n
    return Standardisation(largest, filled, centre, deviation, scale, mean * common * scale)


def _standardise_in_place(x: np.ndarray, deviations: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns what it subtracted from each column, and what it then divided by."""
    centre = x.mean(axis=0)
    x -= centre
    deviation = x.std(axis=0)
    unit = deviations * np.where(deviation > 1e-13, deviation, np.inf)
    x /= unit
    return centre, unit


def _with_columns(x: sparse.csr_array, columns: np.ndarray, block: np.ndarray) -> sparse.csr_array:
    others = np.ones(x.shape[1])
    others[columns] = 0
    place = sparse.eye_array(x.shape[1], format="csr")[columns]
    return (x @ sparse.diags_array(others) + sparse.csr_array(block) @ place).sorted_indices()


def _nonzero(values: np.ndarray | float) -> np.ndarray:
    return np.where(values > 0, values, 1)
