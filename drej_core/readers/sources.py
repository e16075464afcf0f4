"""Tell what the user has handed over, and send it to its reader."""

from collections.abc import Set
from dataclasses import dataclass, replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from drej_core import limits
from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.readers import networks
from drej_core.readers import vocabulary as words
from drej_core.readers.arrays import as_array, graph_from_arrays, graph_from_pyg, is_numeric
from drej_core.readers.delimited import read_delimited
from drej_core.readers.files import open_file, suffix
from drej_core.readers.headers import find_header, known_words
from drej_core.readers.inputs import Columns, File, Upload
from drej_core.readers.npz import read_npz
from drej_core.readers.roles import id_candidates
from drej_core.readers.table import Table, listed, named_columns
from drej_core.readers.tabular import graph_from_tables
from drej_core.readers.workbook import read_sheets

# Some of these are text, and would pass for an edge list.
_OTHER_FORMATS = frozenset(
    (
        *(".pt", ".pth", ".pkl", ".pickle", ".gpickle", ".npy", ".mat", ".parquet", ".h5"),
        *(".json", ".jsonl", ".net", ".mtx", ".dot", ".gv", ".gdf", ".sif", ".adjlist"),
        *(".xls", ".ods", ".numbers", ".pdf", ".png", ".jpg", ".tar", ".tgz", ".bz2", ".xz"),
    )
)
_EDGE_SHEETS = ("edges", "edge", "edgelist", "links")
_NODE_SHEETS = ("nodes", "node", "nodelist", "vertices")


@dataclass(frozen=True)
class Tables:
    name: str
    edges: Table
    nodes: Table | None
    fixed: Columns = Columns()  # noqa: RUF009 (the roles that the format itself settles)

    def roles(self, chosen: Columns) -> Columns:
        return replace(chosen, **{role: name for role, name in vars(self.fixed).items() if name})


def read_graph(edges: Any, nodes: Any, labels: Any, features: Any, chosen: Columns) -> Graph:
    """`edges` is an edge table, an array, or anything that holds a whole graph."""
    found: Tables | Graph
    if labels is not None or features is not None:
        if nodes is not None or isinstance(edges, File | nx.Graph) or hasattr(edges, "edge_index"):
            raise InputError("labels= and features= go with an array of edges, and no node table.")
        found = graph_from_arrays("arrays", edges, labels, features)
    else:
        found = open_source(edges, nodes)
    if isinstance(found, Tables):
        return graph_from_tables(found.name, found.edges, found.nodes, found.roles(chosen))
    if chosen != Columns():
        raise InputError(f"A column is named, but {found.name} has no columns to choose from.")
    return found


def open_source(edges: Any, nodes: Any) -> Tables | Graph:
    """Tables, where there are columns to choose from; otherwise the finished graph."""
    edges, nodes = (open_file(part) if isinstance(part, File) else part for part in (edges, nodes))
    if _is_whole_graph(edges):
        if nodes is not None:
            name = edges.name if isinstance(edges, Upload) else "The first argument"
            raise InputError(f"{name} holds a whole graph, so it takes no node table.")
        return _whole_graph(edges)
    if not isinstance(edges, Upload | pd.DataFrame):
        array = as_array(edges, "edges")
        if nodes is None and is_numeric(array):
            return graph_from_arrays("arrays", array)
        edges = _pairs_frame(array if is_numeric(array) else np.array(edges, dtype=object))

    edge_sheets = _sheets(edges, "The edge table")
    node_sheets = _sheets(nodes, "The node table") if nodes is not None else edge_sheets
    edge_table = _pick(edge_sheets, _EDGE_SHEETS, words.EDGE_WORDS)
    node_table, ids = None, set()
    if nodes is not None or (
        len(edge_sheets) > 1 and _fit(edge_sheets, _NODE_SHEETS, words.NODE_WORDS)
    ):
        node_table = _pick(node_sheets, _NODE_SHEETS, words.NODE_WORDS)
        node_table = find_header(node_table, words.NODE_WORDS)
        ids = set(node_table[id_candidates(node_table)[0]])
    for sheets in (edge_sheets, node_sheets)[: 1 + (nodes is not None)]:
        used = {edge_table.name, node_table.name if node_table else ""}
        if spare := [title for title, table in sheets.items() if table.name not in used]:
            edge_table = replace(
                edge_table, notes=(*edge_table.notes, f"Ignored the sheets {listed(spare)}.")
            )
    name = edges.name if isinstance(edges, Upload) else "tables"
    return Tables(name, find_header(edge_table, words.EDGE_WORDS, ids), node_table)


