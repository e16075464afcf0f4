"""The Planetoid format (Yang, Cohen and Salakhutdinov 2016): Python 2 pickles."""

import collections
import io
import pickle
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from drej_core.data.graph import UNLABELLED, Graph, build_graph, counted
from drej_core.errors import InputError

PARTS = ("allx", "ally", "tx", "ty", "graph", "test.index")
_TRAINING_NODES_A_CLASS, _VALIDATION_NODES = 20, 500  # the public split

_ALLOWED = {
    ("__builtin__", "list"): list,
    ("collections", "defaultdict"): collections.defaultdict,
    ("numpy", "dtype"): np.dtype,
    ("numpy", "ndarray"): np.ndarray,
    ("numpy.core.multiarray", "_reconstruct"): np.empty(0).__reduce__()[0],
    ("scipy.sparse.csr", "csr_matrix"): sparse.csr_matrix,
}


class _ArraysOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _ALLOWED:
            raise InputError(f"A Planetoid file may not hold {module}.{name}.")
        return _ALLOWED[module, name]


def unpickle(data: bytes) -> Any:
    return _ArraysOnly(io.BytesIO(data), encoding="latin1").load()


def read_planetoid(
    name: str, parts: Sequence[bytes], class_names: Sequence[str] | None = None
) -> Graph:
    """`parts` holds the contents of the files named in PARTS, in that order."""
    allx, ally, tx, ty, neighbours = map(unpickle, parts[:-1])
    n = len(neighbours)
    node_of_row = np.concatenate([np.arange(len(ally)), np.array(parts[-1].split(), dtype=int)])

    labels = np.full(n, UNLABELLED)
    labels[node_of_row] = np.vstack([ally, ty]).argmax(axis=1)
    x = sparse.vstack([allx, tx]).tocoo()
    features = sparse.csr_array((x.data, (node_of_row[x.row], x.col)), shape=(n, x.shape[1]))
    # Listing an edge under both of its ends is the format, not a repeat worth a note.
    edges = sorted({(min(u, v), max(u, v)) for u, others in neighbours.items() for v in others})
    bare = n - len(node_of_row)
    notes = [f"No features on {counted(bare, 'node')}: filled in with zeros."] if bare else []
    train_end = _TRAINING_NODES_A_CLASS * ally.shape[1]
    public = (
        range(train_end),
        range(train_end, train_end + _VALIDATION_NODES),
        node_of_row[len(ally) :],
    )
    masks = [np.isin(np.arange(n), nodes) for nodes in public]
    return build_graph(
        name, edges, labels, features, class_names=class_names, notes=notes, masks=masks
    )
