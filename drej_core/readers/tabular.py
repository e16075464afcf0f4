"""Join an edge table and a node table into a Graph."""

import numpy as np
import pandas as pd

from drej_core import limits
from drej_core.data.graph import UNLABELLED, Graph, build_graph, counted
from drej_core.errors import InputError, listed
from drej_core.readers import vocabulary as words
from drej_core.readers.edge_rows import check_is_edge_list, edge_rows, weighted_rows
from drej_core.readers.features import fill_gaps, read_features
from drej_core.readers.inputs import NO_COLUMN, Columns
from drej_core.readers.labels import Classes, read_classes
from drej_core.readers.node_rows import match, node_rows, noting_order, renumbered, rows_as_ids
from drej_core.readers.options import Options
from drej_core.readers.own_split import split_columns, with_split_columns
from drej_core.readers.questions import AmbiguousInputError
from drej_core.readers.roles import (
    assign_roles,
    feature_candidates,
    label_candidates,
    unfit_features,
)
from drej_core.readers.screening import unfit_notes
from drej_core.readers.table import Table
from drej_core.readers.vocabulary import plain


def graph_from_tables(name: str, edges: Table, nodes: Table | None, options: Options) -> Graph:
    chosen, roles = options.columns, assign_roles(edges, nodes, options)
    if not (chosen.source and chosen.target):
        check_is_edge_list(edges)
    edges, ends = edge_rows(edges, roles, set(nodes[roles.id]) if nodes and roles.id else None)
    codes, mentioned = pd.factorize(ends.ravel())
    limits.check_limit("nodes", len(mentioned), limits.MAX_NODES)
    edges, linked = weighted_rows(edges, roles)
    codes = codes.reshape(-1, 2)[linked]
    if nodes is None:
        return _without_nodes(name, edges, codes, mentioned)

    nodes, ids = node_rows(nodes, roles, set(mentioned), options)
    if not roles.id:
        nodes, ids = rows_as_ids(nodes, mentioned, options.first_id)
    elif options.first_id is not None and ids:
        nodes = noting_order(nodes, ids, roles.id, guessed=chosen.id is None)
    number, strays, match_notes = match(renumbered(mentioned, ids, options.first_id), ids)
    matched = len(mentioned) - len(strays)
    doubtful = chosen.id is None and plain(str(roles.id)) not in words.IDS
    too_few = min(len(mentioned), len(ids)) / 2 if doubtful else 0
    if len(mentioned) and matched <= too_few:
        few = f"Only {counted(matched, 'node')}" if matched else "No node"
        raise InputError(
            f"{few} in {edges.name} ({listed(mentioned, 3)}) can be found in column “{roles.id}” "
            f"of {nodes.name} ({listed(ids, 3)}). Add or choose the id column, or check that the "
            "files belong together."
        )
    classes = _classes(nodes, roles, options)
    x, feature_names, feature_notes = read_features(nodes, roles.features or (), options)
    limits.check_limit("feature values", len(strays) * x.shape[1], limits.MAX_FEATURE_VALUES)
    if strays:
        x = np.vstack([x, np.full((len(strays), x.shape[1]), np.nan)])
    notes = [
        *edges.notes,
        *_column_notes(nodes, roles, options),
        *match_notes,
        *classes.notes,
        *feature_notes,
        *fill_gaps(x),
    ]
    labels = np.concatenate([classes.labels, np.full(len(strays), UNLABELLED)])
    graph = build_graph(
        name,
        number[codes],
        labels,
        x,
        class_names=classes.names,
        node_ids=[*ids, *strays],
        feature_names=feature_names,
        notes=notes,
    )
    return with_split_columns(graph, nodes, roles, options)


def _without_nodes(name: str, edges: Table, codes: np.ndarray, ids: np.ndarray) -> Graph:
    if not len(ids):
        raise InputError(f"{edges.name} holds no edges.")
    if all(map(str.isdigit, ids)):  # in numeric order, as they are when the edges come as an array
        order = np.array(sorted(range(len(ids)), key=lambda node: (len(ids[node]), ids[node])))
        codes, ids = np.argsort(order)[codes], ids[order]
    notes = [*edges.notes, "There is no node table, so there are no labels to learn."]
    unlabelled = np.full(len(ids), UNLABELLED)
    return build_graph(name, codes, unlabelled, node_ids=ids.tolist(), notes=notes)


def _column_notes(nodes: Table, roles: Columns, options: Options) -> list[str]:
    used = roles.taken.union(split_columns(nodes, roles))
    unfit = {}
    if options.feature_columns is None:
        spare = [column for column in nodes.columns if column not in used]
        numeric = feature_candidates(nodes, roles, spare, options)
        unfit = unfit_features(nodes, roles, numeric, options)
    notes = unfit_notes(unfit, "To undo this, choose the feature columns.")
    return [*nodes.noting_spare(used.union(unfit)).notes, *notes]


def _classes(nodes: Table, roles: Columns, options: Options) -> Classes:
    if roles.label is None:
        candidates = label_candidates(nodes, Columns(id=roles.id, split=roles.split))
        raise AmbiguousInputError(
            f"{nodes.name}: the labels could be in any of the columns {listed(candidates)}. "
            "Which is the label column?",
            "label_column",
            {column: column for column in candidates[:5]} | {"None of them": NO_COLUMN},
        )
    if not roles.label:
        note = f"{nodes.name}: no column is the label, so there is nothing to learn."
        return Classes(np.full(len(nodes), UNLABELLED), [], [note])
    if roles.label in (roles.features or ()):
        raise InputError(f"Column “{roles.label}” cannot be both the label and a feature.")
    classes = read_classes(nodes[roles.label], f"{nodes.name}, column “{roles.label}”", options)
    if options.label_column is None and plain(roles.label) not in words.LABELS:
        classes.notes.insert(0, f"{nodes.name}: took column “{roles.label}” for the label.")
    return classes
