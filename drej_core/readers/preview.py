"""A look at the tables, and at the guessed roles, before the graph is built."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from drej_core.readers.inputs import Columns
from drej_core.readers.roles import assign_roles
from drej_core.readers.sources import Tables, open_source
from drej_core.readers.table import Table


@dataclass(frozen=True)
class TablePreview:
    name: str
    head: pd.DataFrame  # the first rows as text, indexed by their numbers in the file
    num_rows: int


@dataclass(frozen=True)
class Preview:
    """`columns.label` is NO_LABELS where no column fits, and None where several do."""

    edges: TablePreview | None  # None for an .npz, which has no columns
    nodes: TablePreview | None
    columns: Columns
    ids_are_fixed: bool = False  # a graph file settles the source, target and id itself


def preview(
    source: Any = None,
    *,
    edges: Any = None,
    nodes: Any = None,
    chosen: Columns | None = None,
    rows: int = 8,
) -> Preview:
    """Guess the roles that `chosen` leaves open. Raises only if there are no tables to show."""
    found = open_source(edges if source is None else source, nodes)
    if not isinstance(found, Tables):
        return Preview(None, None, Columns(), ids_are_fixed=True)

    def show(table: Table) -> TablePreview:
        head = pd.DataFrame(table.cells[:rows], table.rows[:rows], list(table.columns))
        return TablePreview(table.name, head, len(table))

    roles = assign_roles(found.edges, found.nodes, found.roles(chosen or Columns()))
    node_preview = None if found.nodes is None else show(found.nodes)
    return Preview(show(found.edges), node_preview, roles, found.fixed != Columns())
