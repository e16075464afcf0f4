"""The user's own split: a column of words, columns of truths, or arrays."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from string import digits

import numpy as np
import pandas as pd

from drej_core import limits
from drej_core.data.graph import Graph
from drej_core.data.masks import NO_PART, PARTS, splits_from_masks
from drej_core.errors import InputError, listed
from drej_core.readers.features import blanked
from drej_core.readers.inputs import NO_COLUMN, Columns
from drej_core.readers.numbers import is_missing, readings
from drej_core.readers.options import Options
from drej_core.readers.questions import AmbiguousInputError
from drej_core.readers.table import Table
from drej_core.readers.vocabulary import plain

_WORDS = (("train", "training"), ("val", "valid", "validation", "dev"), ("test", "testing"))
_PART_OF_WORD = {word: part for part, words in enumerate(_WORDS) for word in words}
_TRAINING, _VALIDATION, _TEST = range(len(PARTS))
_MASK_NAMES = ("{}mask", "{}masks", "mask{}", "is{}")
_INDEX_NAMES = ("{}idx", "idx{}", "{}index", "{}indices")


def _parts_of(names: Iterable[str], forms: Sequence[str]) -> dict[str, int]:
    """Those of the names that mark a part, each with its place in PARTS."""
    known = {form.format(word): part for form in forms for word, part in _PART_OF_WORD.items()}
    names = list(names)
    # Alone, `test` or `is_valid` is more likely a feature.
    if {_TRAINING, _TEST} <= {_PART_OF_WORD.get(plain(name)) for name in names}:
        known |= _PART_OF_WORD
    found = {name: known[plain(name)] for name in names if plain(name) in known}
    return {} if set(found.values()) == {_VALIDATION} else found


def mask_columns(columns: Iterable[str]) -> dict[str, int]:
    """A name may end in the number of its split, as `train_mask_0` does."""
    stems = {column: plain(column).rstrip(digits) for column in columns}
    numbered = _parts_of(set(stems.values()) - _PART_OF_WORD.keys(), _MASK_NAMES)
    found = {column: numbered[stem] for column, stem in stems.items() if stem in numbered}
    return _parts_of(stems, _MASK_NAMES) | found


def _split_number(column: str) -> str:
    name = plain(column)
    return name[len(name.rstrip(digits)) :]


def names_parts(cells: np.ndarray) -> bool:
    """Whether a column holds a split, whatever it is called."""
    parts = set()
    for text in cells:
        if text.casefold() in _PART_OF_WORD:
            parts.add(_PART_OF_WORD[text.casefold()])
        elif not is_missing(text):
            return False
    return {_TRAINING, _TEST} <= parts


def split_arrays(keys: Iterable[str], options: Options) -> dict[str, int]:
    """Those to read."""
    ignored = options.split_column == NO_COLUMN
    return {} if ignored else _parts_of(keys, _MASK_NAMES + _INDEX_NAMES)


def split_columns(nodes: Table, roles: Columns) -> list[str]:
    """Those to read."""
    if roles.split is not None:
        return [roles.split] if roles.split else []
    return list(mask_columns(c for c in nodes.columns if c not in roles.taken))


def with_split_columns(graph: Graph, nodes: Table, roles: Columns, options: Options) -> Graph:
    """The table's rows are the graph's first nodes."""
    if not (columns := split_columns(nodes, roles)) or not len(graph.labelled):
        return _without_split(graph, columns)
    if roles.split in roles.taken:
        raise InputError(f"Column “{roles.split}” cannot be the split and have another role too.")
    numbers = list(dict.fromkeys(filter(None, map(_split_number, columns)))) or [""]
    limits.check_limit("splits", len(numbers), limits.MAX_SPLITS)
    masks = np.zeros((len(PARTS), len(numbers), graph.num_nodes), bool)
    part_of_mask = mask_columns(columns)
    with _asking(columns, _other_split_columns(nodes, columns)):
        for column in columns:
            mask = None if roles.split else part_of_mask[column]
            parts = _parts_in(nodes, column, mask, options)
            rows = np.flatnonzero(parts != NO_PART)
            number = _split_number(column)  # a column without one holds for every split
            masks[parts[rows], numbers.index(number) if number else slice(None), rows] = True
        return _with_masks(graph, list(masks), columns)


def _parts_in(nodes: Table, column: str, mask: int | None, options: Options) -> np.ndarray:
    """Each row's part. The column holds words or, if it is the `mask` of a part, truths."""
    codes, texts = pd.factorize(blanked(nodes[column], options.missing))
    parts: list[int] = []
    part: int | None
    part_of_truth: dict[float | None, int | None] = {0: NO_PART, 1: mask}
    for code, text in enumerate(texts):
        if is_missing(text):
            part = NO_PART
        elif mask is None:
            part = _PART_OF_WORD.get(text.casefold())
        else:
            part = part_of_truth.get(readings(text).point)
        if part is None:
            expected = "train, val or test" if mask is None else "0, 1, TRUE or FALSE"
            place = nodes.place(int((codes == code).argmax()), column)
            raise InputError(f"{place}: {listed([text])} is not {expected}.")
        parts.append(part)
    return np.array(parts, int)[codes]


