"""Which nodes can reach a node through a network's layers."""

import numpy as np
from scipy import sparse

from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.nn.config import ModelConfig
from drej_core.structure.sampling import used_ring
from drej_core.training.config import Config

NEVER = -1


@per_graph
def hops_from(graph: Graph, node: int) -> np.ndarray:
    """Each node's distance to `node`, in the direction that messages flow; NEVER if cut off."""
    hops = sparse.csgraph.dijkstra(graph.adjacency, indices=node, unweighted=True)
    return np.where(np.isfinite(hops), hops, NEVER).astype(np.int64)


@per_graph
def field_by_layer(graph: Graph, node: int, config: Config) -> np.ndarray:
    """For each node, the fewest layers after which it reaches `node`; NEVER within the depth.

    A layer keeps a node's own state, so what has reached it once stays in its field.
    """
    first = np.full(graph.num_nodes, NEVER)
    first[node] = 0
    cycle = _cycle(graph, config)
    for depth in range(1, config.layers + 1):
        # A state hears through its last layer first, so a deeper field is an earlier one, `base`,
        # widened by one whole turn of the schedule. Only its newest nodes can add anything.
        base = max(depth - len(cycle), 0)
        if first.max() <= base - len(cycle):
            break  # none is new, so the field is whole
        heard = np.flatnonzero((first <= base) & (first > max(base - len(cycle), NEVER)))
        for rings in reversed(cycle[:depth]):
            marks = np.zeros(graph.num_nodes, bool)
            for nodes in (heard, *(members[heard].indices for members in rings)):
                marks[nodes] = True
            heard = np.flatnonzero(marks)
        first[heard[first[heard] == NEVER]] = depth
    return first


def beyond_field(config: Config) -> str | None:
    """Why nodes outside the field can matter after all, for the models where they can."""
    if config.neighbours == "knn":
        return "Past the first layer, k-NN layers hear similar nodes anywhere in the graph."
    return config.entry.beyond_field


def heard_distances(config: ModelConfig) -> tuple[tuple[int, ...], ...]:
    """What each layer hears in one turn of the schedule: its γ set, or its model's own hops."""
    entry = config.entry
    if not entry.passes_messages:
        return ((),)
    return config.cycle if "dilations" in entry.options else (entry.hops,)


def _cycle(graph: Graph, config: Config) -> list[list[sparse.csr_array]]:
    """The rings of each layer in one turn of the schedule."""
    sets = heard_distances(config)
    return [[used_ring(graph, rate, config.max_ring_size) for rate in rates] for rates in sets]
