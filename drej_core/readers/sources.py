"""Tell what the user has handed over, and send it to its reader."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from drej_core import limits
from drej_core.data.graph import Graph
from drej_core.errors import InputError, listed
from drej_core.readers import networks
from drej_core.readers import vocabulary as words
from drej_core.readers.arrays import as_array, graph_from_arrays, graph_from_pyg, is_numeric
from drej_core.readers.delimited import read_delimited
from drej_core.readers.files import open_file, suffix
from drej_core.readers.headers import find_header, known_words
from drej_core.readers.inputs import WHOLE_GRAPH_SUFFIXES, Columns, File, Upload
from drej_core.readers.matrices import matrix_table, read_matlab, read_matrix_market
from drej_core.readers.npz import read_npz
from drej_core.readers.options import COLUMN_OPTIONS, Options
from drej_core.readers.parquet import read_parquet
from drej_core.readers.questions import AmbiguousInputError
from drej_core.readers.roles import id_candidates
from drej_core.readers.table import Table, named_columns
from drej_core.readers.tabular import graph_from_tables
from drej_core.readers.workbook import read_sheets

# Some of these are text, and would pass for an edge list.
_OTHER_FORMATS = frozenset(
    (
        *(".pt", ".pth", ".pkl", ".pickle", ".gpickle", ".npy", ".h5"),
        *(".jsonl", ".net", ".mtx", ".dot", ".gv", ".gdf", ".sif", ".adjlist"),
        *(".xls", ".ods", ".numbers", ".pdf", ".png", ".jpg", ".tar", ".tgz", ".bz2", ".xz"),
    )
)
_EDGE_TABLE, _NODE_TABLE = "The edge table", "The node table"
_SHEET_TITLES = {
    "edge": ("edges", "edge", "edgelist", "links"),
    "node": ("nodes", "node", "nodelist", "vertices"),
}
_HEADER_WORDS = {"edge": words.EDGE_WORDS, "node": words.NODE_WORDS}


@dataclass(frozen=True)
class Tables:
    name: str
    edges: Table
    nodes: Table | None
    fixed: Columns = Columns()  # noqa: RUF009 (the format's roles, unless others are chosen)
    matrix_rows: int | None = None  # if the edges are a matrix's, which counts from 1

    def settle(self, options: Options) -> Options:
        fixed: dict[str, Any] = {
            COLUMN_OPTIONS[role]: name
            for role, name in vars(self.fixed).items()
            if name and getattr(options.columns, role) is None
        }
        if self.matrix_rows is not None:
            fixed["first_id"] = 1
        return replace(options, **fixed)


def read_graph(edges: Any, nodes: Any, labels: Any, features: Any, options: Options) -> Graph:
    """`edges` is an edge table, an array, or anything that holds a whole graph."""
    if labels is None and features is None:
        return finish(open_source(edges, nodes, options), options)
    if isinstance(edges, File) and suffix(file := open_file(edges)) == ".mtx":
        edges = read_matrix_market(file)
    if nodes is not None or isinstance(edges, File | nx.Graph) or hasattr(edges, "edge_index"):
        raise InputError("labels= and features= go with an array of edges, and no node table.")
    return finish(graph_from_arrays("arrays", edges, labels, features, options), options)


def finish(found: Tables | Graph, options: Options) -> Graph:
    if isinstance(found, Tables):
        graph = graph_from_tables(found.name, found.edges, found.nodes, found.settle(options))
        _check_a_row_each(found, graph.num_nodes)  # only now, as a table may end in a total
        return graph
    named = options.columns
    if replace(named, weight=named.weight or None, split=named.split or None) != Columns():
        raise InputError(f"A column is named, but {found.name} has no columns to choose from.")
    return found


def open_source(edges: Any, nodes: Any, options: Options) -> Tables | Graph:
    """Tables, where there are columns to choose from; otherwise the finished graph."""
    edges, nodes = (open_file(part) if isinstance(part, File) else part for part in (edges, nodes))
    name = edges.name if isinstance(edges, Upload) else "tables"
    if _is_whole_graph(edges):
        if nodes is not None:
            name = edges.name if isinstance(edges, Upload) else "The first argument"
            raise InputError(f"{name} holds a whole graph, so it takes no node table.")
        return _whole_graph(edges, options)
    if isinstance(edges, Upload) and suffix(edges) == ".mtx":
        return _matrix_market(edges, nodes, options)
    if not isinstance(edges, Upload | pd.DataFrame):
        array = as_array(edges, "edges")
        if nodes is None and is_numeric(array):
            return graph_from_arrays("arrays", array, None, None, options)
        edges = _pairs_frame(array if is_numeric(array) else np.array(edges, dtype=object))

    sheets = _sheets(edges, _EDGE_TABLE, options)
    edge_title = _pick(sheets, options.edge_sheet, "edge")
    others = {title: table for title, table in sheets.items() if title != edge_title}
    if nodes is not None:
        edge_table = _noting_sheets(sheets[edge_title], others)
        node_table = _node_table(_sheets(nodes, _NODE_TABLE, options), options)
    elif options.node_sheet is not None or _fit(others, "node"):
        edge_table, node_table = sheets[edge_title], _node_table(others, options)
    else:
        edge_table, node_table = _noting_sheets(sheets[edge_title], others), None
    ids = set() if node_table is None else set(node_table[id_candidates(node_table)[0]])
    return Tables(name, find_header(edge_table, words.EDGE_WORDS, ids), node_table)


def _node_table(sheets: dict[str, Table], options: Options) -> Table:
    title = _pick(sheets, options.node_sheet, "node")
    table = _noting_sheets(sheets[title], [other for other in sheets if other != title])
    return find_header(table, words.NODE_WORDS)


def _noting_sheets(table: Table, spare: Collection[str]) -> Table:
    return table.noting(f"ignored the other sheets, {listed(spare)}.") if spare else table


def _matrix_market(file: Upload, nodes: Any, options: Options) -> Tables | Graph:
    matrix = read_matrix_market(file)
    if nodes is None:
        return graph_from_arrays(file.name, matrix, None, None, options)
    node_table = _node_table(_sheets(nodes, _NODE_TABLE, options), options)
    edges, rows = matrix_table(file.name, matrix), matrix.shape[0]
    if options.first_id not in (None, 1):
        edges = edges.noting("ignored the first id, as a matrix's first row is its first node.")
    found = Tables(file.name, edges, node_table, matrix_rows=rows)
    if len(node_table) < rows:  # a longer table is judged once it is read
        _check_a_row_each(found, len(node_table))
    return found


def _check_a_row_each(found: Tables, nodes: int) -> None:
    if found.nodes is not None and found.matrix_rows not in (None, nodes):
        raise InputError(
            f"{found.name} has {found.matrix_rows:,} rows, but {found.nodes.name} has {nodes:,}. "
            "There must be one of each for every node."
        )


def _is_whole_graph(source: Any) -> bool:
    if isinstance(source, Upload):
        return suffix(source) in WHOLE_GRAPH_SUFFIXES
    is_pyg = hasattr(source, "edge_index") and not isinstance(source, pd.DataFrame)
    return is_pyg or isinstance(source, nx.Graph) or sparse.issparse(source)


def _whole_graph(source: Any, options: Options) -> Tables | Graph:
    fixed = Columns("source", "target", networks.NODE)
    if isinstance(source, Upload):
        if reader := {".npz": read_npz, ".mat": read_matlab}.get(suffix(source)):
            return reader(source, options)
        return Tables(source.name, *networks.read_network(source, options), fixed)
    if isinstance(source, nx.Graph):
        name = "networkx graph"
        return Tables(name, *networks.network_tables(name, source, list(source)), fixed)
    if sparse.issparse(source):
        return graph_from_arrays("arrays", source, None, None, options)
    return graph_from_pyg(source, options)


def _pairs_frame(array: np.ndarray) -> pd.DataFrame:
    if array.size and (array.ndim != 2 or 2 not in array.shape):
        raise InputError(
            "Give a data set's name, a file, a networkx graph, a PyG Data, a DataFrame, or edges "
            "as pairs of nodes."
        )
    pairs = (array if array.shape[-1] == 2 else array.T).reshape(-1, 2)
    return pd.DataFrame(pairs, columns=["source", "target"])


def _sheets(source: Any, role: str, options: Options) -> dict[str, Table]:
    if isinstance(source, pd.DataFrame):
        return {"": _frame_table(role, source, role)}
    if not isinstance(source, Upload):
        raise InputError(f"{role} must be a file or a DataFrame, not {type(source).__name__}.")
    if suffix(source) in _OTHER_FORMATS or _is_whole_graph(source):
        raise InputError(
            f"{source.name} is not a table that can be read. Tables are CSV, TSV, space-separated "
            "text, .xlsx or Parquet; whole graphs are GraphML, GEXF, GML, node-link JSON, .npz, "
            ".mat or .mtx."
        )
    if suffix(source) in (".parquet", ".pq"):
        return {"": _frame_table(source.name, read_parquet(source), role)}
    if source.data.startswith(b"PK\3\4") or suffix(source) == ".xlsx":
        return read_sheets(source)
    return {"": read_delimited(source, options)}


def _frame_table(name: str, frame: pd.DataFrame, role: str) -> Table:
    limits.check_limit("cells", frame.size, limits.MAX_FEATURE_VALUES)
    columns = [(title, column.tolist()) for title, column in frame.items()]
    if frame.index.nlevels > 1 and None in frame.index.names:
        raise InputError(
            f"{name} has an index of several levels without names. Make them columns with "
            "reset_index(), or drop them with reset_index(drop=True)."
        )
    if levels := [level for level in frame.index.names if level is not None]:
        columns[:0] = [(level, frame.index.get_level_values(level).tolist()) for level in levels]
    elif role == _NODE_TABLE and not words.called(map(str, frame), words.IDS):
        columns.insert(0, ("index", frame.index.tolist()))
    return named_columns(name, columns)


def _fit(sheets: dict[str, Table], part: str) -> list[str]:
    """The sheets with a title that suits edges or nodes, or else with such a header."""
    return words.called(sheets, _SHEET_TITLES[part]) or [
        title
        for title, table in sheets.items()
        if known_words(table, _HEADER_WORDS[part]).max(initial=0) > 1
    ]


def _pick(sheets: dict[str, Table], wanted: str | None, part: str) -> str:
    if wanted is not None:
        if wanted in sheets:
            return wanted
        titles = listed(filter(None, sheets), 12) or "none"
        raise InputError(f"There is no sheet “{wanted}” for the {part}s. To choose from: {titles}.")
    found = list(sheets) if len(sheets) == 1 else _fit(sheets, part)
    if len(found) != 1:
        answers = {title: title for title in sheets}
        raise AmbiguousInputError(f"Which sheet holds the {part}s?", f"{part}_sheet", answers)
    return found[0]
