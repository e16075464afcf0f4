"""Small random graphs for tests."""

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from drej_core.data.graph import build_graph


def random_graph(nodes=24, edges=30, seed=0, features=5, density=1.0):
    """Sparse enough to have isolated nodes, several components and empty rings."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(nodes, features)) * (rng.random((nodes, features)) < density)
    return build_graph("random", rng.integers(nodes, size=(edges, 2)), np.arange(nodes) % 3, x)


def to_networkx(graph):
    other = nx.DiGraph() if graph.directed else nx.Graph()
    other.add_nodes_from(range(graph.num_nodes))
    other.add_edges_from(graph.edges.tolist())
    return other


def hop_table(graph):
    """hops[v, u]: the length of the shortest path from u to v."""
    return nx.floyd_warshall_numpy(to_networkx(graph)).T


def dense_largest_component(graph):
    """Its nodes, and its Â."""
    other = to_networkx(graph).to_undirected()
    nodes = sorted(max(nx.connected_components(other), key=len))
    other.add_edges_from((node, node) for node in nodes)
    return nodes, np.eye(len(nodes)) - nx.normalized_laplacian_matrix(other, nodes).toarray()


graphs = st.builds(random_graph, st.integers(6, 40), st.integers(0, 70), st.integers(0, 999))


def graph_with_hubs(nodes=400, seed=0, directed=False):
    """A few nodes have most of the edges, so that rings are large and summed through hubs."""
    rng = np.random.default_rng(seed)
    ends = (rng.random((2 * nodes, 2)) ** [1, 6] * nodes).astype(int)
    ends = rng.permutation(nodes)[rng.permuted(ends, axis=1)]
    x = rng.normal(size=(nodes, 12)) * (rng.random((nodes, 12)) < 0.2)
    return build_graph("hubs", ends, np.arange(nodes) % 3, x, directed=directed)
