"""Graphs whose nodes are numbered: arrays, sparse matrices and tensors."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from drej_core import limits
from drej_core.data.columns import FeatureNames
from drej_core.data.graph import UNLABELLED, Graph, build_graph, counted
from drej_core.errors import InputError, listed
from drej_core.readers.features import fill_gaps
from drej_core.readers.inputs import NO_COLUMN
from drej_core.readers.labels import Classes, read_classes
from drej_core.readers.numbering import check_same_start
from drej_core.readers.numbers import readings
from drej_core.readers.options import Options
from drej_core.readers.own_split import split_arrays, with_split_arrays
from drej_core.readers.screening import clip_wild_cells, without_unfit
from drej_core.readers.table import cell_text


def as_array(value: Any, what: str) -> Any:
    """A NumPy array, or a SciPy one if the value is sparse."""
    if hasattr(value, "requires_grad"):  # a tensor, told without importing torch
        value = value.detach().cpu()
        if "sparse" not in str(value.layout):
            return (value.double() if value.is_floating_point() else value).numpy()
        value = value.to_sparse_coo().coalesce()
        return sparse.coo_array((value.values().numpy(), value.indices().numpy()), value.shape)
    try:
        return value if sparse.issparse(value) else np.asarray(value)
    except ValueError as error:
        raise InputError(f"The rows of the {what} differ in length.") from error


def graph_from_pyg(data: Any, options: Options) -> Graph:
    if data.edge_index is None:
        raise InputError("The Data object has no edge_index.")
    split = {key: as_array(data[key], key) for key in split_arrays(sorted(data.keys()), options)}
    spare = sorted(set(data.keys()) - {"edge_index", "x", "y", "num_nodes", *split})
    return graph_from_arrays(
        "PyG data",
        as_array(data.edge_index, "edges").T,
        data.y,
        data.x,
        options,
        weights=getattr(data, "edge_weight", None),
        has_direction=True,
        num_nodes=data.num_nodes,
        split={key: it.T if it.dtype == bool else it for key, it in split.items()},  # it has n × k
        notes=[f"Ignored {listed(spare, 10)}."] if spare else [],
    )


def graph_from_arrays(
    name: str,
    edges: Any,
    labels: Any,
    features: Any,
    options: Options,
    *,
    weights: Any = None,
    has_direction: bool = False,
    num_nodes: int | None = None,
    node_ids: Sequence[str] | None = None,
    class_names: Sequence[str] | None = None,
    split: Mapping[str, np.ndarray] | None = None,
    notes: Sequence[str] = (),
) -> Graph:
    """`edges` is m × 2, 2 × m, or an adjacency matrix.

    With `has_direction`, the format lists a two-way edge twice, so a lone one is one-way.
    """
    pairs, matrix_size, edge_notes = _pairs(as_array(edges, "edges"))
    first_id = (options.first_id or 0) if matrix_size is None else 0
    pairs = pairs - first_id
    x = None if features is None else _matrix(as_array(features, "features"), options.missing)
    classes = None if labels is None else _classes(as_array(labels, "labels"), class_names, options)
    sizes = {
        "labels": None if classes is None else len(classes.labels),
        "rows of features": None if x is None else x.shape[0],
        "rows in the adjacency matrix": matrix_size,
        "nodes": num_nodes,
    }
    given = {what: size for what, size in sizes.items() if size is not None}
    if len(set(given.values())) > 1:
        found = ", ".join(f"{size:,} {what}" for what, size in given.items())
        raise InputError(f"There must be one of each for every node, but there are {found}.")
    n = next(iter(given.values()), int(pairs.max(initial=-1)) + 1)
    limits.check_limit("nodes", n, limits.MAX_NODES)
    if matrix_size is None and options.first_id is None and pairs.min(initial=0) == 0:
        check_same_start(pairs, 0, n - 1)
    if weights is not None and matrix_size is None and options.weight_column != NO_COLUMN:
        pairs, edge_notes = _without_zeros(pairs, as_array(weights, "weights").ravel())
    if has_direction:
        edge_notes += _one_way_notes(pairs, n)
    if classes is None:
        classes = Classes(np.full(n, UNLABELLED), [], ["There are no labels to learn."])
    x, kept, feature_notes = _screened(
        np.empty((n, 0)) if x is None else x, classes.labels, options
    )
    notes = [*notes, *edge_notes, *classes.notes, *feature_notes]
    graph = build_graph(
        name,
        pairs,
        classes.labels,
        x,
        class_names=classes.names,
        node_ids=node_ids,
        feature_names=FeatureNames.numbered(kept),
        notes=notes,
    )
    return with_split_arrays(graph, split or {}, options, first_id)


def is_numeric(array: Any) -> bool:
    return array.dtype.kind in "biuf"


def _pairs(edges: Any) -> tuple[np.ndarray, int | None, list[str]]:
    if not sparse.issparse(edges) and edges.size == 0:
        return np.empty((0, 2), int), None, []
    if edges.ndim != 2 or not is_numeric(edges):
        raise InputError(f"Edges must be pairs of node numbers, not {edges.dtype} {edges.shape}.")
    height, width = edges.shape
    if height == width and (sparse.issparse(edges) or height > 2):
        limits.check_limit("nodes", height, limits.MAX_NODES)
        stored = edges.nnz if sparse.issparse(edges) else np.count_nonzero(edges)
        limits.check_limit("edges, counting both directions", int(stored), 2 * limits.MAX_EDGES)
        pairs, notes = matrix_pairs(sparse.csr_array(edges))
        return pairs, height, notes
    if sparse.issparse(edges) or 2 not in edges.shape:
        raise InputError(f"Edges must be m × 2, 2 × m or a square matrix, not {height} × {width}.")
    if edges.dtype.kind == "f" and not ((np.abs(edges) < 2**53) & (edges == edges.round())).all():
        raise InputError("Edges must be pairs of whole numbers.")
    return (edges if width == 2 else edges.T).astype(np.int64), None, []


def matrix_pairs(matrix: sparse.csr_array) -> tuple[np.ndarray, list[str]]:
    if not np.isfinite(matrix.data).all():
        raise InputError("The adjacency matrix holds a value that is not a finite number.")
    notes = [] if np.isin(matrix.data, (0, 1)).all() else ["Ignored the weights of the edges."]
    linked = matrix != 0
    if (linked != linked.T).nnz:
        notes.append("The adjacency matrix is not symmetric: ignored the direction of the edges.")
    else:
        linked = sparse.triu(linked)
    return np.column_stack(linked.nonzero()), notes


def _without_zeros(pairs: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, list[str]]:
    if len(weights) != len(pairs):
        raise InputError(f"There are {len(weights):,} weights for {len(pairs):,} edges.")
    zeros = int((weights == 0).sum())
    notes = [f"Dropped {counted(zeros, 'edge')} of weight 0."] if zeros else []
    return pairs[weights != 0], notes


def _one_way_notes(pairs: np.ndarray, n: int) -> list[str]:
    one_way = len(np.setdiff1d(pairs @ [n, 1], pairs @ [1, n]))
    return [f"Made {counted(one_way, 'one-way edge')} two-way."] if one_way else []


def _matrix(features: Any, missing: Sequence[str] | None) -> Any:
    if features.ndim not in (1, 2) or features.dtype.kind not in "biufO":
        raise InputError(
            f"Features must be rows of numbers, not {features.dtype} {features.shape}."
        )
    if features.ndim == 1:
        features = features.reshape((-1, 1))
    limits.check_limit("features", features.shape[1], limits.MAX_FEATURES)
    codes = [code for word in missing or () if (code := readings(word).point) is not None]
    if sparse.issparse(features):
        if not np.isin(features.tocoo().data, codes).any():
            return features
        limits.check_limit("feature values", math.prod(features.shape), limits.MAX_FEATURE_VALUES)
        features = features.toarray()
    try:
        x = features if is_numeric(features) else features.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"Features must be numbers: {error}.") from error
    return np.where(np.isin(x, codes), np.nan, x) if codes else x


def _screened(x: Any, labels: np.ndarray, options: Options) -> tuple[Any, np.ndarray, list[str]]:
    """The matrix, the columns that remain in it, and notes."""
    columns, notes = np.arange(x.shape[1]), list[str]()
    if not len(labels):
        return x, columns, notes
    if not options.keeps("all-features"):
        x, columns, notes = without_unfit(x, labels)
    if not options.keeps("wild-cells"):
        x, wild = clip_wild_cells(
            x, lambda row, at: f"Features, row {row}, column {columns[at]}", options.missing is None
        )
        notes += wild
    if not sparse.issparse(x) and np.isnan(x).any():
        x = x.astype(float)
        notes += fill_gaps(x)
    return x, columns, notes


def _classes(labels: Any, class_names: Sequence[str] | None, options: Options) -> Classes:
    if labels.ndim:
        limits.check_limit("nodes", labels.shape[0], limits.MAX_NODES)
    if labels.ndim == 2:
        limits.check_limit("classes", labels.shape[1], limits.MAX_CLASSES)
        if labels.shape[1] > 1:  # a row of zeros has no label
            options = replace(options, missing_labels=(str(UNLABELLED),))
        labels = _from_columns(labels.toarray() if sparse.issparse(labels) else labels)
    if labels.ndim != 1 or sparse.issparse(labels):
        raise InputError(f"Labels must be one value for each node, not of shape {labels.shape}.")
    if class_names is not None and labels.dtype.kind in "iu":
        if labels.size and not UNLABELLED <= int(labels.min()) <= labels.max() < len(class_names):
            raise InputError(f"Labels must lie between 0 and {len(class_names) - 1}, or be -1.")
        return Classes(labels.astype(int), list(class_names), [])
    cells = np.array([cell_text(label) for label in labels.tolist()], dtype=object)
    return read_classes(cells, "The label array", options)


def _from_columns(labels: np.ndarray) -> np.ndarray:
    if labels.shape[1] == 1:
        return labels[:, 0]
    if not is_numeric(labels) or not np.isin(labels, (0, 1)).all() or (labels.sum(1) > 1).any():
        raise InputError("Labels in several columns must be one-hot: a node has one class.")
    return np.where(labels.any(axis=1), labels @ np.arange(labels.shape[1]), UNLABELLED)
