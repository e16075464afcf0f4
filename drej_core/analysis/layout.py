"""Which nodes and edges of a graph to draw, and where."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from drej_core.analysis.placing import place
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


def drawing_by(compute: Callable[..., Drawing], graph: Graph, centre: int | None) -> Drawing:
    """`compute(drawing, graph, centre)`, unless the graph has a layout, which no worker is sent."""
    whole = graph.num_nodes <= MAX_DRAWN_NODES
    if whole and graph.positions is not None:
        return drawing(graph)
    return compute(drawing, graph, None if whole else centre)


@per_graph
def drawing_of_pieces(graph: Graph, members: tuple[int, ...]) -> Drawing:
    """Only the connected pieces that hold `members`, laid out to fill the picture."""
    nodes = in_pieces_of(graph, members)
    return _part(graph, nodes) if len(nodes) <= MAX_DRAWN_NODES else drawing(graph, members[0])


def in_pieces_of(graph: Graph, members: Sequence[int]) -> np.ndarray:
    return np.flatnonzero(np.isin(graph.components, graph.components[list(members)]))


@per_graph
def _whole_layout(graph: Graph) -> np.ndarray:
    return place(graph.edges, graph.num_nodes)


@per_graph
def _neighbourhood(graph: Graph, centre: int) -> Drawing:
    nearest = sparse.csgraph.breadth_first_order(graph.adjacency, centre, return_predecessors=False)
    return _part(graph, nearest[:NEIGHBOURHOOD_NODES])


def _part(graph: Graph, nodes: np.ndarray) -> Drawing:
    places = np.full(graph.num_nodes, -1)
    places[nodes] = np.arange(len(nodes))
    edges = places[graph.edges]
    edges = edges[(edges >= 0).all(axis=1)]
    return _thinned(nodes, edges, place(edges, len(nodes), steps=120))


def _thinned(nodes: np.ndarray, edges: np.ndarray, positions: np.ndarray) -> Drawing:
    shown = _sample(edges, MAX_DRAWN_EDGES)
    return Drawing(nodes, shown, positions, len(edges) - len(shown))


def _sample(edges: np.ndarray, most: int) -> np.ndarray:
    return edges if len(edges) <= most else np.random.default_rng(0).permutation(edges)[:most]
