"""Rings: for each node, the nodes at a shortest-path distance of exactly γ."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from drej_core import limits
from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.data.randomness import stream
from drej_core.errors import InputError

_BLOCK_PAIRS = 4_000_000
_SAMPLE_NODES = 512
_CROWDED_SHARE = 0.03  # of all edges; a search that follows more is quicker on dense arrays


class RingEstimate(NamedTuple):
    pairs: int  # ordered pairs at the distance
    empty: int  # nodes whose ring is empty
    pairs_within: int  # ordered pairs at the distance or nearer, all of which a search visits


@per_graph
def ring(graph: Graph, distance: int, max_size: int | None = None) -> sparse.csr_array:
    """Row v marks v's ring or, with `max_size`, a uniform sample of it that is always the same."""
    if max_size is not None:
        return _sampled_ring(graph, distance, max_size)
    if distance == 1:
        return graph.adjacency
    check_ring_budget(graph, distance)
    blocks, visited = [], 0
    for block, within in search_rings(graph.adjacency, np.arange(graph.num_nodes), distance):
        blocks.append(block)
        visited += within
        if visited > 2 * limits.MAX_RING_PAIRS:  # the sample missed a rare, huge ring
            raise _too_large(distance, visited)
    return _stacked(blocks)


def rings_of(graph: Graph, nodes: np.ndarray, distance: int) -> sparse.csr_array:
    """These nodes' rows of `ring`, without the rest."""
    return _stacked([block for block, _ in search_rings(graph.adjacency, nodes, distance)])


@per_graph
def estimate_ring(graph: Graph, distance: int) -> RingEstimate:
    """From a sample of nodes; exact on a graph of up to 512."""
    return _estimate(graph.adjacency, np.arange(graph.num_nodes), distance)


def check_ring_budget(graph: Graph, distance: int) -> None:
    pairs = estimate_ring(graph, distance).pairs_within
    if pairs > limits.MAX_RING_PAIRS:
        raise _too_large(distance, pairs)


def _too_large(distance: int, pairs: int) -> InputError:
    return InputError(
        f"γ={distance} is too large for this graph: about {pairs:,} pairs of nodes lie within "
        f"that distance, and the limit is {limits.MAX_RING_PAIRS:,}. Choose a smaller γ, or leave "
        "max_ring_size at auto to train on a sample of each ring."
    )


