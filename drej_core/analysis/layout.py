"""Where to draw the nodes. Only the edges decide: labels play no part."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph

MAX_DRAWN_NODES = 5_000
MAX_DRAWN_EDGES = 15_000
NEIGHBOURHOOD_NODES = 1_500


class Drawing(NamedTuple):
    nodes: np.ndarray  # the graph's node numbers
    edges: np.ndarray  # m × 2, as places in `nodes`
    positions: np.ndarray  # one row for each of `nodes`, within [−1, 1]
    hidden_edges: int  # between drawn nodes, but left out to keep the picture quick


def layout(graph: Graph) -> np.ndarray:
    return graph.positions if graph.positions is not None else _whole_layout(graph)


def hub(graph: Graph) -> int:
    return int(graph.degrees.argmax())


def drawing(graph: Graph, centre: int | None = None) -> Drawing:
    """The whole graph or, if that is too large to draw, the nodes nearest to `centre`."""
    if graph.num_nodes <= MAX_DRAWN_NODES:
        return _thinned(np.arange(graph.num_nodes), graph.edges, layout(graph))
    return _neighbourhood(graph, hub(graph) if centre is None else centre)


@per_graph
def _whole_layout(graph: Graph) -> np.ndarray:
    return _force_layout(graph.edges, graph.num_nodes)


@per_graph
def _neighbourhood(graph: Graph, centre: int) -> Drawing:
    nearest = sparse.csgraph.breadth_first_order(graph.adjacency, centre, return_predecessors=False)
    nodes = nearest[:NEIGHBOURHOOD_NODES]
    edges = np.column_stack(sparse.triu(graph.adjacency[nodes][:, nodes]).nonzero())
    return _thinned(nodes, edges, _force_layout(edges, len(nodes), steps=120))


def _thinned(nodes: np.ndarray, edges: np.ndarray, positions: np.ndarray) -> Drawing:
    shown = _sample(edges, MAX_DRAWN_EDGES)
    return Drawing(nodes, shown, positions, len(edges) - len(shown))


def _sample(edges: np.ndarray, most: int) -> np.ndarray:
    return edges if len(edges) <= most else np.random.default_rng(0).permutation(edges)[:most]


def _force_layout(edges: np.ndarray, n: int, steps: int = 400) -> np.ndarray:
    """Edges pull, and each step a random few nodes push, so a step costs O(n + m), not O(n²)."""
    rng = np.random.default_rng(0)
    first, second = _sample(edges, 4 * MAX_DRAWN_EDGES).T
    links = sparse.csr_array((np.ones(len(first), np.float32), (first, second)), shape=(n, n))
    links = links + links.T
    mass = links.sum(axis=1) + 1
    spread = np.sqrt(mass.sum() * mass.mean())

    # Smoothed noise starts each community in one place, which the forces alone find slowly.
    start = rng.normal(size=(n, 2))
    for _ in range(30):
        start = (start + links @ start) / mass[:, None]
    ranks = start.argsort(axis=0).argsort(axis=0) / n - 0.5
    at = (spread * (ranks[:, 0] + 1j * ranks[:, 1])).astype(np.complex64)

    for heat in np.linspace(1, 0.02, steps):
        others = rng.permutation(n)[:128]
        dx, dy = at.real[:, None] - at.real[others], at.imag[:, None] - at.imag[others]
        strength = mass[others] * (n / len(others)) / (dx * dx + dy * dy + 1)
        push = np.einsum("ij,ij->i", dx, strength) + 1j * np.einsum("ij,ij->i", dy, strength)
        pull = (links @ at - (mass - 1) * at) / mass
        at += 0.9 * heat * (pull + 0.05 * push - 0.04 * at)

    # Stray nodes drift far out; bring them to the rim, so that the rest fills the picture.
    at -= at.mean()
    radius = np.maximum(np.abs(at), 1e-9)
    rim = 1.08 * np.quantile(radius[mass >= min(3, mass.max())], 0.98)
    at *= np.minimum(1, (rim + 0.15 * (radius - rim)) / radius)
    positions = np.column_stack([at.real, at.imag]).astype(np.float64)
    return positions / max(np.abs(positions).max(), 1e-9)
