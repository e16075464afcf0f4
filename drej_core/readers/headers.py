"""Find where a table starts and what its columns are called."""

from collections.abc import Set
from dataclasses import replace

import numpy as np

from drej_core.errors import InputError, listed
from drej_core.readers.numbers import is_missing, is_number
from drej_core.readers.table import Table, unique_names
from drej_core.readers.vocabulary import plain

_TOP_ROWS = 30


def find_header(table: Table, words: Set[str], ids: Set[str] = frozenset()) -> Table:
    """Name the columns, and drop what stands above them.

    `words` are names to expect in a header; `ids` are nodes, and so no column's name.
    """
    if table.columns:
        return table
    if not len(table):
        raise InputError(f"{table.name} holds no rows.")
    top = table.cells[:_TOP_ROWS]
    filled = (top != "").sum(axis=1)
    usual = np.sort(filled)[len(filled) // 2]
    wide = filled >= min(usual, max(2, usual // 2 + 1))
    known = known_words(table, words)
    start = int((known > 1).argmax())
    if known[start] < 2 or _names_nodes(table, start, ids):
        start, known = int(wide.argmax()), np.minimum(known, 1)
    table = table.without(np.arange(len(table)) < start, "above the table")

    titles = table.cells[0].tolist()
    if known[start] > 1 or _looks_like_header(table, ids, bool(known[start])):
        if known[start] < 2:
            table = table.noting(f"took row {table.rows[0]} for the header: {listed(titles)}.")
        table = table.keep(slice(1, None))
        _check_row_widths(table, titles)
        same = table.cells[:, 0] == titles[0]
        same[same] = (table.cells[same] == np.array(titles, object)).all(axis=1)
        table = table.without(same, "repeating the header")
    elif len(table.comment) == len(titles) and any(plain(c) in words for c in table.comment):
        titles = list(table.comment)
    else:
        titles = [""] * len(titles)
        table = table.noting("there is no header, so the first row is data.")

    used = (table.cells != "").any(axis=0) | np.array([bool(title) for title in titles])
    names = unique_names([title for title, keep in zip(titles, used, strict=True) if keep])
    lacking = np.maximum(0, table.lacking - used[::-1].argmax())
    return replace(table, cells=table.cells[:, used], columns=names, lacking=lacking)


def known_words(table: Table, words: Set[str]) -> np.ndarray:
    """How many cells of each of the top rows are such words."""
    top = table.cells[:_TOP_ROWS]
    return np.array(
        [sum(plain(cell) in words for cell in (*row[:25], *row[25:][-25:])) for row in top]
    )


def _names_nodes(table: Table, row: int, ids: Set[str]) -> bool:
    """Whether a row such as "u, v" is an edge between two nodes of those names."""
    names = set(table.cells[row, :2])
    if row == 0 and max(map(len, names)) > 1:
        return False
    below = table.cells[row + 1 :, :2]
    others = below[(below != table.cells[row, :2]).any(axis=1)]
    return names <= ids or any((others == name).any() for name in names if name)


def _looks_like_header(table: Table, ids: Set[str], has_known_word: bool) -> bool:
    first, body = table.cells[0], table.cells[1:]
    if not len(body) or first[0] in ids or first[:2][-1] in ids:
        return False
    over_numbers = [
        not is_number(title) and not is_missing(title) and all(map(is_number, filter(None, below)))
        for title, below in zip(first, body[:_TOP_ROWS].T, strict=True)
        if any(below)
    ]
    if any(over_numbers[1:]) or not first[0]:
        return True
    if all(map(is_number, first[:2])):
        return False
    numbered = all(map(str.isdigit, body[:_TOP_ROWS, 0])) and not is_number(first[0])
    if has_known_word and numbered:
        return True
    recurs = any((body[:, :2] == title).any() for title in first[:2] if not is_number(title))
    return not recurs and (has_known_word or not any(map(is_number, first)))


def _check_row_widths(table: Table, titles: list[str]) -> None:
    width = max(position for position, title in enumerate(titles, 1) if title)
    too_long = (table.cells[:, width:] != "").any(axis=1)
    if too_long.any():
        raise InputError(
            f"{table.place(int(too_long.argmax()))} has more cells than the {width} in the header. "
            "Name every column, and put quotes around a cell that holds the separator."
        )
