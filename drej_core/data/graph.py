"""The graph that everything else works on, and the one way to build it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from drej_core import limits
from drej_core.data.columns import NO_NAMES, FeatureNames
from drej_core.data.masks import splits_from_masks
from drej_core.errors import InputError

UNLABELLED = -1
SMALLEST_JUDGEABLE_CLASS = 5


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Nodes are numbered 0 to n − 1; `node_ids` holds the names that the user knows them by."""

    name: str
    adjacency: sparse.csr_array  # bool; row v lists the nodes that send to v; no loops
    features: sparse.csr_array | np.ndarray  # n × f, float64; sparse when mostly zero
    labels: np.ndarray  # n, an index into class_names, or UNLABELLED
    class_names: tuple[str, ...]
    node_ids: tuple[str, ...]
    notes: tuple[str, ...] = ()  # whatever was merged, dropped, filled in or ignored
    directed: bool = False
    positions: np.ndarray | None = None  # n × 2, where the graph comes with its own layout
    splits: np.ndarray | None = None  # its own, as `splits_from_masks` gives them
    prefers_random_split: bool = False  # as the named data sets do, to follow the paper
    feature_names: FeatureNames = NO_NAMES

    @property
    def num_nodes(self) -> int:
        return len(self.labels)

    @property
    def num_edges(self) -> int:
        return int(self.adjacency.nnz // (1 if self.directed else 2))

    @property
    def num_features(self) -> int:
        return int(self.features.shape[1])

    @property
    def num_classes(self) -> int:
        return len(self.class_names)

    @property
    def labelled(self) -> np.ndarray:
        return np.flatnonzero(self.labels != UNLABELLED)

    @property
    def degrees(self) -> np.ndarray:
        return np.diff(self.adjacency.indptr)

    @property
    def class_sizes(self) -> np.ndarray:
        return np.bincount(self.labels[self.labelled], minlength=self.num_classes)

    @cached_property
    def edges(self) -> np.ndarray:
        """m × 2, sender first; each undirected edge once."""
        pairs = self.adjacency.tocoo() if self.directed else sparse.tril(self.adjacency)
        return np.column_stack([pairs.col, pairs.row])

    @cached_property
    def components(self) -> np.ndarray:
        """The number of each node's connected component."""
        return sparse.csgraph.connected_components(self.adjacency, directed=False)[1]

    @property
    def counts(self) -> dict[str, int]:
        return {
            "nodes": self.num_nodes,
            "edges": self.num_edges,
            "features": self.num_features,
            "classes": self.num_classes,
            "labelled": len(self.labelled),
            "components": int(self.components.max()) + 1,
        }

    @cached_property
    def index_of(self) -> dict[str, int]:
        return {node_id: index for index, node_id in enumerate(self.node_ids)}

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that training reads. Names play no part."""
        if self.splits is None:
            return self.data_fingerprint
        digest = hashlib.sha256(repr((self.data_fingerprint, self.prefers_random_split)).encode())
        digest.update(self.splits.tobytes())
        return digest.hexdigest()

    @cached_property
    def data_fingerprint(self) -> str:
        """Of the edges, features and labels alone. A saved run, which has its split, holds this."""
        x = self.features
        values = [x] if isinstance(x, np.ndarray) else [x.indptr, x.indices, x.data]
        digest = hashlib.sha256(repr((x.shape, self.num_classes)).encode())
        for array in (self.adjacency.indptr, self.adjacency.indices, self.labels, *values):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    @cached_property
    def nameless(self) -> Graph:
        """Only what the fingerprint covers, so it may be shared with whoever has an equal graph."""
        blank = ("",) * self.num_classes
        unnamed = replace(self, name="", class_names=blank, feature_names=NO_NAMES)
        return replace(unnamed, node_ids=(), notes=(), positions=None)

    def __repr__(self) -> str:
        return (
            f"Graph({self.name!r}, {self.num_nodes} nodes, {self.num_edges} edges, "
            f"{self.num_features} features, {self.num_classes} classes)"
        )


def build_graph(
    name: str,
    edges: ArrayLike,
    labels: ArrayLike,
    features: sparse.sparray | ArrayLike | None = None,
    *,
    class_names: Sequence[str] | None = None,
    node_ids: Sequence[str] | None = None,
    feature_names: FeatureNames | None = None,
    notes: Sequence[str] = (),
    directed: bool = False,
    positions: np.ndarray | None = None,
    masks: Sequence[ArrayLike] | None = None,
) -> Graph:
    """Check the parts and bring them to one form, so that equal graphs train alike.

    `edges` is m × 2 node numbers; `labels` has a class number or UNLABELLED for each node.
    `masks` marks the training, validation and test nodes of its own splits.
    """
    classes = np.asarray(labels, dtype=np.int64)
    pairs = np.asarray(edges, dtype=np.int64).reshape(-1, 2)
    n = len(classes)
    if n == 0:
        raise InputError("The graph has no nodes.")
    limits.check_limit("nodes", n, limits.MAX_NODES)
    if class_names is None:
        limits.check_limit("classes", int(classes.max()) + 1, limits.MAX_CLASSES)
        class_names = [str(number) for number in range(classes.max() + 1)]
    limits.check_limit("classes", len(class_names), limits.MAX_CLASSES)
    if classes.min() < UNLABELLED or classes.max() >= len(class_names):
        raise InputError(f"Labels must lie between 0 and {len(class_names) - 1}, or be -1.")
    if node_ids is not None and len(node_ids) != n:
        raise InputError(f"There are {len(node_ids):,} node ids for {n:,} labels.")

    adjacency, edge_notes = _adjacency(pairs, n, directed)
    x = _feature_matrix(features, n)
    found = [*notes, *edge_notes, *_class_notes(classes, class_names)]
    if x.shape[1] == 0:
        found.append("There are no node features, so models train on the structure alone.")
    ids = tuple(map(str, range(n) if node_ids is None else node_ids))
    names = tuple(map(str, class_names))
    splits = None
    if masks is not None:
        splits, split_notes = splits_from_masks(masks, classes, names, ids)
        found += split_notes
    parts = name, adjacency, x, classes, names, ids, tuple(found), directed, positions, splits
    return Graph(*parts, feature_names=feature_names or FeatureNames.numbered(range(x.shape[1])))


def _adjacency(pairs: np.ndarray, n: int, directed: bool) -> tuple[sparse.csr_array, list[str]]:
    if len(pairs) and (pairs.min() < 0 or pairs.max() >= n):
        stray = pairs.min() if pairs.min() < 0 else pairs.max()
        raise InputError(f"An edge names node {stray}, but the nodes are 0 to {n - 1}.")
    senders, receivers = pairs[pairs[:, 0] != pairs[:, 1]].T.astype(np.int32)
    listed = sparse.csr_array((np.ones(len(senders), bool), (receivers, senders)), shape=(n, n))
    adjacency = listed if directed else (listed + listed.T).tocsr()
    adjacency.sort_indices()
    kept = adjacency.nnz // (1 if directed else 2)
    limits.check_limit("edges", kept, limits.MAX_EDGES)

    notes = []
    if loops := len(pairs) - len(senders):
        notes.append(f"Dropped {counted(loops, 'loop')} (an edge from a node to itself).")
    if repeats := len(senders) - kept:
        reverse = listed.nnz - kept
        how = f", {reverse:,} of them listed the other way round: edges have no direction"
        notes.append(f"Merged {counted(repeats, 'repeated edge')}{how if reverse else ''}.")
    if kept == 0:
        notes.append("There are no edges, so no node hears from another.")
    return adjacency, notes


def _feature_matrix(
    features: sparse.sparray | ArrayLike | None, n: int
) -> sparse.csr_array | np.ndarray:
    if features is None:
        return np.zeros((n, 0))
    x: Any = sparse.csr_array(features) if sparse.issparse(features) else np.asarray(features)
    if x.ndim != 2 or x.shape[0] != n:
        raise InputError(f"Features need one row for each of {n:,} nodes, not shape {x.shape}.")
    limits.check_limit("features", x.shape[1], limits.MAX_FEATURES)
    stored = int(x.count_nonzero() if sparse.issparse(x) else np.count_nonzero(x))
    limits.check_limit("non-zero feature values", stored, limits.MAX_FEATURE_VALUES)
    if 2 * stored < n * x.shape[1]:
        x = sparse.csr_array(x, dtype=np.float64, copy=True)
        x.sum_duplicates()
        x.eliminate_zeros()
        x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
        values = x.data
    else:
        x = values = np.array(x.toarray() if sparse.issparse(x) else x, np.float64, order="C")
        x += 0.0  # −0.0 would change the fingerprint
    if not np.isfinite(values).all():
        raise InputError("The features hold a value that is not a finite number.")
    return x


def _class_notes(labels: np.ndarray, class_names: Sequence[str]) -> list[str]:
    notes = []
    if unlabelled := int((labels == UNLABELLED).sum()):
        notes.append(
            f"No label on {counted(unlabelled, 'node')}: "
            "they pass messages and get a prediction, but are in no split."
        )
    sizes = np.bincount(labels[labels != UNLABELLED], minlength=len(class_names))
    small = [
        f"“{name}” ({counted(size, 'node')})"
        for name, size in zip(class_names, sizes.tolist(), strict=True)
        if size < SMALLEST_JUDGEABLE_CLASS
    ]
    if small:
        more = f" and {len(small) - 10} more" if len(small) > 10 else ""
        notes.append(f"Too small a class to learn and judge: {', '.join(small[:10])}{more}.")
    return notes


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
