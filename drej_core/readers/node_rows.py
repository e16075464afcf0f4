"""Which rows of a node table are nodes, and which of them the edges mean."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from drej_core.data.graph import counted
from drej_core.errors import InputError, listed
from drej_core.readers import vocabulary as words
from drej_core.readers.inputs import NO_COLUMN, Columns
from drej_core.readers.labels import spelling
from drej_core.readers.numbering import (
    check_same_start,
    consecutive,
    first_row_number,
    whole_numbers,
)
from drej_core.readers.options import Options
from drej_core.readers.questions import AmbiguousInputError
from drej_core.readers.table import Table
from drej_core.readers.vocabulary import called, plain


def node_rows(
    nodes: Table, roles: Columns, mentioned: set[str], options: Options
) -> tuple[Table, list[str]]:
    """The rows that are nodes, and their ids."""
    if {plain(column) for column in nodes.columns[:2]} == {"source", "target"}:
        raise InputError(f"{nodes.name} looks like an edge table. Are the two files swapped?")
    column = roles.id or nodes.columns[0]
    if roles.id:
        nodes = nodes.without(nodes[column] == "", "without an id")
    if not len(nodes):
        raise InputError(f"{nodes.name} holds no nodes.")
    summaries = _summary_rows(nodes, roles, mentioned)
    if options.keeps("summary-rows"):
        summaries[:] = False
    if summaries.any():
        names, count = listed(nodes[column][summaries], 10), counted(summaries.sum(), "row")
        nodes = nodes.keep(~summaries).noting(f"ignored {count} of summaries or remarks: {names}.")

    # A row may stop after its id or before a final label. Any other gap could be anywhere.
    short = nodes.lacking > (roles.label == nodes.columns[-1])
    if (short := short & (nodes.lacking < len(nodes.columns) - 1)).any():
        raise InputError(
            f"{nodes.place(int(short.argmax()))} has fewer cells than the table's "
            f"{len(nodes.columns):,} columns. Keep the place of a missing value, or write NA."
        )

    ids = nodes[column].tolist() if roles.id else []
    first_row: dict[str, int] = {}
    for row, node_id in enumerate(ids):
        if (earlier := first_row.setdefault(node_id, row)) != row:
            raise InputError(
                f"{nodes.name}: id {listed([node_id])} is in rows {nodes.rows[earlier]} and "
                f"{nodes.rows[row]} of column “{column}”. Give each node one row, or choose "
                "another id column."
            )
        if "\n" in node_id:
            raise InputError(f"{nodes.place(row, column)}: the id runs over several lines.")
    return nodes, ids


def _summary_rows(nodes: Table, roles: Columns, mentioned: set[str]) -> np.ndarray:
    """Totals, averages and remarks. A row that an edge names is a node, whatever it is called."""
    names = pd.Series(nodes[roles.id or nodes.columns[0]], dtype=object)
    labels = pd.Series(nodes[roles.label] if roles.label else [""] * len(nodes), dtype=object)
    classed = ((labels != "") & labels.duplicated(keep=False)).to_numpy()
    digits = names.str.fullmatch(r"\d+").to_numpy(bool)
    numbered = bool(roles.id) and digits[: len(nodes) // 2 + 1].mean() > 0.8
    loose = ~digits & ~names.isin(mentioned).to_numpy()
    loose[0] &= numbered  # so that some row surely is a node

    found = np.zeros(len(nodes), bool)
    for row in np.flatnonzero(loose & (numbered | ~classed)):
        parts = set(re.findall(r"\w+", names[row].casefold()) if numbered else ())
        found[row] = not words.SUMMARIES.isdisjoint({plain(names[row]), *parts})

    # Below the last row that surely is a node, any word marks a summary among numbers.
    below = np.arange(len(nodes)) > np.flatnonzero(~found & (~loose | classed))[-1]
    if numbered:
        return found | (below & (labels == "").to_numpy())
    found &= below
    if found.any():
        found |= below & names.map(plain).isin(("min", "max", "n", "25", "50", "75")).to_numpy()
    spaced = names.str.contains(" ").to_numpy(bool)
    if below[-1] and spaced[-1] and spaced.sum() == 1:
        found[-1] |= (nodes.cells[-1] != "").sum() == 1 < len(nodes.columns)
    return found


def rows_as_ids(
    nodes: Table, mentioned: np.ndarray, first_id: int | None
) -> tuple[Table, list[str]]:
    if (ends := whole_numbers(mentioned)) is None:
        raise InputError(
            f"{nodes.name} has no id column, so the edges must name its rows by number, not "
            f"{listed(mentioned, 3)}."
        )
    steps = np.diff(nodes.rows)
    if steps.size and np.ptp(steps):
        raise InputError(
            f"{nodes.place(int(steps.argmax()))} is followed by a gap, so the rows cannot serve as "
            "ids. Add an id column, or write NA in an empty row."
        )
    first = first_row_number(ends, len(nodes), first_id)
    note = f"no column is the id, so the edges name row numbers, counted from {first}."
    return nodes.noting(note), list(map(str, range(first, first + len(nodes))))


def renumbered(mentioned: np.ndarray, ids: list[str], first_id: int | None) -> np.ndarray:
    """The ids that the edges mean. Their first is the lowest of a run of ids, or else row one."""
    if (first_id is None and set(mentioned) <= set(ids)) or not len(mentioned):
        return mentioned
    if (ends := whole_numbers(mentioned)) is None:
        if first_id is None:
            return mentioned
        raise InputError(f"A first id is given, but the edges name {listed(mentioned, 3)}.")
    if first_id is None:
        numbers = whole_numbers(ids)
        if numbers is not None and np.ptp(numbers) == len(ids) - 1:
            check_same_start(ends, int(numbers.min()), int(numbers.max()))
        return mentioned
    if (counts := consecutive(ids)) is None:
        return np.array(ids, object)[ends - first_row_number(ends, len(ids), first_id)]
    by_number = dict(zip(counts.tolist(), ids, strict=True))
    meant = (ends - first_id + counts.min()).tolist()
    return np.array([by_number.get(it, str(it)) for it in meant], object)


def noting_order(nodes: Table, ids: list[str], column: str, guessed: bool) -> Table:
    """For edges that count from a first id: whether they follow the ids or the rows."""
    if (counts := consecutive(ids)) is None:
        why = f"the ids in “{column}” are not consecutive numbers"
        return nodes.noting(f"{why}, so the edges count the nodes in the table's order.")
    if (np.diff(counts) == 1).all():
        return nodes
    if guessed and plain(column) not in (*words.IDS, *words.ROW_NUMBERS):
        names = next(iter(called(nodes.columns, words.IDS)), NO_COLUMN)
        raise AmbiguousInputError(
            f"{nodes.name}: “{column}” numbers the nodes in another order than the table's. Which "
            "order do the edges count in?",
            "id_column",
            {f"That of “{column}”, which is the id": column, "The table's": names},
        )
    return nodes.noting(f"the edges count the nodes in the order of “{column}”, not the table's.")


def match(mentioned: np.ndarray, ids: list[str]) -> tuple[np.ndarray, list[str], list[str]]:
    """The node number of each id that the edges mention, the ids that are new, and notes."""
    number = pd.Index(ids, dtype=object).get_indexer(pd.Index(mentioned, dtype=object))
    unknown = np.flatnonzero(number < 0)
    alike = defaultdict(list)
    for node, node_id in enumerate(ids if len(unknown) else ()):
        alike[spelling(node_id)].append(node)
    strays: list[str] = []
    respelled = []
    for index in unknown:
        if len(nodes := alike[spelling(mentioned[index])]) == 1:
            number[index] = nodes[0]
            respelled.append(index)
        else:
            number[index] = len(ids) + len(strays)
            strays.append(mentioned[index])

    notes = []
    if respelled:
        notes.append(
            f"Matched {counted(len(respelled), 'id')} that the edges spell another way, such as "
            f"{listed(mentioned[respelled[:1]])} for {listed([ids[number[respelled[0]]]])}."
        )
    if strays:
        notes.append(
            f"Added {counted(len(strays), 'node')} that the edges name but the node table lacks: "
            f"{listed(strays)}."
        )
    return number, strays, notes