def _other_split_columns(nodes: Table, read: Sequence[str]) -> Iterator[str]:
    for column, cells in zip(nodes.columns, nodes.cells.T, strict=True):
        if column not in read and not set(_WORDS[_TRAINING]).isdisjoint(map(str.casefold, cells)):
            yield column


def with_split_arrays(
    graph: Graph, arrays: Mapping[str, np.ndarray], options: Options, first_id: int
) -> Graph:
    """`arrays` are those that `split_arrays` names."""
    if not arrays or not len(graph.labelled):
        return _without_split(graph, list(arrays))
    masks = [np.zeros(graph.num_nodes, bool)] * len(PARTS)
    parts = split_arrays(arrays, options)
    with _asking(list(arrays)):
        if len(set(parts.values())) < len(parts):
            raise InputError("Two arrays give the same part of the split.")
        for name, part in parts.items():
            masks[part] = _mask(name, arrays[name], graph.num_nodes, first_id)
        return _with_masks(graph, masks, list(arrays))


def _mask(name: str, array: np.ndarray, n: int, first_id: int) -> np.ndarray:
    """A row for each split, from truths (n, k × n or n × k) or from node numbers (m or k × m)."""
    if array.ndim in (1, 2) and array.dtype.kind in "biuf":
        rows = np.atleast_2d(array)
        if n in array.shape and np.isin(array, (0, 1)).all():
            return rows if rows.shape[1] == n else rows.T
        holds_nodes = array.dtype.kind != "b" and "mask" not in plain(name)
        if holds_nodes and np.isin(rows, np.arange(first_id, first_id + n)).all():
            limits.check_limit("splits", len(rows), limits.MAX_SPLITS)
            mask = np.zeros((len(rows), n), bool)
            np.put_along_axis(mask, rows.astype(int) - first_id, True, axis=1)
            return mask
    raise InputError(
        f"“{name}” ({array.dtype}, shape {array.shape}) is neither a mask, with 0 or 1 for each of "
        f"{n:,} nodes, nor an index array of node numbers from {first_id} to {first_id + n - 1}."
    )


def _with_masks(graph: Graph, masks: Sequence[np.ndarray], names: Sequence[str]) -> Graph:
    splits, notes = splits_from_masks(masks, graph.labels, graph.class_names, graph.node_ids)
    note = f"Took the split from {listed(names)}: runs use it unless the split is set to “random”."
    return replace(graph, splits=splits, notes=(*graph.notes, note, *notes))


def _without_split(graph: Graph, names: Sequence[str]) -> Graph:
    note = f"Ignored the split in {listed(names)}, as no node has a label."
    return replace(graph, notes=(*graph.notes, note)) if names else graph


@contextmanager
def _asking(names: Sequence[str], other_columns: Iterable[str] = ()) -> Iterator[None]:
    """A faulty split is never mended, nor dropped unasked."""
    try:
        yield
    except InputError as error:
        raise AmbiguousInputError(
            f"{error} Correct the split in {listed(names)}, or go on without it?",
            "split_column",
            {"Ignore it, and split at random": NO_COLUMN}
            | {f"The split is in column “{column}”": column for column in other_columns},
        ) from None
