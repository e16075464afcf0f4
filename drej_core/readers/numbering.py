"""Edges that name nodes by number: which node does the first number stand for?"""

import re
from collections.abc import Collection, Iterable

import numpy as np

from drej_core.errors import InputError
from drej_core.readers.labels import spelling
from drej_core.readers.questions import AmbiguousInputError

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,17})")
_PADDING = re.compile(r"^0+(?=\d)")


def whole_numbers(texts: Iterable[str]) -> np.ndarray | None:
    """None unless every text is one."""
    numbers = []
    for text in texts:
        if not (_NUMBER.fullmatch(text) or _NUMBER.fullmatch(text := spelling(text))):
            return None
        numbers.append(int(text))
    return np.array(numbers, np.int64)


def consecutive(texts: Collection[str]) -> np.ndarray | None:
    """The numbers, if they fill a range in some order. They may be padded, as 007 is."""
    numbers = whole_numbers(_PADDING.sub("", text) for text in texts)
    if numbers is None or not len(set(numbers)) == len(texts) == np.ptp(numbers) + 1:
        return None
    return numbers


def check_same_start(ends: np.ndarray, first: int, last: int) -> None:
    """Ask if the edges overshoot the nodes `first` to `last` by one, but would fit when shifted."""
    for shift in (1, -1) if ends.size else ():
        low, high = int(ends.min()), int(ends.max())
        if (low < first or high > last) and first <= low - shift and high - shift <= last:
            raise AmbiguousInputError(
                f"The edges seem to count from {first + shift} and the nodes from {first}: the "
                f"edges name {low} to {high}, and the nodes are {first} to {last}. Which number "
                "do the edges give the first node?",
                "first_id",
                {
                    f"{first + shift}, so all their numbers are off by one": first + shift,
                    f"{first}, so they name a node that is not listed": first,
                },
            )


def first_row_number(ends: np.ndarray, rows: int, first_id: int | None) -> int:
    """What edges that name rows call the first one."""
    low, high = (int(ends.min()), int(ends.max())) if ends.size else (0, 0)
    if first_id is None and low > 0 and high < rows:
        raise AmbiguousInputError(
            f"The edges name the node table's {rows:,} rows by the numbers {low} to {high}. Which "
            "number is the first row?",
            "first_id",
            {"0": 0, "1": 1},
        )
    first = int(low > 0) if first_id is None else first_id
    if ends.size and (low < first or high - first >= rows):
        raise InputError(
            f"The edges name rows {low} to {high}, but the node table has rows {first} to "
            f"{first + rows - 1}. Choose the id column or the first id."
        )
    return first
