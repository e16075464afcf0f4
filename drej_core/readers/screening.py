"""Features that would mislead training: ids, copies of the label, and wild cells."""

import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from drej_core.data.graph import UNLABELLED, counted
from drej_core.errors import listed
from drej_core.readers.questions import AmbiguousInputError

AN_ID, A_COPY = "is an id, not a measurement", "gives the label away"

_ID_NAME = re.compile(
    r"\b((user|account|customer|client|member|patient|student|paper|page|item|pm|uu|gu|u)?id"
    r"|identifier)\b"
)
_NUMBER_NAME = re.compile(r"\b(number|no|nr|code|key|account|serial|phone|isbn)$")
_TIME_NAME = re.compile(r"time|date|\b(at|ts|created|updated)\b")
_FEWEST_VALUES = 10
_NINES = frozenset(sign * (10.0**digits - 1) for digits in range(2, 10) for sign in (1, -1))


def is_id(values: np.ndarray, name: str = "") -> bool:
    """Distinct whole numbers may be counts, so they need a name or a pattern that marks an id."""
    values = values[~np.isnan(values)]
    if len(values) < 3 or values.min() < 0 or (values != values.round()).any():
        return False
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).strip().lower()
    distinct = len(np.unique(values))
    if _ID_NAME.search(words):
        return distinct > min(len(values) / 2, 2 * _FEWEST_VALUES)
    if distinct < max(_FEWEST_VALUES, 0.95 * len(values)) or _TIME_NAME.search(words):
        return False
    counts_rows = (np.diff(values) == 1).all() or values.max() == distinct - 1
    equally_long = len(f"{values.min():.0f}") == len(f"{values.max():.0f}")
    too_long_to_count = np.median(values) >= 1e14
    return bool(counts_rows or too_long_to_count or (equally_long and _NUMBER_NAME.search(words)))


