"""How alike the nodes' states are. Each measure takes h, n × width, and ignores its scale."""

from collections.abc import Iterable

import numpy as np
from scipy import linalg, sparse, special

from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.errors import InputError
from drej_core.structure.pairs import ALL_PAIRS_NODES, near_and_far_pairs


def dirichlet_energy(graph: Graph, h: np.ndarray, symmetric: bool = False) -> float:
    """Σ ‖h(u) − h(v)‖² over the edges ÷ Σ (degree + 1)·‖h(v)‖²: from 0, for equal rows, to 2.

    GCN's Â leads to rows that grow with √(degree + 1), so `symmetric` divides that out first.
    """
    laplacian = _laplacian(graph)
    sizes = laplacian.diagonal()[:, None] + 1
    h = _states(h, graph) / (np.sqrt(sizes) if symmetric else 1)
    total = np.vdot(h, sizes * h)
    return max(float(np.vdot(h, laplacian @ h) / total), 0.0) if total else 0.0


def mad(graph: Graph, h: np.ndarray) -> float | None:
    """The mean of 1 − cosine over all pairs within a component; None if there is no such pair."""
    sizes = np.bincount(graph.components)
    pairs = int(sizes @ (sizes - 1))
    if not pairs:
        return None
    n = graph.num_nodes
    members = sparse.csr_array((np.ones(n), (graph.components, np.arange(n))))
    # The cosines of a component's pairs add up to ‖Σ unit rows‖², less the 1 of each row's own.
    cosines = np.square(members @ directions(_states(h, graph))).sum() - n
    return max(float(1 - cosines / pairs), 0.0)


def madgap(graph: Graph, h: np.ndarray) -> float | None:
    """The MAD of far pairs less that of near pairs; None if the graph lacks either kind."""
    near, far = near_and_far_pairs(graph)
    if not (near.nnz and far.nnz):
        return None
    unit = directions(_states(h, graph))
    return float(np.vdot(unit, near @ unit - far @ unit))


def madgap_is_sampled(graph: Graph) -> bool:
    return graph.num_nodes > ALL_PAIRS_NODES


def effective_rank(h: np.ndarray, centred: bool = False) -> float:
    """exp of the entropy of the singular values' shares; 0 if h is all zero.

    A large mean that all rows share pulls it to 1, unless `centred` removes that mean.
    """
    h = _states(h)
    if centred:
        h = h - h[0]  # exact for equal rows, where subtracting a mean would leave rounding noise
        h -= h.mean(axis=0)
    singular = np.sqrt(np.linalg.eigvalsh(h.T @ h).clip(min=0))
    return float(np.exp(special.entr(singular / singular.sum()).sum())) if singular.any() else 0.0


def centred_states(
    graph: Graph, states: Iterable[np.ndarray], symmetric: bool = False
) -> list[np.ndarray]:
    """Each layer's states, with what all nodes share replaced by the same yardstick in each.

    The yardstick is one more column, as long as the first layer's spread. With none, the measures
    would magnify whatever differences are left, and miss a collapse. Under GCN's Â the nodes also
    come to share a part that grows with √(degree + 1), which `symmetric` treats likewise.
    """
    limit = np.sqrt(_laplacian(graph).diagonal() + 1) if symmetric else np.ones(graph.num_nodes)
    shared = linalg.orth(np.column_stack([np.ones_like(limit), limit]))
    yardstick = limit / np.linalg.norm(limit)
    centred: list[np.ndarray] = []
    for h in states:
        own = np.asarray(h, np.float64) - h[0]  # exact for equal rows
        own -= shared @ (shared.T @ own)
        if not centred:
            spread = np.linalg.norm(own) or 1.0
        centred.append(np.column_stack([own / spread, yardstick]).astype(np.float32))
    return centred


def directions(h: np.ndarray) -> np.ndarray:
    """Rows of length 1. Zero rows share a direction of their own, at right angles to the rest."""
    lengths = np.linalg.norm(h, axis=1, keepdims=True)
    return np.hstack([h / np.where(lengths > 0, lengths, 1), lengths == 0])


def _states(h: np.ndarray, graph: Graph | None = None) -> np.ndarray:
    h = np.asarray(h, np.float64)
    if h.ndim != 2 or h.size == 0 or (graph is not None and len(h) != graph.num_nodes):
        raise InputError(f"States need one row for each node, not shape {h.shape}.")
    largest = np.abs(h).max()
    if not np.isfinite(largest):
        raise InputError("The states hold a value that is not a finite number.")
    return h / (largest or 1)


@per_graph
def _laplacian(graph: Graph) -> sparse.csr_array:
    links = (graph.adjacency + graph.adjacency.T).astype(np.float64)
    return (sparse.diags_array(links.sum(axis=1)) - links).tocsr()
