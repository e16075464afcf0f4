"""The way in for every graph: a name, files, or objects from Python."""

import os
from typing import Any

from drej_core.data.downloads import Progress
from drej_core.data.graph import Graph
from drej_core.data.named import DATASETS, load_named
from drej_core.errors import InputError
from drej_core.readers.options import Options


def load_graph(
    source: Any = None,
    *,
    edges: Any = None,
    nodes: Any = None,
    labels: Any = None,
    features: Any = None,
    progress: Progress | None = None,
    **options: Any,
) -> Graph:
    """Load a graph, or raise InputError. `Graph.notes` lists whatever was changed on the way.

    `source` is a name in DATASETS, a file (a path or an Upload), a networkx graph, a PyG `Data` or
    a SciPy adjacency matrix. Or give `edges` and `nodes` as files or DataFrames; or `edges`,
    `labels` and `features` as arrays. `options` are the fields of `Options`. Where the input has
    two readings and no option picks one, the error is an AmbiguousInputError.
    """
    if (source is None) == (edges is None):
        raise InputError("Give either a data set or graph file, or a table of edges.")
    chosen = Options(**options)
    if isinstance(source, Graph) or (isinstance(source, str) and _is_name(source)):
        if chosen.given or any(part is not None for part in (nodes, labels, features)):
            raise InputError(f"{source} is complete: it takes no node table and no options.")
        return source if isinstance(source, Graph) else load_named(source.lower(), progress)

    from drej_core.readers.sources import read_graph  # pandas and networkx load slowly

    return read_graph(edges if source is None else source, nodes, labels, features, chosen)


def _is_name(source: str) -> bool:
    """A bare word that is no file is a name too, so that a slip gets the list of names."""
    return source in DATASETS or (source.isalnum() and not os.path.isfile(source))  # noqa: PTH113
