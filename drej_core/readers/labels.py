"""Turn a column of labels into classes."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pandas as pd

from drej_core import limits
from drej_core.data.graph import UNLABELLED
from drej_core.errors import InputError, listed
from drej_core.readers.numbers import is_missing, readings
from drej_core.readers.options import Options
from drej_core.readers.questions import AmbiguousInputError
from drej_core.readers.vocabulary import plain

_WHOLE = re.compile(r"(-?(?:0|[1-9]\d{0,17}))(?:[.,]0{1,2})?")
_EXPONENT = re.compile(r"-?\d(\.\d+)?[eE]\+(0?\d|1[0-4])")  # as NumPy and R write whole numbers
_FEW_CLASSES = 10
_NO_LABEL = frozenset(
    (
        *("unknown", "unk", "unlabelled", "unlabeled", "unassigned", "unclassified", "undefined"),
        *("unspecified", "missing", "tbd", "nolabel", "notknown", "notavailable", "notlabelled"),
        *("notlabeled", "notassigned", "nodata", "blank", "na"),
    )
)
_CODES_FOR_MISSING = ("-9", "-99", "-100", "-999", "-9999", "99", "255", "999", "9999")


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


def read_classes(cells: np.ndarray, where: str, options: Options) -> Classes:
    """Whole numbers are classes in numeric order; text, in the order of first appearance."""
    codes, texts = pd.factorize(cells)
    blank = {"", *map(spelling, (*(options.missing or ()), *(options.missing_labels or ())))}
    if options.missing_labels is None:
        unsettled = [text for text in texts if spelling(text) not in blank]
        blank |= set(map(spelling, _no_label_words(unsettled, where)))
    keys = [None if key in blank else key for key in map(spelling, texts)]
    present = dict.fromkeys(key for key in keys if key is not None)
    numeric = all(_WHOLE.fullmatch(key) for key in present)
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


def _no_label_words(texts: list[str], where: str) -> list[str]:
    """A word such as NA or -1 is judged by the classes beside it."""
    words = [t for t in texts if is_missing(t) or plain(t) in _NO_LABEL or not t.strip("-?._")]
    nones = [text for text in texts if plain(text) == "none"]
    others = set(texts).difference(words, nones)
    keys = set(map(spelling, others))
    if keys and all(map(_WHOLE.fullmatch, keys)):
        sure, doubtful = _no_label_numbers(keys)
        sure += words + nones
    else:
        sure, doubtful = [], nones
        for word in words:
            if (verdict := _is_class(word, others)) is None:
                doubtful.append(word)
            elif not verdict:
                sure.append(word)
    if doubtful:
        raise AmbiguousInputError(
            f"{where}: is {listed(doubtful)} a class beside "
            f"{listed(sorted(others.difference(doubtful, sure)), 3) or 'the empty cells'}, "
            "or does it mean “no label”?",
            "missing_labels",
            {"It means no label": sure + doubtful, "It is a class": sure},
        )
    return sure


def _no_label_numbers(keys: set[str]) -> tuple[list[str], list[str]]:
    """The numbers that surely mean no label, and those that may."""
    doubtful = [code for code in _CODES_FOR_MISSING if code in keys]
    numbers = [int(key) for key in keys.difference(doubtful)]
    doubtful = [c for c in doubtful if numbers and min(abs(int(c) - n) for n in numbers) > 5]
    if min(numbers, default=0) != -1 or sorted(numbers) == [-1, 1]:
        return [], doubtful
    on_a_scale = max(numbers) <= 1  # such as against, neutral and for
    return ([], ["-1", *doubtful]) if on_a_scale else (["-1"], doubtful)


def _is_class(word: str, others: set[str]) -> bool | None:
    """None where it could be either."""
    if not word.strip("-–—"):
        return any(not other.strip("+/-±") for other in others)
    if word.casefold() == "na" and all(map(str.isalpha, others)):
        length = max(map(len, others), default=0)
        in_same_case = all(other.isupper() == word.isupper() or not other[1:] for other in others)
        if in_same_case and length == 2:  # EU and AS, or K and Cl
            return True
        if in_same_case and word.isupper() and 2 < length <= 5:  # EMEA and APAC, or YES and NO
            return None
    return None if len(others) == 1 and plain(word) else False  # else one class would be left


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