def _is_whole_graph(source: Any) -> bool:
    if isinstance(source, Upload):
        return suffix(source) in (".npz", *networks.FORMATS)
    is_pyg = hasattr(source, "edge_index") and not isinstance(source, pd.DataFrame)
    return is_pyg or isinstance(source, nx.Graph) or sparse.issparse(source)


def _whole_graph(source: Any) -> Tables | Graph:
    fixed = Columns("source", "target", networks.NODE)
    if isinstance(source, Upload):
        if suffix(source) == ".npz":
            return read_npz(source)
        return Tables(source.name, *networks.read_network(source), fixed)
    if isinstance(source, nx.Graph):
        return Tables("networkx graph", *networks.network_tables("networkx graph", source), fixed)
    return (
        graph_from_arrays("arrays", source) if sparse.issparse(source) else graph_from_pyg(source)
    )


def _pairs_frame(array: np.ndarray) -> pd.DataFrame:
    if array.size and (array.ndim != 2 or 2 not in array.shape):
        raise InputError(
            "Give a data set's name, a file, a networkx graph, a PyG Data, a DataFrame, or edges "
            "as pairs of nodes."
        )
    pairs = (array if array.shape[-1] == 2 else array.T).reshape(-1, 2)
    return pd.DataFrame(pairs, columns=["source", "target"])


def _sheets(source: Any, role: str) -> dict[str, Table]:
    if isinstance(source, pd.DataFrame):
        limits.check_limit("cells", source.size, limits.MAX_FEATURE_VALUES)
        unnamed_ids = role == "The node table" and not words.called(map(str, source), words.IDS)
        columns = [(title, column.tolist()) for title, column in source.items()]
        if source.index.name is not None:
            columns.insert(0, (source.index.name, source.index.tolist()))
        elif unnamed_ids:
            columns.insert(0, ("index", source.index.tolist()))
        return {"": named_columns(role, columns)}
    if not isinstance(source, Upload):
        raise InputError(f"{role} must be a file or a DataFrame, not {type(source).__name__}.")
    if suffix(source) in _OTHER_FORMATS or _is_whole_graph(source):
        raise InputError(
            f"{source.name} is not a table that can be read. Tables are CSV, TSV, space-separated "
            "text or .xlsx; whole graphs are GraphML, GEXF, GML or .npz."
        )
    if source.data.startswith(b"PK\3\4") or suffix(source) == ".xlsx":
        return read_sheets(source)
    return {"": read_delimited(source)}


def _fit(sheets: dict[str, Table], titles: tuple[str, ...], header: Set[str]) -> list[str]:
    """The sheets with one of these titles, or else with such a header."""
    by_header = [
        title for title, table in sheets.items() if known_words(table, header).max(initial=0) > 1
    ]
    return words.called(sheets, titles) or by_header


def _pick(sheets: dict[str, Table], titles: tuple[str, ...], header: Set[str]) -> Table:
    found = list(sheets) if len(sheets) == 1 else _fit(sheets, titles, header)
    if len(found) != 1:
        raise InputError(
            f"The workbook has the sheets {listed(sheets)}. Call the one with the {titles[0]} "
            f"“{titles[0]}”."
        )
    return sheets[found[0]]
