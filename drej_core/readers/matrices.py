"""Matrix Market and MATLAB files."""

import io
import struct
import zlib
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from typing import Any

import loky
import scipy.io
from scipy import sparse

from drej_core import limits
from drej_core.data.graph import Graph
from drej_core.errors import InputError, listed
from drej_core.readers.arrays import graph_from_arrays, matrix_pairs
from drej_core.readers.files import reading
from drej_core.readers.inputs import Upload
from drej_core.readers.options import Options
from drej_core.readers.table import Table, named_columns
from drej_core.readers.vocabulary import called

_MATLAB_NAMES = (
    ("network", "adjacency", "adj", "a"),
    ("label", "labels", "group", "gnd", "y"),
    ("attributes", "features", "x"),
)
_MATLAB_HEADER, _COMPRESSED = 128, 15


def read_matrix_market(file: Upload) -> sparse.csr_array:
    with reading(file.name, "a Matrix Market file"):
        if b"\0" in file.data:  # SciPy's parser would crash the process
            raise InputError("It holds zero bytes, so it is damaged or not plain text.")
        height, width, entries, *_ = scipy.io.mminfo(io.BytesIO(file.data))
        if height != width:
            raise InputError(f"An adjacency matrix is square, not {height:,} × {width:,}.")
        limits.check_limit("nodes", height, limits.MAX_NODES)
        limits.check_limit("entries", entries, 2 * limits.MAX_EDGES)
        return sparse.csr_array(scipy.io.mmread(io.BytesIO(file.data + b"\n"), spmatrix=False))


def matrix_table(name: str, matrix: sparse.csr_array) -> Table:
    """The edges, numbered from 1 as a Matrix Market file has them."""
    pairs, notes = matrix_pairs(matrix)
    source, target = (pairs + 1).T.tolist()
    return named_columns(name, [("source", source), ("target", target)]).noting(*notes)


def read_matlab(file: Upload, options: Options) -> Graph:
    with reading(file.name, "a MATLAB file"):
        if scipy.io.matlab.matfile_version(io.BytesIO(file.data))[0] != 1:
            raise InputError("Save it in MATLAB with the option -v7.")
        _check_unpacked_size(file.data)
        listing = _apart(scipy.io.whosmat, file)
        kinds = {name: kind for name, _, kind in listing}
        used = [next(iter(called(kinds, names)), None) for names in _MATLAB_NAMES]
        spare = [name for name in kinds if name not in used]
        for name in filter(None, used):
            if kinds[name] in ("cell", "struct", "object"):
                raise InputError(
                    f"“{name}” is a MATLAB {kinds[name]}. Save it as a matrix of numbers, or text "
                    f"labels as char({name})."
                )
        if used[0] is None:
            raise InputError(
                f"It needs an adjacency matrix called “Network”. It holds {listed(spare, 10)}."
            )
        held = _apart(
            scipy.io.loadmat, file, variable_names=list(filter(None, used)), spmatrix=False
        )
        network, labels, features = (_checked(held.get(name)) for name in used)
        if labels is not None and labels.shape[0] == 1:
            labels = labels.T
        notes = [f"{file.name}: ignored {listed(spare, 10)}."] if spare else []
        if network.shape == (2, 2):  # not two edges
            network = sparse.csr_array(network)
        return graph_from_arrays(file.name, network, labels, features, options, notes=notes)


@cache
def _spare_process() -> loky.ProcessPoolExecutor:
    quiet = {"PYTHONFAULTHANDLER": ""}  # or a crash prints a stack beside the refusal
    return loky.ProcessPoolExecutor(1, timeout=5, env=quiet)


def _apart(parse: Any, file: Upload, **keywords: Any) -> Any:
    """One wrong byte can crash SciPy's MATLAB parser, which must not take the server with it."""
    try:
        return _spare_process().submit(parse, io.BytesIO(file.data), **keywords).result()
    except BrokenProcessPool:
        _spare_process.cache_clear()
        raise InputError("It is damaged, and cannot be read as a MATLAB file.") from None


def _checked(matrix: Any) -> Any:
    if sparse.issparse(matrix):
        limits.check_limit("rows", matrix.shape[0], limits.MAX_NODES)
        matrix.check_format(full_check=True)  # SciPy's own loops trust the indices
    return matrix


def _check_unpacked_size(data: bytes) -> None:
    """Each variable is a tag of its type and size; a compressed one starts with such a tag too."""
    tag = struct.Struct("<II" if data[_MATLAB_HEADER - 2 : _MATLAB_HEADER] == b"IM" else ">II")
    position, unpacked = _MATLAB_HEADER, 0
    while position + tag.size <= len(data):
        kind, size = tag.unpack_from(data, position)
        position += tag.size
        if kind == _COMPRESSED:
            start = zlib.decompressobj().decompress(data[position : position + 1024], tag.size)
            unpacked += tag.unpack(start)[1]
        position += size
    limits.check_limit("bytes when unpacked", unpacked, limits.MAX_UNPACKED_BYTES)
