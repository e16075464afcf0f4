"""What a graph's features are called, and how another graph's line up with them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from drej_core.errors import InputError, listed


class FeatureNames(NamedTuple):
    """`age` for a column, `topics[2]` for a place in a list, `town=Oslo` for a text value."""

    names: tuple[str, ...] = ()
    text_columns: tuple[str, ...] = ()

    @classmethod
    def numbered(cls, columns: Iterable[int]) -> FeatureNames:
        """For an array's columns, given from 0."""
        return cls(tuple(f"x{column + 1}" for column in columns))

    def values_of(self, column: str) -> list[str]:
        return [name for name in self.names if name.startswith(f"{column}=")]

    @property
    def columns(self) -> list[str]:
        """With each text column once, whatever values it has."""
        values = tuple(f"{column}=" for column in self.text_columns)
        numeric = [name for name in self.names if not name.startswith(values)]
        return [*numeric, *(f"{column} (text)" for column in self.text_columns)]


NO_NAMES = FeatureNames()


def lined_up(
    x: sparse.csr_array | np.ndarray, given: FeatureNames, trained: FeatureNames
) -> tuple[sparse.csr_array | np.ndarray, list[str]]:
    """`x` with the columns that a run was trained on, in their order; and notes."""
    if given == trained:
        return x, []
    _check_same_columns(given, trained)
    known, notes = set(trained.names), []
    for column in trained.text_columns:
        values = given.values_of(column)
        if known.isdisjoint(values):
            raise InputError(
                f"Text column “{column}” has none of the values that the run was trained on: it "
                f"gives {listed(values)}, and the run knows {listed(trained.values_of(column))}."
            )
        if unseen := [value for value in values if value not in known]:
            notes.append(f"The run never saw {listed(unseen)}: each counts as an empty cell.")
    place = {name: index for index, name in enumerate(trained.names)}
    pairs = [(index, place[name]) for index, name in enumerate(given.names) if name in place]
    shape = len(given.names), len(trained.names)
    moved = x @ sparse.csr_array((np.ones(len(pairs)), np.array(pairs).T), shape=shape)
    return moved.sorted_indices() if sparse.issparse(moved) else moved, notes


def _check_same_columns(given: FeatureNames, trained: FeatureNames) -> None:
    has, needs = dict.fromkeys(given.columns), dict.fromkeys(trained.columns)
    faults = []
    if lacking := [name for name in needs if name not in has]:
        faults.append(f"lacks {listed(lacking, 10)}")
    if extra := [name for name in has if name not in needs]:
        faults.append(f"has {listed(extra, 10)}, which the run does not know")
    if faults:
        raise InputError(
            f"The graph needs the feature columns that the run was trained on, but it "
            f"{' and '.join(faults)}. If your file has the right ones, the reader took one for the "
            "label or left it out: choose the features (--feature-columns), or for an array keep "
            "them all (--keep all-features)."
        )
