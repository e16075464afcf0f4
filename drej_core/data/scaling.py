"""The ways to scale the features before a model reads them."""

import numpy as np
from scipy import sparse

ROW_NORM = 4.0
COMMON_SHARE = 0.1


def row_normalised(x: sparse.csr_array | np.ndarray) -> sparse.csr_array | np.ndarray:
    """Each row's absolute values sum to 1, or are all 0."""
    return sparse.diags_array(1 / _nonzero(abs(x).sum(axis=1))) @ x


def standardised(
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
