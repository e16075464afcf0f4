"""NumPy archives: `edges`, `node_features` and `node_labels`, or the parts of CSR matrices."""

import math
from collections import Counter

import numpy as np
from numpy.lib import format as npy
from scipy import sparse

from drej_core import limits
from drej_core.data.graph import Graph
from drej_core.errors import InputError, listed
from drej_core.readers.arrays import graph_from_arrays
from drej_core.readers.files import open_archive, reading
from drej_core.readers.inputs import Upload
from drej_core.readers.options import Options
from drej_core.readers.own_split import split_arrays
from drej_core.readers.table import cell_text


class _Arrays:
    """Reads an array only once its declared size is known to be true, and never unpickles."""

    def __init__(self, data: bytes) -> None:
        self.archive = open_archive(data)
        self.unread = {m.filename.removesuffix(".npy"): m for m in self.archive.infolist()}

    def take(self, *keys: str, optional: bool = False) -> np.ndarray | None:
        """The first of these arrays. An optional one that is pickled is left unread."""
        key = next((key for key in keys if key in self.unread), None)
        if key is None:
            return None
        with self.archive.open(self.unread[key]) as stream:
            old = npy.read_magic(stream) == (1, 0)
            shape, _, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(
                stream
            )
            if dtype.hasobject:
                if optional:
                    return None
                raise InputError(
                    f"“{key}” holds pickled objects, which are never opened. Save it as an array "
                    "of numbers or of text."
                )
            if math.prod(shape) * max(1, dtype.itemsize) > self.unread.pop(key).file_size:
                raise InputError(f"“{key}” declares shape {shape}, more than the file holds.")
            stream.seek(0)
            return npy.read_array(stream, allow_pickle=False)

    def peek(self, *keys: str) -> np.ndarray | None:
        """An array that is only consulted, and so still counts as ignored."""
        unread = dict(self.unread)
        array = self.take(*keys, optional=True)
        self.unread = unread
        return array

    def take_csr(self, prefix: str, most_columns: int) -> sparse.csr_array | None:
        parts = {
            part: self.take(f"{prefix}_{part}", f"{prefix}_matrix.{part}")
            for part in ("data", "indices", "indptr", "shape")
        }
        absent = [f"{prefix}_{part}" for part, array in parts.items() if array is None]
        if len(absent) == len(parts):
            return None
        if absent:
            raise InputError(f"It lacks {listed(absent)}.")
        height, width = map(int, np.asarray(parts.pop("shape")))
        limits.check_limit("nodes", height, limits.MAX_NODES)
        limits.check_limit(f"columns in {prefix}_shape", width, most_columns)
        matrix = sparse.csr_array(tuple(parts.values()), shape=(height, width))
        matrix.check_format(full_check=True)  # SciPy's own loops trust the indices
        return matrix

    def take_names(self, *keys: str) -> list[str] | None:
        array = self.take(*keys, optional=True)
        if array is None:
            return None
        limits.check_limit(keys[0], array.size, limits.MAX_NODES)
        names = [cell_text(n.decode() if isinstance(n, bytes) else n) for n in array.tolist()]
        if twice := [name for name, uses in Counter(names).items() if uses > 1]:
            raise InputError(f"“{keys[0]}” holds {listed(twice)} more than once.")
        return names


def read_npz(file: Upload, options: Options) -> Graph:
    with reading(file.name, "an .npz archive"):
        arrays = _Arrays(file.data)
        edges = arrays.take_csr("adj", limits.MAX_NODES)
        if edges is None:
            edges = arrays.take("edges")
        edge_index = arrays.take("edge_index") if edges is None else None
        if edge_index is not None:
            edges = edge_index.T
        if edges is None:
            raise InputError(
                "It needs “edges”, or “adj_data”, “adj_indices”, “adj_indptr” and “adj_shape”. "
                f"It holds {listed(arrays.unread, 10) or 'nothing'}."
            )
        features = arrays.take_csr("attr", limits.MAX_FEATURES)
        if features is None:
            features = arrays.take("node_features", "features", "attr_matrix", "x")
        split = {key: np.asarray(arrays.take(key)) for key in split_arrays(arrays.unread, options)}
        return graph_from_arrays(
            file.name,
            edges,
            arrays.take("node_labels", "labels", "y"),
            features,
            options,
            weights=arrays.peek("edge_weight", "edge_weights", "weights"),
            has_direction=edge_index is not None,
            node_ids=arrays.take_names("node_names", "node_ids"),
            class_names=arrays.take_names("class_names"),
            split=split,
            notes=[f"{file.name}: ignored {listed(arrays.unread, 10)}."] if arrays.unread else [],
        )
