"""A sample of every ring, without the rings: the members that come first in one shuffle."""

import numpy as np
from scipy import sparse

from drej_core import limits
from drej_core.data.randomness import stream
from drej_core.errors import InputError
from drej_core.structure.search import Search

_PROBED_NODES = 64
_LEAST_WORK, _MOST_WORK = 2_000_000, 8_000_000_000  # as `Search.work` counts it


def first_members(adjacency: sparse.csr_array, distance: int, size: int) -> sparse.csr_array:
    """Row v marks the first `size` nodes of v's ring.

    Large rings fill from a search out of the first few nodes of the shuffle. The rings that this
    leaves short are small ones, and those are searched in full, the cheapest first. Both searches
    have a bound on their work. Only the last few nodes at the far end of a huge graph lie past it,
    and such a ring keeps the members found so far.
    """
    n = adjacency.shape[0]
    order = stream("ring sample").permutation(n)
    place = order.argsort()
    inward, outward = Search(adjacency), Search(adjacency.T.tocsr())
    room = np.full(n, size)
    owners, members = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]

    def keep(block: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> None:
        """The block has the rings of the nodes `rows`, over the nodes `columns` in their order."""
        block.sort_indices()
        lengths = np.diff(block.indptr)
        taken = np.minimum(lengths, room[rows])
        room[rows] -= taken
        ends = np.repeat(block.indptr[:-1] + taken, lengths)
        if n * size - room.sum() > limits.MAX_RING_PAIRS:
            raise too_many(distance, size)
        owners.append(np.repeat(rows, taken).astype(np.int32))
        members.append(columns[block.indices[np.arange(block.nnz) < ends]].astype(np.int32))

    def work_to_finish() -> float:
        short = order[room[order] > 0]
        probed = inward.rings(short[:_PROBED_NODES], distance, np.zeros(n, bool))
        work = sum(inward.work(block.shape[0], visited, distance) for block, visited in probed)
        return work * max(len(short) / _PROBED_NODES, 1)

    searched = spent = 0
    while searched < n and spent < _MOST_WORK and work_to_finish() > max(spent, _LEAST_WORK):
        batch = order[searched : searched + max(searched // 2, 4 * size)]
        for block, visited in outward.rings(batch, distance, room > 0):
            count = block.shape[0]
            keep(block.T.tocsr(), np.arange(n), order[searched : searched + count])
            searched, spent = searched + count, spent + outward.work(count, visited, distance)
            if spent >= _MOST_WORK:
                break

    short = np.flatnonzero(room) if searched < n else np.arange(0)
    short = short[_walks(adjacency, distance)[short].argsort(kind="stable")]
    done = spent = 0
    for block, visited in inward.rings(short, distance, place >= searched):
        count = block.shape[0]
        shuffled = sparse.csr_array((block.data, place[block.indices], block.indptr), block.shape)
        keep(shuffled, short[done : done + count], order)
        done, spent = done + count, spent + inward.work(count, visited, distance)
        if spent >= _MOST_WORK:
            break
    pairs = np.concatenate(owners), np.concatenate(members)
    return sparse.csr_array((np.ones(len(pairs[0]), bool), pairs), shape=(n, n))


def too_many(distance: int, size: int) -> InputError:
    return InputError(
        f"Even {size:,} nodes from each ring at γ={distance} are too many for this graph. Choose "
        "a smaller max_ring_size or a smaller γ."
    )


def _walks(adjacency: sparse.csr_array, distance: int) -> np.ndarray:
    counts = np.ones(adjacency.shape[0])
    for _ in range(distance):
        counts += adjacency @ counts
    return counts
