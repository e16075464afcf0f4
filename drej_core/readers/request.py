"""Files with the user's choices, and all that a screen shows of them. Both can be pickled."""

from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.readers.inputs import WHOLE_GRAPH_SUFFIXES, Columns, Upload
from drej_core.readers.options import Options


@dataclass(frozen=True)
class Request:
    edges: Upload | None = None
    nodes: Upload | None = None
    options: Options = field(default_factory=Options)

    def choosing(self, **keywords: Any) -> Request:
        return replace(self, options=replace(self.options, **keywords))


@dataclass(frozen=True)
class TablePreview:
    name: str
    columns: tuple[str, ...]
    head: dict[int, list[str]]  # the first rows, by their numbers in the file
    num_rows: int


@dataclass
class Reading:
    """Either `graph` or `error` is set. The rest is filled in as far as the reader got."""

    graph: Graph | None = None
    error: InputError | None = None
    keywords: dict[str, Any] = field(default_factory=dict)  # `load_graph`'s, with files by name
    edges: TablePreview | None = None
    nodes: TablePreview | None = None
    columns: Columns = field(default_factory=Columns)  # as chosen or guessed
    ends_are_fixed: bool = False  # a graph file settles the source and target itself


def read(request: Request, rows: int = 4) -> Reading:
    """Unlike `load_graph`, this takes a column out of the features once it has another role."""
    from drej_core.readers.roles import assign_roles  # pandas and networkx load slowly
    from drej_core.readers.sources import Tables, finish, open_source

    reading, options = Reading(), request.options
    try:
        if request.edges is None:
            raise InputError("Give a table of edges, or a graph file.")
        found = open_source(request.edges, request.nodes, options)
        if isinstance(found, Tables):
            reading.ends_are_fixed = found.fixed != Columns()
            reading.edges, reading.nodes = (
                None
                if table is None
                else TablePreview(
                    table.name,
                    table.columns,
                    dict(zip(table.rows[:rows].tolist(), table.cells[:rows].tolist(), strict=True)),
                    len(table),
                )
                for table in (found.edges, found.nodes)
            )
            roles = assign_roles(found.edges, found.nodes, found.settle(options))
            others = (roles.id, roles.label, roles.split)
            features = tuple(column for column in roles.features or () if column not in others)
            reading.columns = replace(roles, features=features)
            if options.feature_columns is not None:
                options = replace(options, feature_columns=features)
        reading.graph = finish(found, options)
    except InputError as error:
        reading.error = type(error)(*error.args)  # without the traceback, which holds the tables
        return reading
    whole = WHOLE_GRAPH_SUFFIXES & set(PurePath(request.edges.name.lower()).suffixes)
    files = {"source" if whole else "edges": request.edges, "nodes": request.nodes}
    reading.keywords = {role: file.name for role, file in files.items() if file} | options.given
    return reading
