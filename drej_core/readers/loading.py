"""The way in for every graph: a name, files, or objects from Python."""

import os
from collections.abc import Sequence
from typing import Any

from drej_core.data.downloads import Progress
from drej_core.data.graph import Graph
from drej_core.data.named import DATASETS, load_named
from drej_core.errors import InputError
from drej_core.readers.inputs import Columns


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

    from drej_core.readers.sources import read_graph  # pandas and networkx load slowly

    return read_graph(edges if source is None else source, nodes, labels, features, chosen)


def _is_name(source: str) -> bool:
    """A bare word that is no file is a name too, so that a slip gets the list of names."""
    return source in DATASETS or (source.isalnum() and not os.path.isfile(source))  # noqa: PTH113
