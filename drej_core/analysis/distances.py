"""What each distance offers and costs, before any training. Reads training labels only."""

from typing import NamedTuple

import numpy as np

from drej_core import limits
from drej_core.data.graph import UNLABELLED, Graph
from drej_core.data.memo import per_graph
from drej_core.data.randomness import stream
from drej_core.data.splits import split_nodes
from drej_core.structure.hubs import additions_per_pair
from drej_core.structure.rings import estimate_ring, ring, search_rings
from drej_core.training.budget import kernel_work

_SOURCES, _SEARCHED_PAIRS, _EXACT_PAIRS = 2_000, 5_000_000, 500_000
_BYTES_PER_PAIR = 25


class Distance(NamedTuple):
    distance: int
    ring_size: float  # the mean over nodes
    empty_share: float
    estimated: bool  # the two above are from a sample of nodes
    relative_time: float  # of one kernel that takes a mean or sum, against γ=1
    megabytes: float
    within_budget: bool
    agreement: float  # how often two training nodes this far apart share a label; NaN if none are
    margin: float  # about 95%
    chance: float  # the same for any two training nodes


@per_graph
def distance_profile(
    graph: Graph, seed: int = 0, split: str | None = None, farthest: int = 4
) -> list[Distance]:
    """`seed` and `split` are the config's, so that it reads the labels that its run trains on."""
    train, n = split_nodes(graph, seed, split).train, graph.num_nodes
    known = np.full(n, UNLABELLED)
    known[train] = graph.labels[train]
    sizes = np.bincount(known[train])
    chance = float(sizes @ (sizes - 1) / max(len(train) * (len(train) - 1), 1))
    sources = stream("agreement").permutation(train)[:_SOURCES]
    profile = []
    for distance in range(1, farthest + 1):
        pairs, empty, within = estimate_ring(graph, distance)
        if exact := within <= _EXACT_PAIRS or distance == 1:
            ring_sizes = np.diff(ring(graph, distance).indptr)
            pairs, empty = int(ring_sizes.sum()), int((ring_sizes == 0).sum())
        fits = within <= limits.MAX_RING_PAIRS
        additions = pairs * additions_per_pair(graph, distance) if fits else pairs
        profile.append(
            Distance(
                distance,
                pairs / n,
                empty / n,
                not exact,
                kernel_work(graph, additions) / kernel_work(graph, graph.adjacency.nnz),
                pairs * _BYTES_PER_PAIR / 1e6,
                fits,
                *_agreement(graph, known, sources, distance),
                chance,
            )
        )
    return profile


def _agreement(
    graph: Graph, known: np.ndarray, sources: np.ndarray, distance: int
) -> tuple[float, float]:
    """The mean over nodes, not pairs, as a layer averages each ring: hubs get no extra say."""
    shares: list[float] = []
    done = visited = 0
    for block, within in search_rings(graph.adjacency, sources, distance):
        rows, members = block.nonzero()
        seen = np.bincount(rows[known[members] != UNLABELLED], minlength=block.shape[0])
        same = np.bincount(rows[known[members] == known[sources[done + rows]]], minlength=len(seen))
        shares.extend(same[seen > 0] / seen[seen > 0])
        done, visited = done + len(seen), visited + within
        if visited > _SEARCHED_PAIRS:
            break
    if not shares:
        return np.nan, np.nan
    # A pair counts from both its ends; and a handful of agreeing nodes proves nothing.
    return float(np.mean(shares)), 2 * max(
        np.std(shares) * (2 / len(shares)) ** 0.5, 1 / len(shares)
    )
