"""A ring as a product of two smaller matrices, through the graph's hubs. Imports no torch."""

import numpy as np
from scipy import sparse

from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.structure.rings import rings_of

_HUB_DEGREE = 8
_SAMPLE_ROWS = 256
_SECOND_PRODUCT_PAIRS = 8_000  # what one more call costs, counted in stored entries


def hub_factors(
    members: sparse.csr_array, nearer: sparse.csr_array, adjacency: sparse.csr_array
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """(S, T) with T·S = members, where S lists each node and then each hub's neighbours.

    `nearer` has the rings before those of `members`. A row uses hubs only if that shortens it.
    """
    hubs = np.flatnonzero(np.diff(adjacency.indptr) >= _HUB_DEGREE)
    around, passed = adjacency[hubs].astype(np.float32), nearer[:, hubs].astype(np.float32)
    detour = np.diff(passed.indptr) + np.diff((members - passed @ around).indptr)
    passed = sparse.diags_array(detour < np.diff(members.indptr), dtype=np.float32) @ passed
    each_node = sparse.eye_array(adjacency.shape[0], dtype=np.float32, format="csr")
    return (
        sparse.vstack([each_node, around], format="csr"),
        sparse.hstack([members - passed @ around, passed], format="csr"),
    )


@per_graph
def additions_per_pair(graph: Graph, distance: int) -> float:
    """What training spends on a pair of the ring, by a sample of the nodes.

    Under 1 if it goes through hubs, which it does where they save a fifth or more.
    """
    n = graph.num_nodes
    if distance == 1 or graph.degrees.max() < _HUB_DEGREE:
        return 1.0
    sample = np.arange(0, n, max(1, n // _SAMPLE_ROWS))
    members, nearer = (rings_of(graph, sample, it) for it in (distance, distance - 1))
    hub_sums, takes = hub_factors(members, nearer, graph.adjacency)
    additions = takes.nnz + (hub_sums.nnz + n + _SECOND_PRODUCT_PAIRS) * len(sample) / n
    return float(additions / members.nnz) if additions < 0.8 * members.nnz else 1.0
