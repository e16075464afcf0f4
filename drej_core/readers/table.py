"""A table of text cells that knows where each row came from."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from drej_core import limits
from drej_core.data.graph import counted
from drej_core.errors import InputError, listed

_LOOKS_GROUPED = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


class Typed(str):
    """The text of a value that was stored as a number: its point is surely a decimal one."""

    __slots__ = ()


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    cells: np.ndarray  # rows × columns of stripped str; "" is an empty cell
    rows: np.ndarray  # each row's number, as the user's editor shows it
    lacking: np.ndarray  # how many cells each row was written short of the table's width
    columns: tuple[str, ...] = ()  # none until the header is found
    notes: tuple[str, ...] = ()
    comment: tuple[str, ...] = ()  # the cells of the last comment above the table
    separator: str = ""  # of a text file

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, column: str) -> np.ndarray:
        return self.cells[:, self.columns.index(column)]

    @property
    def has_header(self) -> bool:
        return self.columns[:2] != unique_names(["", ""])

    def keep(self, rows: np.ndarray | slice) -> Table:
        return replace(
            self, cells=self.cells[rows], rows=self.rows[rows], lacking=self.lacking[rows]
        )

    def noting(self, *notes: str) -> Table:
        return replace(self, notes=(*self.notes, *(f"{self.name}: {note}" for note in notes)))

    def noting_spare(self, used: Container[str], remark: str = "") -> Table:
        spare = [column for column in self.columns if column not in used]
        note = f"ignored {counted(len(spare), 'column')}, {listed(spare, 10)}{remark}."
        return self.noting(note) if spare else self

    def without(self, unwanted: np.ndarray, why: str) -> Table:
        if not unwanted.any():
            return self
        first = int(unwanted.argmax())
        return self.keep(~unwanted).noting(
            f"ignored {counted(int(unwanted.sum()), 'row')} {why}, "
            f"starting with row {self.rows[first]}: {listed(filter(None, self.cells[first]))}."
        )

    def place(self, row: int, column: str | None = None) -> str:
        return f"{self.name}, row {self.rows[row]}" + (f", column “{column}”" if column else "")


def grid(name: str, cells: Sequence[str], widths: Sequence[int], rows: Sequence[int]) -> Table:
    """Lay out rows of different widths, given end to end, and leave out the empty ones."""
    width = max(widths, default=0)
    limits.check_limit("cells", len(widths) * width, limits.MAX_FEATURE_VALUES)
    padded = np.full((len(widths), width), "", dtype=object)
    padded[np.arange(width) < np.array(widths, int)[:, None]] = np.array(cells, dtype=object)
    table = Table(name, padded, np.array(rows, int), width - np.array(widths, int))
    return table.keep((padded != "").any(axis=1))


def named_columns(name: str, columns: Iterable[tuple[Any, Iterable[Any]]]) -> Table:
    """A table from Python values, given as each column's name and its values."""
    pairs = [(cell_text(title), [cell_text(value) for value in cells]) for title, cells in columns]
    if not pairs:
        raise InputError(f"{name} has no columns.")
    cells = np.array([texts for _, texts in pairs], dtype=object).T
    rows = np.arange(1, len(cells) + 1)
    return Table(name, cells, rows, np.zeros_like(rows), unique_names([t for t, _ in pairs]))


def cell_text(value: Any) -> str:
    """The value as a person would type it into a cell. Numbers survive the trip exactly."""
    if isinstance(value, bytes):  # as some Parquet writers store text
        value = value.decode(errors="backslashreplace")
    if isinstance(value, str):
        return value.strip()
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float):
        if value != value:
            return ""
        text = str(int(value)) if value.is_integer() and abs(value) < 1e15 else repr(value)
        return Typed(text) if _LOOKS_GROUPED.fullmatch(text) else text
    if isinstance(value, list):
        return f"[{', '.join(map(cell_text, value))}]"
    return "" if value is None or value is pd.NA or value is pd.NaT else str(value)


def unique_names(titles: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    uses: Counter[str] = Counter()
    for position, title in enumerate(titles, 1):
        name = base = title or f"column {position}"
        while name in names:
            uses[base] += 1
            name = f"{base} ({uses[base] + 1})"
        names[name] = None
    return tuple(names)
