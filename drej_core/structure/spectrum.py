"""The spectrum of GCN's Â on the largest component, which sets how fast layers smooth.

Edges count in both directions. Nothing here is n × n on a large graph, and the work is bounded:
where it runs out before an answer has settled, the answer says so.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.data.randomness import stream
from drej_core.structure import lanczos

_WORK = 6e9  # for one eigenvalue, in stored entries read
_PER_NODE = 6  # a step's work on its vectors, in the same unit
_FEWEST_STEPS, _MOST_STEPS = 20, 8_000
_BAND_ENTRIES, _BAND_WORK = 1e7, 4e9
_SHIFT = 1e-12  # makes I − Â invertible
_AIM, _SETTLED = 1e-6, 1e-3  # residuals, as shares of the gap


class Component(NamedTuple):
    nodes: np.ndarray  # the graph's node numbers
    matrix: sparse.csr_array  # Â
    limit: np.ndarray  # the eigenvector at 1: √(degree + 1), of length 1

    def without_limit(self, h: np.ndarray) -> np.ndarray:
        """What layers will remove from h, which has a row for each of `nodes`."""
        return h - np.outer(self.limit, self.limit @ h)


class Spectrum(NamedTuple):
    gap: float  # 1 − λ₂
    slowest: float  # the eigenvalue below 1 that is largest in size: λ₂, or else the lowest
    nodes: int  # in the largest component
    exact: bool  # if not, the true gap may be smaller, and the true halving depth larger

    @property
    def halving_depth(self) -> float:
        """The layers of Â in which the slowest pattern halves."""
        return halving_depth(self.slowest)


class Patterns(NamedTuple):
    values: np.ndarray  # λ₂, λ₃, …
    vectors: np.ndarray  # one row for each: of length 1, and NaN outside the largest component
    exact: bool


def halving_depth(factor: float) -> float:
    """The layers that halve a pattern, if each multiplies it by `factor`."""
    if abs(factor) >= 1:
        return math.inf
    return math.log(0.5) / math.log(abs(factor)) if abs(factor) > 1e-9 else 0.0


def halving_words(depth: float) -> str:
    if round(depth, 1) <= 1:
        return "one layer"
    return f"{depth:.1f} layers" if depth < 10 else f"{depth:,.0f} layers"


def describe_spectrum(graph: Graph, found: Spectrum | None) -> str:
    if found is None:
        return "There is no spectral gap, as no edge joins two nodes."
    at_most, at_least = ("", "") if found.exact else ("at most ", "no fewer than ")
    halves = halving_words(found.halving_depth)
    said = [
        f"The spectral gap is {at_most}{found.gap:.3g}, and under GCN's averaging the slowest "
        f"pattern halves in {at_least}{halves}."
    ]
    if abs(found.slowest) > abs(1 - found.gap) + 1e-6:
        said.append(f"That pattern has λ = {found.slowest:.2g}: it flips its sign in each layer.")
    if not found.exact:
        said.append("This is approximate: the search reached its limit before it had settled.")
    if found.nodes < graph.num_nodes:
        said.append(
            f"This is the largest component, with {found.nodes:,} of the {graph.num_nodes:,} "
            "nodes. Separate components never mix."
        )
    if graph.directed:
        said.append("Edges count in both directions here.")
    return " ".join(said)


def spectral_gap(graph: Graph) -> float | None:
    """1 − λ₂ of Â on the largest component; None without edges."""
    found = spectrum(graph)
    return found and found.gap


@per_graph
def spectrum(graph: Graph, effort: float = 1.0) -> Spectrum | None:
    """None without edges. `effort` is the share of the full work to spend at most."""
    part = largest_component(graph)
    if len(part.nodes) < 2:
        return None
    most = affordable_steps(part.matrix, effort)
    search = _Search(part, most)
    gap, exact = search.gap_of(search.next())
    slowest = 1 - gap
    # No eigenvalue lies below twice the least weight of a loop, less 1 (Gershgorin).
    if 1 - 2 * part.matrix.diagonal().min() > slowest:
        lowest = lanczos.largest(
            lambda x: -(part.matrix @ x),
            search.start(),
            most,
            lambda it: it.residual <= _SETTLED * (slowest - it.value) or _settled(it, _AIM),
        )
        if lowest.value > slowest:
            slowest, exact = -lowest.value, exact and _settled(lowest, _SETTLED)
    return Spectrum(gap, slowest, len(part.nodes), exact)


@per_graph
def slowest_patterns(graph: Graph, count: int = 3) -> Patterns:
    """The eigenvectors after the first, as many of `count` as the component has."""
    part = largest_component(graph)
    count = min(count, len(part.nodes) - 1)
    values, vectors, exact = np.zeros(count), np.full((count, graph.num_nodes), np.nan), True
    search = _Search(part, affordable_steps(part.matrix, 1 / max(count, 1)))
    for k in range(count):
        estimate = search.next()
        gap, settled = search.gap_of(estimate)
        values[k], vectors[k, part.nodes] = 1 - gap, search.take(estimate)
        exact = exact and settled
    return Patterns(values, vectors, exact)


@per_graph
def largest_component(graph: Graph) -> Component:
    """Its nodes are ordered so that neighbours stand close together."""
    links = (graph.adjacency + graph.adjacency.T).tocsr()
    order = sparse.csgraph.reverse_cuthill_mckee(links, symmetric_mode=True)
    nodes = order[graph.components[order] == np.bincount(graph.components).argmax()]
    looped = links[nodes][:, nodes] + sparse.eye_array(len(nodes))
    roots = np.sqrt(looped.sum(axis=1))
    scale = sparse.diags_array(1 / roots)
    return Component(nodes, (scale @ looped @ scale).tocsr(), roots / np.linalg.norm(roots))


def affordable_steps(matrix: sparse.csr_array, effort: float = 1.0) -> int:
    """The products of the matrix with a vector that this share of the full work pays for."""
    steps = _WORK / (matrix.nnz + _PER_NODE * matrix.shape[0])
    return max(_FEWEST_STEPS, int(effort * min(steps, _MOST_STEPS)))


class _Search:
    """Finds the eigenvalues below 1 from the top, each at right angles to those already taken.

    On a long, thin graph they crowd so close to 1 that products with Â cannot part them. But
    there I − Â is a narrow band, which is cheap to invert, and its inverse parts them at once.
    """

    def __init__(self, part: Component, most_steps: int) -> None:
        self.matrix, self.taken, self.most_steps = part.matrix, [part.limit], most_steps
        self.band = _factored_band(part.matrix)

    def start(self) -> np.ndarray:
        rng = stream(f"spectrum {len(self.taken)}")
        return self._apart(rng.normal(size=self.matrix.shape[0]))

    def next(self) -> lanczos.Estimate:
        return lanczos.largest(
            self._product, self.start(), self.most_steps, lambda it: self._error(it) <= _AIM
        )

    def gap_of(self, estimate: lanczos.Estimate) -> tuple[float, bool]:
        """1 − λ, and whether it has settled."""
        gap = 2 - estimate.value if self.band is None else 1 / estimate.value - _SHIFT
        return gap, bool(self._error(estimate) <= _SETTLED)

    def take(self, estimate: lanczos.Estimate) -> np.ndarray:
        vector = self._apart(lanczos.eigenvector(self._product, self.start(), estimate))
        self.taken.append(vector)
        return vector * np.sign(vector[np.abs(vector).argmax()])

    def _error(self, estimate: lanczos.Estimate) -> float:
        """As a share of the gap."""
        return estimate.residual / (2 - estimate.value if self.band is None else estimate.value)

    def _product(self, x: np.ndarray) -> np.ndarray:
        if self.band is None:  # I + Â is positive, so what was taken, at 0, is never the largest
            return self._apart(self.matrix @ x + x)
        solved = linalg.cho_solve_banded((self.band, True), self._apart(x.copy()), True, False)
        return self._apart(solved)

    def _apart(self, x: np.ndarray) -> np.ndarray:
        for vector in self.taken:
            x -= (vector @ x) * vector
        return x


def _settled(estimate: lanczos.Estimate, share: float) -> bool:
    return bool(estimate.residual <= share * (1 - estimate.value))


def _factored_band(matrix: sparse.csr_array) -> np.ndarray | None:
    """The Cholesky factor of I − Â, if its band is narrow enough."""
    n = matrix.shape[0]
    width = int((np.arange(n) - np.minimum.reduceat(matrix.indices, matrix.indptr[:-1])).max()) + 1
    if n * width > _BAND_ENTRIES or n * width**2 > _BAND_WORK:
        return None
    lower = sparse.tril(matrix)
    band = np.zeros((width, n), order="F")
    band[lower.row - lower.col, lower.col] = -lower.data
    band[0] += 1 + _SHIFT
    return linalg.cholesky_banded(band, overwrite_ab=True, lower=True)