def copies_label(values: np.ndarray, labels: np.ndarray, rivals: int) -> bool:
    """Whether the label decides the column, as it does a code or a one-hot copy.

    Among many `rivals`, some rare word lines up with a tiny class by chance: that is no copy.
    """
    known = (labels != UNLABELLED) & ~np.isnan(values)
    values, labels = values[known], labels[known]
    of_class = np.zeros(labels.max(initial=0) + 1)
    of_class[labels] = values
    if not len(values) or (values != of_class[labels]).any():
        return False
    unusual = len(values) - int(np.unique(values, return_counts=True)[1].max())
    return math.comb(len(values), min(unusual, len(values) // 2, 20)) > 1000 * rivals


def unfit_notes(reasons: dict[str, str], remedy: str) -> list[str]:
    """`reasons` gives AN_ID or A_COPY for each column that was left out."""
    notes = []
    for reason in (AN_ID, A_COPY):
        if names := [name for name, why in reasons.items() if why == reason]:
            which = "each" if names[1:] else "it"
            notes.append(
                f"Left {listed(names, 10)} out of the features: {which} {reason}. {remedy}"
            )
    return notes


def without_unfit(x: Any, labels: np.ndarray) -> tuple[Any, np.ndarray, list[str]]:
    """A matrix without its ids and copies of the label, the columns that remain, and notes."""
    suspects = np.arange(x.shape[1])
    if sparse.issparse(x):  # either kind is non-zero on all of some class
        x = sparse.csc_array(x)
        members = sparse.csr_array((np.ones(len(labels)), (labels + 1, np.arange(len(labels)))))
        filled = (members @ (x != 0)).tocoo()
        suspects = np.unique(filled.col[filled.data == np.bincount(labels + 1)[filled.row]])
    reasons = {}
    for column in suspects:
        values = (x[:, [column]].toarray() if sparse.issparse(x) else x[:, column]).ravel()
        if copies_label(values := values.astype(float), labels, x.shape[1]):
            reasons[column] = A_COPY
        elif is_id(values):
            reasons[column] = AN_ID
    kept = np.setdiff1d(np.arange(x.shape[1]), list(reasons))
    named = {f"column {column}": reason for column, reason in reasons.items()}
    notes = unfit_notes(named, "To undo this, keep “all-features”.")
    return x[:, kept] if reasons else x, kept, notes


def clip_wild_cells(
    x: Any, place: Callable[[int, int], str], may_ask: bool
) -> tuple[Any, list[str]]:
    """Features are standardised, so one 9999 would squash the rest of its column to a point.

    Clipping keeps the order of the values, should the cell be a true extreme. `x` is not changed.
    """
    columns = sparse.csc_array(x) if sparse.issparse(x) else x
    clipped, found = None, []
    for column in range(x.shape[1]):
        if sparse.issparse(x):
            part: Any = slice(*columns.indptr[column : column + 2])
            values = columns.data[part].astype(float)
        else:
            part, values = np.s_[:, column], x[:, column].astype(float)
        bounds = _tame_range(values[np.isfinite(values)], zeros=x.shape[0] - len(values))
        if bounds is None:
            if may_ask and (code := _code_for_missing(values)) is not None:
                first = int(np.argmax(values == code))
                row = columns.indices[part][first] if sparse.issparse(x) else first
                raise AmbiguousInputError(
                    f"{place(row, column)}: {code:.0f} fills much of this column, far outside its "
                    "other values. Does it stand for a missing value?",
                    "missing",
                    {"It means missing": [f"{code:.0f}"], "It is a measurement": []},
                )
            continue
        if clipped is None:
            clipped = columns.astype(float)
        tame = np.where(np.isfinite(values), values.clip(*bounds), values)
        (clipped.data if sparse.issparse(x) else clipped)[part] = tame
        wild = np.flatnonzero((values < tame) | (values > tame))
        row = int(columns.indices[part][wild[0]] if sparse.issparse(x) else wild[0])
        more = f", and {counted(len(wild) - 1, 'more cell')} likewise" if wild[1:].size else ""
        found.append(
            f"{place(row, column)}: {values[wild[0]]:.10g} lies far outside the other values, and "
            f"would flatten them. Clipped it to {tame[wild[0]]:.10g}{more}."
        )
    if clipped is None:
        return x, []
    if len(found) > 5:
        found[5:] = [f"Clipped cells in {counted(len(found) - 5, 'more column')} too."]
    found[-1] += " To undo this, keep “wild-cells”."
    return clipped, found


def _code_for_missing(values: np.ndarray) -> float | None:
    """A row of nines that would flatten the column, but is too common to be clipped as a slip."""
    values = values[np.isfinite(values)]
    for code in _NINES.intersection((values.min(initial=0), values.max(initial=0))):
        rest = values[values != code]
        common = 4 * len(rest) < 3 * len(values) and len(rest) >= _FEWEST_VALUES
        if common and 0 < 20 * np.ptp(rest) < np.abs(rest - code).min():
            return code
    return None


def _tame_range(values: np.ndarray, zeros: int) -> tuple[float, float] | None:
    """The range of the other values, if a few lie beyond a gap that no tail explains."""
    if len(values) <= _FEWEST_VALUES:
        return None
    count = len(values) + zeros
    centre = 0.0
    if 2 * zeros <= count:
        values = np.append(values, np.zeros(zeros))
        centre = float(np.quantile(values, 0.5, method="lower"))
    distances = np.sort(np.abs(values[values != centre] - centre))
    # A column that mostly holds one value, such as a word's counts, has little to judge by.
    least_gap = 1000 if 2 * len(distances) < count else 20
    for last in np.flatnonzero(distances[1:] / least_gap > distances[:-1]):
        reach, wild = distances[last], distances[last + 1 :]
        tail = reach / distances[last // 2]  # about 5 for a bell curve, and 200 for a power law
        most_kinds = max(3, len(distances) / 50)
        few = 4 * len(wild) <= len(distances) and len(np.unique(wild)) <= most_kinds
        if few and last + 1 >= _FEWEST_VALUES and wild[0] / reach > 10 * tail:
            rest = np.append(values[np.abs(values - centre) <= reach], centre)
            return rest.min(), rest.max()
    return None