def search_rings(
    adjacency: sparse.csr_array, nodes: np.ndarray, distance: int
) -> Iterator[tuple[sparse.csr_array, int]]:
    """Breadth-first search from many nodes at once, in blocks of rows that fit in memory.

    Yields, in the order of `nodes`, their rings and how many pairs the search visited.
    """
    degrees = np.diff(adjacency.indptr).astype(np.int64)

    def step(frontier: Any, seen: Any) -> tuple[Any, Any]:
        frontier = (frontier @ adjacency) > seen
        return frontier, seen + frontier

    def expand(
        frontier: sparse.csr_array, seen: sparse.csr_array, steps: int
    ) -> Iterator[tuple[sparse.csr_array, int]]:
        rows, n = frontier.shape
        if steps == 0:
            yield frontier, seen.nnz - rows
            return
        edges = degrees[frontier.indices].sum()
        crowded = edges > _CROWDED_SHARE * rows * (adjacency.nnz + n)
        if rows > 1 and (rows * n if crowded else edges + seen.nnz) > _BLOCK_PAIRS:
            for half in (slice(rows // 2), slice(rows // 2, rows)):
                yield from expand(frontier[half], seen[half], steps)
        elif crowded:
            ends, reached = frontier.toarray(order="F"), seen.toarray(order="F")
            for _ in range(steps):
                ends, reached = step(ends, reached)
            yield _compressed(ends), int(np.count_nonzero(reached)) - rows
        else:
            yield from expand(*step(frontier, seen), steps - 1)

    places = np.arange(len(nodes) + 1, dtype=np.int32)
    start = sparse.csr_array(
        (np.ones(len(nodes), bool), nodes.astype(np.int32), places),
        shape=(len(nodes), adjacency.shape[1]),
    )
    return expand(start, start, distance)


def _survey(
    adjacency: sparse.csr_array, nodes: np.ndarray, distance: int
) -> tuple[np.ndarray, np.ndarray, int]:
    """A random few of the nodes, their rings' sizes, and the pairs that their search visited."""
    sample = stream("ring estimate").permutation(nodes)[:_SAMPLE_NODES]
    sizes: list[int] = []
    visited = 0
    for block, within in search_rings(adjacency, sample, distance):
        sizes += np.diff(block.indptr).tolist()
        visited += within
        if visited > _BLOCK_PAIRS:  # rings this large need few samples
            break
    return sample[: len(sizes)], np.array(sizes, np.int64), visited


def _estimate(adjacency: sparse.csr_array, nodes: np.ndarray, distance: int) -> RingEstimate:
    sample, sizes, visited = _survey(adjacency, nodes, distance)
    totals = (int(sizes.sum()), int((sizes == 0).sum()), visited)
    return RingEstimate(*(round(total * len(nodes) / max(len(sample), 1)) for total in totals))


def _foresee_sampling(graph: Graph, distance: int, size: int) -> None:
    """Refuse from a survey what `_sampled_ring` would refuse only after most of its work."""
    if estimate_ring(graph, distance).pairs_within <= limits.MAX_RING_PAIRS:
        return
    sample, sizes, _ = _survey(graph.adjacency, np.arange(graph.num_nodes), distance)
    visited = _estimate(graph.adjacency, sample[sizes < size], distance).pairs_within
    scale = graph.num_nodes / len(sample)
    _check_sampling(distance, size, scale * visited, scale * np.minimum(sizes, size).sum())


def _check_sampling(distance: int, size: int, visited: float, stored: float) -> None:
    if visited > 20 * limits.MAX_RING_PAIRS or stored > limits.MAX_RING_PAIRS:
        raise InputError(
            f"Even {size:,} nodes from each ring at γ={distance} are too many for this "
            "graph. Choose a smaller max_ring_size or a smaller γ."
        )


def _sampled_ring(graph: Graph, distance: int, size: int) -> sparse.csr_array:
    """Shuffle the nodes once, and keep the `size` members of each ring that come first.

    Large rings fill from a search out of the first few nodes of the shuffle. The rings that
    this leaves short are small ones, and those are searched in full.
    """
    _foresee_sampling(graph, distance, size)
    n = graph.num_nodes
    order = stream("ring sample").permutation(n)
    adjacency = graph.adjacency[order][:, order]
    outward = adjacency.T.tocsr()
    kept = sparse.csr_array((n, n), dtype=bool)
    short, searched, visited = np.arange(n), 0, 0

    def spend(pairs: int, stored: int) -> None:
        nonlocal visited
        visited += pairs
        _check_sampling(distance, size, visited, stored)

    while searched < n and (
        _estimate(adjacency, short, distance).pairs_within > max(visited, _BLOCK_PAIRS)
    ):
        for block, within in search_rings(
            outward, np.arange(n)[searched : 2 * searched + size], distance
        ):
            members, owners = block.nonzero()
            wanted = (np.diff(kept.indptr) < size)[owners]
            found = (owners[wanted], members[wanted] + searched)
            kept = _first(kept + sparse.csr_array((wanted[wanted], found), shape=(n, n)), size)
            searched += block.shape[0]
            spend(within, kept.nnz)
        short = np.flatnonzero(np.diff(kept.indptr) < size)

    full = np.setdiff1d(np.arange(n), short)
    blocks = [kept[full]]
    for block, within in search_rings(adjacency, short, distance):
        blocks.append(_first(block, size))
        spend(within, sum(part.nnz for part in blocks))
    rows = order[np.concatenate([full, short])]
    return _stacked([_stacked(blocks)[rows.argsort()][:, order.argsort()]])


def _first(matrix: sparse.csr_array, size: int) -> sparse.csr_array:
    """The first `size` entries of each row."""
    matrix.sort_indices()
    place_in_row = np.arange(matrix.nnz) - np.repeat(matrix.indptr[:-1], np.diff(matrix.indptr))
    matrix.data = place_in_row < size
    matrix.eliminate_zeros()
    return matrix.copy()  # frees the space of the dropped entries


def _compressed(marks: np.ndarray) -> sparse.csr_array:
    """`csr_array(marks)`, in a third of the time."""
    rows, n = marks.shape
    places = np.flatnonzero(marks).astype(np.int32)
    starts = np.searchsorted(places, n * np.arange(rows + 1)).astype(np.int32)
    return sparse.csr_array((np.ones(len(places), bool), places % n, starts), shape=(rows, n))


def _stacked(blocks: list[sparse.csr_array]) -> sparse.csr_array:
    matrix = sparse.vstack(blocks, format="csr")
    matrix.sort_indices()
    return matrix
