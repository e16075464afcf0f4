"""The near and far pairs of nodes that MADGap compares."""

import numpy as np
from scipy import sparse

from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.data.randomness import stream

NEAR, FAR = 3, 8
ALL_PAIRS_NODES = 64
_SEARCH_BUDGET = 20_000_000


@per_graph
def near_and_far_pairs(graph: Graph) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Weights on pairs at most 3 hops apart, and on pairs 8 or more apart or not connected.

    Each matrix sums to 1, or is empty, and gives each source node the same total. Past 64 nodes
    it is a fixed sample: up to 512 sources, with up to 64 partners of each kind.
    """
    n, rng = graph.num_nodes, stream("MADGap pairs")
    count = int(np.clip(_SEARCH_BUDGET // (n + graph.adjacency.nnz), ALL_PAIRS_NODES, 512))
    steps = graph.adjacency.astype(np.float64)
    near: dict[int, np.ndarray] = {}
    far: dict[int, np.ndarray] = {}
    for source in rng.permutation(n)[:count].tolist():
        hops = sparse.csgraph.dijkstra(steps, indices=source, limit=FAR - 0.5)
        for partners, members in ((near, (hops > 0) & (hops <= NEAR)), (far, hops >= FAR)):
            if len(nodes := np.flatnonzero(members)):
                partners[source] = rng.choice(nodes, min(len(nodes), ALL_PAIRS_NODES), False)
    return _weights(near, n), _weights(far, n)


def _weights(partners: dict[int, np.ndarray], n: int) -> sparse.csr_array:
    if not partners:
        return sparse.csr_array((n, n))
    sizes = np.array([len(nodes) for nodes in partners.values()])
    pairs = (np.repeat(list(partners), sizes), np.concatenate(list(partners.values())))
    return sparse.csr_array((np.repeat(1 / (sizes * len(sizes)), sizes), pairs), shape=(n, n))
