"""The way in for every graph: a name, files, or objects from Python."""

import os
from collections.abc import Sequence
from typing import Any

from drej_core.data.builtin import BUILT_IN
from drej_core.data.downloads import Progress
from drej_core.data.graph import Graph
from drej_core.data.inputs import Columns
from drej_core.data.public import load_public
from drej_core.errors import InputError

DATASETS = {
    "cora": "2,708 machine-learning papers in 7 topics, linked by citations.",
    "karate": "The 34 members of Zachary's karate club, which split in two.",
    "chain": "The paper's directed chain of four nodes, for drawing rings.",
    "communities": "A random graph of 600 nodes in 4 classes, with most edges within a class.",
    "opposites": "A random graph of 600 nodes in 2 classes, with most edges between the classes.",
    "citeseer": "3,327 computer-science papers in 6 topics, linked by citations.",
    "pubmed": "19,717 papers on diabetes in 3 classes, linked by citations.",
    "texas": "183 university web pages in 5 classes; linked pages mostly differ in class.",
    "wisconsin": "251 university web pages in 5 classes; linked pages mostly differ in class.",
    "chameleon": "890 Wikipedia pages in 5 classes of traffic, with duplicate pages removed.",
    "minesweeper": "A 100 × 100 grid in which a fifth of the cells are mines.",
}

_loaded: dict[str, Graph] = {}


def load_named(name: str, progress: Progress | None = None) -> Graph:
    """One of DATASETS, downloaded if need be and kept for the process. Never opens a path."""
    if name not in DATASETS:
        raise InputError(f"There is no data set “{name}”. Choose from {', '.join(DATASETS)}.")
    if name not in _loaded:
        graph = BUILT_IN[name]() if name in BUILT_IN else load_public(name, progress)
        _loaded.setdefault(name, graph)
    return _loaded[name]


def load_graph(
    source: Any = None,
    *,
    edges: Any = None,
    nodes: Any = None,
    labels: Any = None,
    features: Any = None,
    source_column: str | None = None,
    target_column: str | None = None,
    id_column: str | None = None,
    label_column: str | None = None,
    feature_columns: Sequence[str] | None = None,
    progress: Progress | None = None,
) -> Graph:
    """Load a graph, or raise InputError. `Graph.notes` lists whatever was changed on the way.

    `source` is a name in DATASETS, a file (a path or an Upload), a networkx graph, a PyG `Data` or
    a SciPy adjacency matrix. Or give `edges` and `nodes` as files or DataFrames; or `edges`,
    `labels` and `features` as arrays. Columns that are not named are guessed.
    """
    if (source is None) == (edges is None):
        raise InputError("Give either a data set or graph file, or a table of edges.")
    chosen = Columns(source_column, target_column, id_column, label_column, feature_columns)
    if isinstance(source, Graph) or (isinstance(source, str) and _is_name(source)):
        if chosen != Columns() or any(part is not None for part in (nodes, labels, features)):
            raise InputError(f"{source} is complete: it takes no node table and no columns.")
        return source if isinstance(source, Graph) else load_named(source.lower(), progress)

    from drej_core.data.readers.sources import read_graph  # pandas and networkx load slowly

    return read_graph(edges if source is None else source, nodes, labels, features, chosen)


def _is_name(source: str) -> bool:
    """A bare word that is no file is a name too, so that a slip gets the list of names."""
    return source in DATASETS or (source.isalnum() and not os.path.isfile(source))  # noqa: PTH113
