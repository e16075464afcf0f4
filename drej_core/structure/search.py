"""Breadth-first search from many nodes at once."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import sparse

BLOCK_PAIRS = 4_000_000
_WORD = 64  # searches that share one pass over the edges, a bit each
# Work is counted in edges of such a pass.
_WORK_PER_NODE, _WORK_PER_PAIR = 4, 8
_CROWDED_SHARE = 1 / (_WORD * _WORK_PER_PAIR)

Found = Iterator[tuple[sparse.csr_array, int]]


class Search:
    """From a node to those in its row of `adjacency`, and onwards.

    A search holds its frontier as a sparse row while that is small, and as bits once it is crowded.
    """

    def __init__(self, adjacency: sparse.csr_array) -> None:
        self.adjacency, self.nodes = adjacency, adjacency.shape[0]
        self._degrees = np.diff(adjacency.indptr).astype(np.int64)
        self._pass_work = adjacency.nnz + _WORK_PER_NODE * self.nodes

    def rings(self, nodes: np.ndarray, distance: int, among: np.ndarray | None = None) -> Found:
        """In blocks of rows that fit in memory, in the order of `nodes`: their rings, and how
        many pairs the search visited. With the mask `among`, only those members are listed.
        """
        places = np.arange(len(nodes) + 1, dtype=np.int32)
        start = sparse.csr_array(
            (np.ones(len(nodes), bool), nodes.astype(np.int32), places),
            shape=(len(nodes), self.nodes),
        )
        return self._expand(start, start, distance, among)

    def work(self, rows: int, visited: int, distance: int) -> int:
        """About what a block cost. Unlike a timing, it is the same on every machine."""
        return min(_WORK_PER_PAIR * visited, rows * distance * self._pass_work // _WORD)

    def _expand(
        self,
        frontier: sparse.csr_array,
        seen: sparse.csr_array,
        steps: int,
        among: np.ndarray | None,
    ) -> Found:
        rows, edges = frontier.shape[0], self._degrees[frontier.indices].sum() if steps else 0
        if steps == 0:
            visited = seen.nnz - rows
            yield (
                (frontier if among is None else _marked(frontier, among[frontier.indices])),
                visited,
            )
        elif edges > _CROWDED_SHARE * max(rows, _WORD) * self._pass_work:
            for first in range(0, rows, _WORD):
                word = slice(first, first + _WORD)
                yield self._in_bits(frontier[word], seen[word], steps, among)
        elif rows > 1 and edges + seen.nnz > BLOCK_PAIRS:
            for half in (slice(rows // 2), slice(rows // 2, rows)):
                yield from self._expand(frontier[half], seen[half], steps, among)
        else:
            frontier = (frontier @ self.adjacency) > seen
            yield from self._expand(frontier, seen + frontier, steps - 1, among)

    def _in_bits(
        self,
        frontier: sparse.csr_array,
        seen: sparse.csr_array,
        steps: int,
        among: np.ndarray | None,
    ) -> tuple[sparse.csr_array, int]:
        rows, ends, reached = frontier.shape[0], _packed(frontier), _packed(seen)
        everyone = np.uint64(2**rows - 1)
        for _ in range(steps):
            if not ends.any():
                break
            ends = self._spread(ends, reached != everyone) & ~reached
            reached |= ends
        visited = int(np.bitwise_count(reached).sum()) - rows
        return _unpacked(ends if among is None else ends * among, rows), visited

    def _spread(self, words: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """For the `wanted` nodes at least, the bits of all the nodes with an edge to them."""
        incoming, nodes = self._incoming, np.flatnonzero(wanted & (self._in_degrees > 0))
        if 4 * self._in_degrees[nodes].sum() < incoming.nnz:
            few = incoming[nodes]
            sources, starts = few.indices, few.indptr[:-1]
        else:
            nodes = np.flatnonzero(self._in_degrees)
            sources, starts = incoming.indices, incoming.indptr[nodes]
        heard = words.take(sources, mode="clip", out=self._scratch[: len(sources)])
        arrived = np.zeros_like(words)
        arrived[nodes] = np.bitwise_or.reduceat(heard, starts)
        return arrived

    @cached_property
    def _incoming(self) -> sparse.csr_array:
        incoming = self.adjacency.T.tocsr()
        # `take` would convert narrower indices at every call.
        incoming.indices = incoming.indices.astype(np.intp)
        incoming.indptr = incoming.indptr.astype(np.intp)
        return incoming

    @cached_property
    def _in_degrees(self) -> np.ndarray:
        return np.diff(self._incoming.indptr)

    @cached_property
    def _scratch(self) -> np.ndarray:
        return np.empty(self.adjacency.nnz, np.uint64)


def _marked(matrix: sparse.csr_array, keep: np.ndarray) -> sparse.csr_array:
    """A mark in the place of each stored entry for which `keep` holds."""
    kept = sparse.csr_array((keep, matrix.indices, matrix.indptr), shape=matrix.shape, copy=True)
    kept.eliminate_zeros()
    return kept


def _packed(marks: sparse.csr_array) -> np.ndarray:
    """A word for each column, with a bit for each row."""
    words = np.zeros(marks.shape[1], np.uint64)
    bits = np.uint64(1) << np.arange(marks.shape[0], dtype=np.uint64)
    np.add.at(words, marks.indices, np.repeat(bits, np.diff(marks.indptr)))
    return words


def _unpacked(words: np.ndarray, rows: int) -> sparse.csr_array:
    columns = np.flatnonzero(words).astype(np.int32)
    octets = words[columns].astype("<u8").view(np.uint8).reshape(-1, 8).T.copy()
    members = [columns.compress(octets[row // 8] & (1 << row % 8) != 0) for row in range(rows)]
    starts = np.cumsum([0, *map(len, members)], dtype=np.int32)
    parts = np.ones(starts[-1], bool), np.concatenate(members), starts
    return sparse.csr_array(parts, shape=(rows, len(words)))
