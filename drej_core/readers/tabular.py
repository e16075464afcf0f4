"""Join an edge table and a node table into a Graph."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from drej_core import limits
from drej_core.data.graph import UNLABELLED, Graph, build_graph, counted
from drej_core.errors import InputError
from drej_core.readers import vocabulary as words
from drej_core.readers.features import fill_gaps, read_features
from drej_core.readers.inputs import Columns
from drej_core.readers.labels import Classes, read_classes, spelling
from drej_core.readers.numbers import is_missing
from drej_core.readers.roles import assign_roles, label_candidates
from drej_core.readers.table import Table, listed
from drej_core.readers.vocabulary import called, plain


def graph_from_tables(name: str, edges: Table, nodes: Table | None, chosen: Columns) -> Graph:
    roles = assign_roles(edges, nodes, chosen)
    if not (chosen.source and chosen.target):
        _check_is_edge_list(edges)
    edges, ends = _edge_rows(edges, roles, None if nodes is None else set(nodes[str(roles.id)]))
    codes, mentioned = pd.factorize(ends.ravel())
    limits.check_limit("nodes", len(mentioned), limits.MAX_NODES)
    if nodes is None:
        return _without_nodes(name, edges, codes, mentioned)

    nodes, ids = _node_rows(nodes, roles, set(mentioned))
    number, strays, match_notes = _match(mentioned, ids)
    matched = len(mentioned) - len(strays)
    doubtful = chosen.id is None and plain(str(roles.id)) not in words.IDS
    if len(mentioned) and 2 * matched <= doubtful * min(len(mentioned), len(ids)):
        few = f"Only {counted(matched, 'node')}" if matched else "No node"
        raise InputError(
            f"{few} in {edges.name} ({listed(mentioned, 3)}) can be found in column “{roles.id}” "
            f"of {nodes.name} ({listed(ids, 3)}). Add or choose the id column, or check that the "
            "files belong together."
        )
    classes = _classes(nodes, roles, guessed=chosen.label is None)
    x, feature_notes = read_features(nodes, roles.features or ())
    limits.check_limit("feature values", len(strays) * x.shape[1], limits.MAX_FEATURE_VALUES)
    if strays:
        x = np.vstack([x, np.full((len(strays), x.shape[1]), np.nan)])
    notes = [
        *edges.notes,
        *_noting_spare(nodes, {roles.id, roles.label, *(roles.features or ())}).notes,
        *match_notes,
        *classes.notes,
        *feature_notes,
        *fill_gaps(x),
    ]
    labels = np.concatenate([classes.labels, np.full(len(strays), UNLABELLED)])
    return build_graph(
        name,
        number[codes],
        labels,
        x,
        class_names=classes.names,
        node_ids=[*ids, *strays],
        notes=notes,
    )


def _without_nodes(name: str, edges: Table, codes: np.ndarray, ids: np.ndarray) -> Graph:
    if not len(edges):
        raise InputError(f"{edges.name} holds no edges.")
    if all(map(str.isdigit, ids)):  # in numeric order, as they are when the edges come as an array
        order = np.array(sorted(range(len(ids)), key=lambda node: (len(ids[node]), ids[node])))
        codes, ids = np.argsort(order)[codes], ids[order]
    notes = [*edges.notes, "There is no node table, so there are no labels to learn."]
    unlabelled = np.full(len(ids), UNLABELLED)
    return build_graph(name, codes, unlabelled, node_ids=ids.tolist(), notes=notes)


def _noting_spare(table: Table, used: set[str | None], remark: str = "") -> Table:
    spare = [column for column in table.columns if column not in used]
    note = f"ignored {counted(len(spare), 'column')}, {listed(spare, 10)}{remark}."
    return table.noting(note) if spare else table


def _edge_rows(edges: Table, roles: Columns, ids: set[str] | None) -> tuple[Table, np.ndarray]:
    """The rows that are edges, and their m × 2 ends."""
    if roles.source is None or roles.target is None or roles.source == roles.target:
        raise InputError(
            f"{edges.name} needs two different columns, one for each end of an edge, separated by "
            f"commas, semicolons, tabs or spaces. It has {listed(edges.columns)}."
        )
    ends = np.column_stack([edges[roles.source], edges[roles.target]])
    partial = _not_edges(ends, ids)
    if len(edges) and partial.all():
        raise InputError(
            f"No row of {edges.name} names a node in both “{roles.source}” and “{roles.target}”."
        )
    last_edge = np.flatnonzero(~partial).max(initial=0)
    for row in np.flatnonzero(partial[:last_edge]).tolist():
        if re.search(r"[,;|\t]|\d \d", text := "".join(ends[row])):
            raise InputError(
                f"{edges.place(row)}: {listed([text])} is not separated like the other rows."
            )
    edges = edges.without(partial, "without two nodes")
    remark = ": each row is one edge, without weight or direction"
    return _noting_spare(edges, {roles.source, roles.target}, remark), ends[~partial]


def _not_edges(ends: np.ndarray, ids: set[str] | None) -> np.ndarray:
    """Rows with an end that is a gap, such as "NA" where no node is called that, or a remark."""
    codes, texts = pd.factorize(ends.ravel())
    codes = codes.reshape(-1, 2)
    digits = np.array([text.isdigit() for text in texts], dtype=bool)
    numbered = digits.sum() > 0.8 * len(texts)
    foreign = np.array([text not in ids for text in texts], bool) if ids else ~digits & numbered
    gap = texts == ""
    gap[foreign] |= np.array([is_missing(text) for text in texts[foreign]], dtype=bool)
    partial = gap[codes].any(axis=1)
    if len(ends) > 1:
        once = foreign & ~digits & (np.bincount(codes.ravel()) <= 2)
        partial[0] |= numbered and once[codes[0]].all()  # units under the header
        partial[-1] |= once[codes[-1, 0]] and plain(ends[-1, 0]) in words.TOTALS
    return partial


def _check_is_edge_list(edges: Table) -> None:
    """The first two columns of other layouts would make a plausible but wrong graph."""
    if called(edges.columns, words.SOURCES) and called(edges.columns, words.TARGETS):
        return
    height, width = edges.cells.shape
    filled = edges.cells != ""
    if called(edges.columns[:1], words.IDS) and called(edges.columns, words.LABELS):
        layout = "a node table"
    elif height > 3 and width - height in (0, 1) and _is_matrix(edges.cells[:, -height:]):
        layout = "an adjacency matrix"
    elif height == 2 and width > 4 and not edges.has_header:
        layout = "two rows of ends"
    elif width > 3 and not edges.has_header and _is_adjacency_list(edges.cells, filled):
        layout = "an adjacency list"
    else:
        return
    raise InputError(
        f"{edges.name} looks like {layout}. An edge table has one row for each edge, under the "
        "header “source,target”."
    )


def _is_matrix(square: np.ndarray) -> bool:
    return len(set(map(spelling, square.diagonal())) - {"", "0", "1"}) == 0


def _is_adjacency_list(cells: np.ndarray, filled: np.ndarray) -> bool:
    further = set(cells[:, 2:].flat) - {""}
    ragged = np.ptp(filled.sum(axis=1)) > 1
    return bool(ragged) and 2 * len(further & set(cells[:, :2].flat)) > len(further)


def _node_rows(nodes: Table, roles: Columns, mentioned: set[str]) -> tuple[Table, list[str]]:
    """The rows that are nodes, and their ids."""
    if {plain(column) for column in nodes.columns[:2]} == {"source", "target"}:
        raise InputError(f"{nodes.name} looks like an edge table. Are the two files swapped?")
    column = str(roles.id)
    nodes = nodes.without(nodes[column] == "", "without an id")
    if not len(nodes):
        raise InputError(f"{nodes.name} holds no nodes.")
    last = nodes[column][-1]
    remark = " " in last and (nodes.cells[-1] != "").sum() == 1 < len(nodes.columns)
    remark = remark and not any(" " in other for other in nodes[column][:-1])
    labels = nodes[roles.label] if roles.label else np.array([""])
    belongs = len(nodes) == 1 or last in mentioned or (labels[-1] and labels[-1] in labels[:-1])
    if not belongs and (remark or plain(last) in words.TOTALS):
        nodes = nodes.without(np.arange(len(nodes)) == len(nodes) - 1, "below the table")

    # A row may stop after its id or before a final label. Any other gap could be anywhere.
    short = nodes.lacking > (roles.label == nodes.columns[-1])
    if (short := short & (nodes.lacking < len(nodes.columns) - 1)).any():
        raise InputError(
            f"{nodes.place(int(short.argmax()))} has fewer cells than the table's "
            f"{len(nodes.columns):,} columns. Keep the place of a missing value, or write NA."
        )

    ids = nodes[column].tolist()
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


def _match(mentioned: np.ndarray, ids: list[str]) -> tuple[np.ndarray, list[str], list[str]]:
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


def _classes(nodes: Table, roles: Columns, guessed: bool) -> Classes:
    if roles.label is None:
        candidates = label_candidates(nodes, Columns(id=roles.id))
        raise InputError(
            f"{nodes.name}: the labels could be in any of the columns {listed(candidates)}. "
            "Choose the label column, or name it “label”."
        )
    if not roles.label:
        note = f"{nodes.name}: no column is the label, so there is nothing to learn."
        return Classes(np.full(len(nodes), UNLABELLED), [], [note])
    if roles.label in (roles.features or ()):
        raise InputError(f"Column “{roles.label}” cannot be both the label and a feature.")
    classes = read_classes(nodes[roles.label], f"{nodes.name}, column “{roles.label}”")
    if guessed and plain(roles.label) not in words.LABELS:
        classes.notes.insert(0, f"{nodes.name}: took column “{roles.label}” for the label.")
    return classes
