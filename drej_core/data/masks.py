"""A graph's own splits, from the masks that people keep them in."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from drej_core import limits
from drej_core.errors import InputError, listed

PARTS = ("training", "validation", "test")
NO_PART = -1


def splits_from_masks(
    masks: Sequence[ArrayLike], labels: np.ndarray, classes: Sequence[str], node_ids: Sequence[str]
) -> tuple[np.ndarray, list[str]]:
    """Splits × nodes, each an index into PARTS or NO_PART; and notes.

    `masks` has one for each of PARTS: a truth for each node, or a row of those for each split.
    """
    rows = [np.atleast_2d(np.asarray(mask, dtype=bool)) for mask in masks]
    count, nodes, labelled = max(map(len, rows)), len(labels), labels >= 0
    limits.check_limit("splits", count, limits.MAX_SPLITS)
    if any(mask.shape not in ((1, nodes), (count, nodes)) for mask in rows):
        shapes = ", ".join(str(np.shape(mask)) for mask in masks)
        raise InputError(f"Each mask needs a value for each of {nodes:,} nodes, not {shapes}.")
    marks = np.stack(np.broadcast_arrays(*rows))

    if len(twice := np.argwhere(marks.sum(axis=0) > 1)):
        split, node = twice[0].tolist()
        parts = " and the ".join(np.array(PARTS)[marks[:, split, node]])
        which = _split_name(split, count)
        raise InputError(f"In {which}, node “{node_ids[node]}” is in the {parts} nodes.")
    unlabelled = int((marks.any(axis=(0, 1)) & ~labelled).sum())
    marks = marks & labelled
    if len(empty := np.argwhere(~marks.any(axis=2))):
        part, split = empty[0].tolist()
        raise InputError(f"There is no labelled {PARTS[part]} node in {_split_name(split, count)}.")
    notes = [f"Left the nodes without a label out of the given split: {unlabelled:,}."]
    splits = np.where(marks.any(axis=0), marks.argmax(axis=0), NO_PART).astype(np.int8)
    return splits, (notes if unlabelled else []) + _untrained_notes(splits, labels, classes)


def _untrained_notes(splits: np.ndarray, labels: np.ndarray, classes: Sequence[str]) -> list[str]:
    lacking = [np.setdiff1d(labels[parts > 0], labels[parts == 0]) for parts in splits]
    if not (short := [number for number, it in enumerate(lacking) if len(it)]):
        return []
    which = _split_name(short[0], len(splits))
    if short[1:]:
        which = f"{len(short)} of the given splits"
    names = listed(classes[it] for it in np.unique(np.concatenate(lacking)))
    return [f"In {which}, a class has no training node, so no model can learn it: {names}."]


def _split_name(number: int, count: int) -> str:
    return "the given split" if count == 1 else f"given split {number + 1}"
