"""Which rows of an edge table are edges."""

import re

import numpy as np
import pandas as pd

from drej_core.errors import InputError, listed
from drej_core.readers import vocabulary as words
from drej_core.readers.inputs import NO_COLUMN, Columns
from drej_core.readers.labels import spelling
from drej_core.readers.numbers import is_missing, readings
from drej_core.readers.questions import AmbiguousInputError
from drej_core.readers.table import Table
from drej_core.readers.vocabulary import called, plain


def weighted_rows(edges: Table, roles: Columns) -> tuple[Table, np.ndarray]:
    """Which rows are links: a weight of 0 says that there is none."""

    def zeros(column: str) -> np.ndarray:
        codes, texts = pd.factorize(edges[column])
        return np.array([0 in readings(text.rstrip(",}")) for text in texts], bool)[codes]

    spare = [column for column in edges.columns if column not in (roles.source, roles.target)]
    for column in called(spare, words.LIKELY_WEIGHTS) if roles.weight is None else ():
        if (zero := zeros(column)).any() and not zero.all():
            raise AmbiguousInputError(
                f"{edges.place(int(zero.argmax()), column)} is 0. Is that a weight?",
                "weight_column",
                {"Yes, so a row with 0 is no edge": column, "No, every row is an edge": NO_COLUMN},
            )
    zero = zeros(roles.weight) if roles.weight else np.zeros(len(edges), bool)
    return edges.without(zero, "of weight 0"), ~zero


def edge_rows(edges: Table, roles: Columns, ids: set[str] | None) -> tuple[Table, np.ndarray]:
    """The rows that are edges, and their m × 2 ends."""
    if roles.source is None or roles.target is None or roles.source == roles.target:
        raise InputError(
            f"{edges.name} needs two different columns, one for each end of an edge. It has "
            f"{listed(edges.columns)}. Choose the columns, or the separator (--separator)."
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
    return edges.noting_spare({roles.source, roles.target}, remark), ends[~partial]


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


def check_is_edge_list(edges: Table) -> None:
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
