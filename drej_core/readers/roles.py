"""Guess which column plays which role. A poor guess is no error: the user may correct it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from drej_core import limits
from drej_core.data.graph import UNLABELLED
from drej_core.errors import InputError, listed
from drej_core.readers import vocabulary as words
from drej_core.readers.features import blanked, holds_numbers
from drej_core.readers.inputs import NO_COLUMN, Columns
from drej_core.readers.labels import holds_classes, read_classes, spelling
from drej_core.readers.numbering import consecutive, whole_numbers
from drej_core.readers.numbers import is_missing, is_number, readings
from drej_core.readers.options import Options
from drej_core.readers.own_split import mask_columns, names_parts
from drej_core.readers.screening import A_COPY, AN_ID, copies_label, is_id
from drej_core.readers.table import Table
from drej_core.readers.vocabulary import called, plain

_GEPHI_DRAWING = {"r", "g", "b", "x", "y", "size"}  # colours often copy the class
_LABEL_WORD = re.compile("label|class|target|category", re.IGNORECASE)


def assign_roles(edges: Table, nodes: Table | None, options: Options) -> Columns:
    """Fill in what the user left open. The label stays None where several columns could be it."""
    chosen = options.columns
    if nodes is not None:
        limits.check_limit(f"nodes in {nodes.name}", len(nodes), limits.MAX_NODES)
        if chosen.features is None:
            limits.check_limit("features", len(nodes.columns) - 2, limits.MAX_FEATURES)
    source, target = _endpoints(edges, nodes, chosen)
    weight = _find(edges, chosen.weight)
    if weight is None:
        spare = [column for column in edges.columns if column not in (source, target)]
        # networkx's edge lists have "{'weight': 0.5}", which the spaces split in two.
        keyed = [
            column
            for before, column in pairwise(spare)
            if len(edges) and edges[before][0].lstrip("{") == "'weight':"
        ]
        weight = next(iter(called(spare, words.WEIGHTS) or keyed), None)
    if nodes is None:
        if chosen.taken or chosen.split:
            raise InputError(
                "An id, label, feature or split column is named, but there is no node table."
            )
        return Columns(source, target, weight=weight)
    ends = {text for column in (source, target) if column for text in edges[column][:10_000]}
    label, node_id = _find(nodes, chosen.label), _find(nodes, chosen.id)
    if node_id is None:
        node_id = _guess_id(nodes, ends, label, counted=options.first_id is not None)
    features = tuple(dict.fromkeys(_column(nodes, name) for name in chosen.features or ()))
    roles = Columns(source, target, node_id, label, features, weight, _find(nodes, chosen.split))
    if roles.split is None:
        roles = replace(roles, split=_guess_split(nodes, roles))
    if label is None:
        candidates = label_candidates(nodes, roles)
        label = None if candidates[1:] else next(iter(candidates), NO_COLUMN)
    roles = replace(roles, label=label)
    if chosen.features is not None:
        return roles
    numeric = feature_candidates(nodes, roles, nodes.columns, options)
    unfit = unfit_features(nodes, roles, numeric, options)
    return replace(roles, features=tuple(column for column in numeric if column not in unfit))


def _guess_split(nodes: Table, roles: Columns) -> str | None:
    """None where mask columns give it, or nothing does."""
    taken = roles.taken.union(called(nodes.columns, words.LABELS))
    free = [column for column in nodes.columns if column not in taken]
    if named := called(free, ["split"]):
        return named[0]
    if mask_columns(free):
        return None
    return next((column for column, cells in _with_cells(nodes, free) if names_parts(cells)), None)


def id_candidates(nodes: Table) -> list[str]:
    return list(dict.fromkeys([*called(nodes.columns, words.IDS), *nodes.columns[:3]]))


def label_candidates(nodes: Table, roles: Columns) -> list[str]:
    taken = {roles.id, roles.split, *(roles.features or ()), *_bookkeeping(nodes)}
    free = [column for column in nodes.columns if column not in taken]
    named = called(free, words.LABELS)
    # Gephi's "Label" is a caption for each node, not a class.
    captions = [c for c in named if _is_caption(nodes, c, roles)]
    named = [column for column in named if column not in captions]
    for column in named or called(free, words.LIKELY_LABELS):
        if holds_classes(nodes[column]):
            return [column]
    if named:
        return named[:1]
    discrete = [c for c, cells in _with_cells(nodes, free) if holds_classes(cells)]
    text = [c for c, cells in _with_cells(nodes, discrete) if not holds_numbers(cells)]
    return text or [c for c in discrete if _LABEL_WORD.search(c)] or discrete


def _is_caption(nodes: Table, column: str, roles: Columns) -> bool:
    cells = nodes[column]
    if plain(column) != "label" or len(cells) < 3:
        return False
    if roles.id and (cells == nodes[roles.id]).all():
        return True
    others = [c for c in nodes.columns if c != column and _LABEL_WORD.search(c)]
    rival = (others or called(nodes.columns, words.LIKELY_LABELS)) and len(set(cells)) == len(cells)
    return bool(rival or len(set(cells)) > max(10, len(cells) / 2)) and not holds_numbers(cells)


def _with_cells(nodes: Table, columns: Sequence[str]) -> list[tuple]:
    wanted = set(columns)
    return [pair for pair in zip(nodes.columns, nodes.cells.T, strict=True) if pair[0] in wanted]


def _find(table: Table, name: str | None) -> str | None:
    return _column(table, name) if name else name


def _column(table: Table, name: str) -> str:
    if name in table.columns:
        return name
    alike = [c for c in table.columns if c.casefold() == str(name).strip().casefold()]
    if len(alike) != 1:
        has = listed(table.columns, 12)
        raise InputError(f"{table.name} has no column “{name}”. Its columns are {has}.")
    return alike[0]


def _endpoints(edges: Table, nodes: Table | None, chosen: Columns) -> tuple[str | None, str | None]:
    source, target = _find(edges, chosen.source), _find(edges, chosen.target)
    free = [column for column in edges.columns if column not in (source, target)]
    rest = [c for c in free if plain(c) not in ("id", "edgeid", "edge", "weight")]
    if len(rest) > 2 and plain(rest[0]) in words.ROW_NUMBERS and edges.has_header:
        del rest[0]
    if len(rest) > 2 and nodes is not None:  # such as "time, user, friend" or "who, verb, whom"
        ids = set(nodes[_find(nodes, chosen.id) or id_candidates(nodes)[0]])
        with_ids = [c for c, cells in _with_cells(edges, rest) if not ids.isdisjoint(cells)]
        rest = with_ids if len(with_ids) > 1 else rest
    source = source or next(iter(called(free, words.SOURCES)), None)
    target = target or next(iter(called(free, words.TARGETS)), None)
    spare = (c for c in dict.fromkeys([*rest, *free]) if c not in (source, target))
    source = source or next(spare, None)
    return source, target or next(spare, None)


def _guess_id(nodes: Table, ends: set[str], label: str | None, counted: bool) -> str:
    """A well-named column that the edges refer to, or else the one that they refer to most.

    NO_COLUMN where there is none, and the edges' numbers could be those of the rows. If they are
    `counted` from a first id, a column that holds such numbers without counting does so by chance.
    """
    wanted = set(map(spelling, ends))
    found = {}
    for column in id_candidates(nodes):
        by_chance = counted and plain(column) not in words.IDS and not _counts_rows(nodes[column])
        if column != label and not by_chance:
            cells = set(nodes[column])
            found[column] = len(ends & cells) or len(wanted & set(map(spelling, cells)))
            if plain(column) in words.IDS and 2 * found[column] > min(len(wanted), len(nodes)):
                return column
    unique = [column for column in found if len(set(nodes[column])) > 0.9 * len(nodes)]
    fitting = [column for column in unique if found[column]]
    if nodes.has_header:  # row numbers fit by chance, so they lose a tie
        fitting.sort(key=lambda column: plain(column) in words.ROW_NUMBERS)
    best = max(fitting, key=found.__getitem__, default=next(iter(found), nodes.columns[0]))
    named = any(plain(column) != "name" for column in called(nodes.columns, words.IDS))
    fits = best in fitting and (found[best] > 0.9 * len(wanted) or _counts_rows(nodes[best]))
    return best if named or fits or not _could_be_rows(ends, len(nodes)) else NO_COLUMN


def _counts_rows(cells: np.ndarray) -> bool:
    return consecutive(cells) is not None


def _could_be_rows(ends: set[str], rows: int) -> bool:
    numbers = whole_numbers(end for end in ends if not is_missing(end))
    return bool(
        numbers is not None and numbers.size and 0 <= numbers.min() <= numbers.max() <= rows
    )


def _bookkeeping(nodes: Table) -> set[str]:
    """Columns that say something about the file, not about the node."""
    found = set(called(nodes.columns, (*words.IDS, *words.SPLITS))).union(
        mask_columns(nodes.columns)
    )
    first = nodes.columns[0]
    if plain(first) in words.ROW_NUMBERS and pd.Index(nodes[first], dtype=object).is_unique:
        found.add(first)
    if set(nodes.columns) >= _GEPHI_DRAWING:
        found |= _GEPHI_DRAWING
    return found


def feature_candidates(
    nodes: Table, roles: Columns, columns: Sequence[str], options: Options
) -> list[str]:
    """Those of the columns that hold numbers about the nodes."""
    taken = {roles.id, roles.label, roles.split, *_bookkeeping(nodes)}
    free = _with_cells(nodes, [column for column in columns if column not in taken])
    return [column for column, cells in free if holds_numbers(blanked(cells, options.missing))]


def unfit_features(
    nodes: Table, roles: Columns, columns: Sequence[str], options: Options
) -> dict[str, str]:
    """Those of the columns that are ids or copies of the label, each with the reason."""
    labels = np.full(len(nodes), UNLABELLED)
    if roles.label and columns:
        with suppress(InputError):  # it comes up again when the labels are read
            labels = read_classes(nodes[roles.label], "", options).labels
    reasons = {}
    screening = not options.keeps("all-features")
    for column, cells in _with_cells(nodes, columns):
        codes, texts = pd.factorize(blanked(cells, options.missing))
        kinds = np.where(texts == "", np.nan, np.arange(len(texts)))[codes]
        if len(texts) == 2:  # a tick or nothing
            kinds = codes.astype(float)
        # With a name such as `class_id` beside `class`, a match is no chance.
        akin = _LABEL_WORD.search(column) or (roles.label and plain(roles.label) in plain(column))
        if akin or column == "y":
            if len(labels) > len(texts) and copies_label(kinds, labels, rivals=0):
                reasons[column] = A_COPY
        elif screening and copies_label(kinds, labels, len(nodes.columns)):
            reasons[column] = A_COPY
        if screening and column not in reasons and _holds_ids(column, codes, texts):
            reasons[column] = AN_ID
    return reasons


def _holds_ids(column: str, codes: np.ndarray, texts: np.ndarray) -> bool:
    if len(texts) < 3 or whole_numbers(filter(is_number, texts[:20])) is None:
        padded = len(set(map(len, texts))) == 1 and all(map(str.isdigit, texts))  # 0007
        if not padded:
            return False
    numbers = [float(text) if text.isdecimal() else readings(text).point for text in texts]
    return is_id(np.array(numbers, dtype=float)[codes], column)
