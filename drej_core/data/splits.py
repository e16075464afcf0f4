"""Which nodes train, validate and test: a random 20/40/40 split (§6.3), or the graph's own."""

from typing import NamedTuple

import numpy as np

from drej_core.data.graph import Graph
from drej_core.data.masks import PARTS
from drej_core.data.randomness import stream
from drej_core.errors import InputError


class Split(NamedTuple):
    train: np.ndarray
    val: np.ndarray
    test: np.ndarray


def given_split_number(graph: Graph, seed: int, kind: str | None = None) -> int | None:
    """Which of the graph's own splits the seed takes, from 0; None for a random split."""
    if kind == "random" or (kind is None and (graph.splits is None or graph.prefers_random_split)):
        return None
    if graph.splits is None:
        raise InputError(
            "split is “given”, but this graph has no split of its own. Add a column “split” with "
            "train, val and test, or choose the random split."
        )
    return seed % len(graph.splits)


def split_nodes(graph: Graph, seed: int, kind: str | None = None) -> Split:
    """The random one is not stratified, so that no test label has a say in where a node goes."""
    nodes = graph.labelled
    if len(nodes) < 3:
        raise InputError(
            f"Training needs at least 3 labelled nodes, and this graph has {len(nodes)}."
        )
    if graph.num_classes < 2:
        raise InputError("Training needs at least 2 classes, and this graph has one.")
    if (number := given_split_number(graph, seed, kind)) is not None:
        assert graph.splits is not None
        return Split(*(np.flatnonzero(graph.splits[number] == part) for part in range(len(PARTS))))
    train_end = max(1, int(0.2 * len(nodes)))
    val_end = max(2, int(0.6 * len(nodes)))
    shuffled = stream("split", seed).permutation(nodes)
    return Split(*map(np.sort, np.split(shuffled, [train_end, val_end])))


def describe_split(graph: Graph, kind: str | None, seed: int | None = None) -> str:
    """For one seed's run or, without a seed, for a result over several."""
    number = given_split_number(graph, seed or 0, kind)
    if number is None:
        return "random 20/40/40 splits" if seed is None else "a random 20/40/40 split"
    assert graph.splits is not None
    if (count := len(graph.splits)) == 1:
        return "the given split"
    return f"the {count} given splits" if seed is None else f"given split {number + 1} of {count}"


def split_sizes(graph: Graph) -> list[dict[str, int]]:
    """The nodes in each part, for each of the graph's own splits."""
    return [
        {name: int((parts == part).sum()) for part, name in enumerate(Split._fields)}
        for parts in (() if graph.splits is None else graph.splits)
    ]


def describe_own_split(graph: Graph) -> str | None:
    if not (sizes := split_sizes(graph)):
        return None
    which = "a split of its own:" if len(sizes) == 1 else f"{len(sizes)} splits. The first has"
    counts = "{train:,} training, {val:,} validation and {test:,} test nodes".format(**sizes[0])
    unused = " To train on it, set the split to “given”." if graph.prefers_random_split else ""
    return f"It has {which} {counts}.{unused}"


def largest_class_share(graph: Graph) -> float:
    """The accuracy of always answering with the most common class."""
    return float(graph.class_sizes.max() / len(graph.labelled))
