"""Turn a column of labels into classes."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pandas as pd

from drej_core import limits
from drej_core.data.graph import UNLABELLED
from drej_core.errors import InputError
from drej_core.readers.numbers import is_missing, readings
from drej_core.readers.table import listed

_WHOLE = re.compile(r"(-?(?:0|[1-9]\d{0,17}))(?:[.,]0{1,2})?")
_EXPONENT = re.compile(r"-?\d(\.\d+)?[eE]\+(0?\d|1[0-4])")  # as NumPy and R write whole numbers
_FEW_CLASSES = 10


class Classes(NamedTuple):
    labels: np.ndarray
    names: list[str]
    notes: list[str]


def spelling(text: str) -> str:
    """What is left of a name when the ways to type it are taken away."""
    if whole := _WHOLE.fullmatch(text):
        return whole[1]
    if _EXPONENT.fullmatch(text) and float(text).is_integer():
        return str(int(float(text)))
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    return text.casefold().removesuffix(".") if len(text) > 2 else text  # AA, Aa and aa differ


def holds_classes(cells: np.ndarray) -> bool:
    """Whether a few values recur, as those of a label do."""
    values = pd.unique(cells[cells != ""])
    if not 2 <= len(values) <= min(limits.MAX_CLASSES, max(2, (cells != "").sum() / 2)):
        return False
    return not any(map(_is_fraction, values))


def read_classes(cells: np.ndarray, where: str) -> Classes:
    """Whole numbers are classes in numeric order; text, in the order of first appearance."""
    codes, texts = pd.factorize(cells)
    keys = [None if is_missing(text) else spelling(text) for text in texts]
    present = dict.fromkeys(key for key in keys if key is not None)
    numeric = all(_WHOLE.fullmatch(key) for key in present)
    if numeric and "-1" in present and set(present) != {"-1", "1"} and min(map(int, present)) == -1:
        del present["-1"]
    order = sorted(present, key=int) if numeric else list(present)
    number: dict[str | None, int] = {key: index for index, key in enumerate(order)}
    class_of_text = np.array([number.get(key, UNLABELLED) for key in keys], dtype=int)
    labels = class_of_text[codes]
    _check_classes(order, int((labels != UNLABELLED).sum()), where)

    spellings: dict[int, list[str]] = {}
    for code in np.argsort(-np.bincount(codes), kind="stable"):
        spellings.setdefault(int(class_of_text[code]), []).append(texts[code])
    notes = []
    if blanks := [text for text in spellings.pop(UNLABELLED, []) if text]:
        notes.append(f"{where}: read {listed(blanks)} as no label.")
    notes += [f"{where}: merged {listed(s)} into one class." for s in spellings.values() if s[1:]]
    names = order if numeric else [spellings[index][0] for index in range(len(order))]
    return Classes(labels, names, notes)


def _is_fraction(text: str) -> bool:
    point, comma = readings(text)
    value = comma if point is None else point
    return value is not None and not value.is_integer()


def _check_classes(names: list[str], labelled: int, where: str) -> None:
    mostly_unique = len(names) > max(2, labelled / 2)
    fractions = 2 * sum(map(_is_fraction, names[:100])) > len(names[:100])
    if mostly_unique + fractions + (len(names) > _FEW_CLASSES) >= 2:
        raise InputError(
            f"{where} holds no classes: it has {len(names):,} different values on {labelled:,} "
            f"nodes, such as {listed(names[:3])}. Choose another label column, or group the "
            "values into classes."
        )
    limits.check_limit(f"classes in {where}", len(names), limits.MAX_CLASSES)
