"""Which rings a run uses whole, and which it samples: the meaning of `max_ring_size`.

Saved runs hold the word "auto", so these figures are part of their format.
"""

from scipy import sparse

from drej_core.data.graph import Graph
from drej_core.settings import AUTO, RingSize
from drej_core.structure.rings import estimate_ring, ring

_SMALL_NODES = 6_000
_NEIGHBOURS_KEPT, _MOST_NEIGHBOURS = 64, 128
_MEMBERS_KEPT, _THIN_MEMBERS, _QUICK_PAIRS = 16, 32, 2_000_000
_MOST_PAIRS_SEARCHED = 40_000_000  # under the limit on whole rings, so "auto" is never refused


def ring_cap(graph: Graph, rate: int, setting: RingSize = AUTO) -> int | None:
    """The most nodes that a run takes from each ring at this γ; None if it takes them all."""
    n = graph.num_nodes
    if not isinstance(setting, str):
        return setting
    if not may_sample(graph, setting):
        return None
    if rate == 1:
        return _NEIGHBOURS_KEPT if graph.adjacency.nnz > _MOST_NEIGHBOURS * n else None
    pairs, _, searched = estimate_ring(graph, rate)
    slow = pairs > _most_whole_pairs(graph) or searched > _MOST_PAIRS_SEARCHED
    return _MEMBERS_KEPT if slow else None


def may_sample(graph: Graph, setting: RingSize) -> bool:
    """False if the sizes alone show that every ring is whole. It needs no search."""
    return graph.num_nodes > _SMALL_NODES if setting == AUTO else setting is not None


def most_stored(graph: Graph, rate: int, setting: RingSize) -> int:
    """A rough bound on the entries of `used_ring`. It needs no search."""
    if rate == 1:
        return int(graph.adjacency.nnz)
    if not may_sample(graph, setting):
        return graph.num_nodes**2
    return graph.num_nodes * setting if isinstance(setting, int) else _most_whole_pairs(graph)


def used_ring(graph: Graph, rate: int, setting: RingSize = AUTO) -> sparse.csr_array:
    """Row v marks the nodes that v hears at this γ, in a run with this `max_ring_size`."""
    return ring(graph, rate, ring_cap(graph, rate, setting))


def _most_whole_pairs(graph: Graph) -> int:
    return max(_THIN_MEMBERS * graph.num_nodes, _QUICK_PAIRS)
