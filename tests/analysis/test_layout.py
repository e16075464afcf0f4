"""Drawings, judged by plain geometry."""

import networkx as nx
import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from drej_core import load_graph
from drej_core.analysis.layout import drawing, drawing_of_pieces
from drej_core.analysis.placing import place
from drej_core.data.graph import build_graph


def shuffled(network):
    """Its edges, and each node's number: the order of the nodes must give nothing away."""
    numbers = np.random.default_rng(0).permutation(len(network))
    number = dict(zip(network, numbers, strict=True))
    return np.array([(number[a], number[b]) for a, b in network.edges], int).reshape(-1, 2), number


@pytest.mark.parametrize(
    "network",
    [
        nx.karate_club_graph(),
        nx.star_graph(60),
        nx.complete_graph(20),
        nx.complete_bipartite_graph(2, 30),
        nx.balanced_tree(3, 4),
        nx.empty_graph(9),
        *(nx.gnm_random_graph(40, 20 * seed, seed) for seed in range(1, 6)),
    ],
)
def test_the_nodes_of_a_small_graph_have_room(network):
    at = place(shuffled(network)[0], len(network))
    assert np.abs(at).max() == pytest.approx(1)
    assert pdist(at).min() > 0.6 / np.sqrt(len(network))


@pytest.mark.parametrize(
    ("rows", "columns"), [(8, 8), (30, 30), (12, 60), (5, 150), (4, 20), (100, 100)]
)
@pytest.mark.parametrize("diagonals", [False, True])
def test_every_cell_of_a_grid_faces_the_same_way(rows, columns, diagonals):
    product = nx.strong_product if diagonals else nx.cartesian_product
    edges, number = shuffled(product(nx.path_graph(rows), nx.path_graph(columns)))
    drawn = drawing(build_graph("grid", edges, np.arange(len(number)) % 2), number[3, 3])
    at = np.full(len(number), np.nan, complex)
    at[drawn.nodes] = drawn.positions @ [1, 1j]
    grid = at[list(number.values())].reshape(rows, columns)
    turn = ((grid[1:, 1:] - grid[:-1, :-1]) * (grid[1:, :-1] - grid[:-1, 1:]).conj()).imag
    assert abs(np.sign(turn[np.isfinite(turn)]).mean()) > 0.98


def test_many_cycles_are_round_and_clear_of_each_other():
    edges, number = shuffled(nx.disjoint_union_all([nx.cycle_graph(12)] * 400))
    at = place(edges, len(number))
    cycles = at[list(number.values())]
    nearest = KDTree(cycles).query(cycles, 3)[1][:, 1:]
    nodes = np.arange(len(number))[:, None]
    assert (nearest // 12 == nodes // 12).all() and np.isin((nearest - nodes) % 12, (1, 11)).all()
    assert np.ptp(at, axis=0).min() > 1.3


def test_a_piece_drawn_alone_keeps_its_edges_and_fills_the_picture():
    drawn = drawing_of_pieces(load_graph("relay"), (30,))
    cycle = nx.cycle_graph(range(24, 36))
    assert nx.utils.edges_equal(drawn.nodes[drawn.edges].tolist(), cycle.edges)
    assert pdist(drawn.positions).min() > 0.4


def test_communities_are_drawn_apart():
    graph = load_graph("communities")
    at = drawing(graph).positions
    assert (graph.labels[KDTree(at).query(at, 2)[1][:, 1]] == graph.labels).mean() > 0.85
