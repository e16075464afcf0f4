"""Random graphs with planted classes."""

import numpy as np

from drej_core import limits
from drej_core.data.graph import Graph, build_graph
from drej_core.data.randomness import stream
from drej_core.errors import InputError


def generate_graph(
    nodes: int = 600,
    classes: int = 4,
    degree: float = 10,
    within: float = 0.75,
    shift: float = 1.2,
    noise: float = 1.0,
    seed: int = 0,
    name: str = "generated",
    bridges: int = 0,
) -> Graph:
    """A block model in which the share `within` of edges stays inside a class.

    Features are Gaussian with deviation `noise`; each class moves one of them by `shift`.
    `bridges` more edges join each class to the next in turn, and leave all else as it was.
    """
    limits.check_limit("nodes", nodes, limits.MAX_NODES)
    limits.check_limit("classes", classes, limits.MAX_CLASSES)
    count = round(nodes * degree / 2)
    limits.check_limit("edges", count + bridges, limits.MAX_EDGES)
    if not (classes >= 2 and nodes >= 2 * classes):
        raise InputError("A generated graph needs 2 classes or more, and 2 nodes for each.")
    if not (0 <= within <= 1 and degree >= 0 and noise >= 0 and bridges >= 0):
        raise InputError(
            "`within` must lie between 0 and 1; degree, noise and bridges cannot be negative."
        )

    rng = np.random.default_rng(seed)
    labels = np.arange(nodes) % classes
    sizes = np.bincount(labels)
    first = rng.integers(nodes, size=count)
    step = np.where(rng.random(count) < within, 0, rng.integers(1, classes, size=count))
    other_class = (labels[first] + step) % classes
    second = other_class + classes * rng.integers(sizes[other_class])
    edges = np.unique(np.sort([first, second], axis=0)[:, first != second], axis=1).T

    features = rng.normal(scale=noise, size=(nodes, max(16, classes)))
    features[np.arange(nodes), labels] += shift
    notes = []
    if len(edges) < 0.95 * count:
        inside = np.mean(labels[edges[:, 0]] == labels[edges[:, 1]]) if len(edges) else 0
        notes.append(
            f"The mean degree is {2 * len(edges) / nodes:.1f}, not {degree:g}, with {inside:.0%} "
            f"of the edges within a class. With {sizes.max():,} nodes to a class, many pairs "
            "that were drawn repeat, and count once. Use more nodes or fewer classes."
        )
    if bridges:
        edges = np.unique(np.vstack([edges, _bridges(bridges, sizes, seed)]), axis=0)
    return build_graph(name, edges, labels, features, class_names=_letters(classes), notes=notes)


def _bridges(count: int, sizes: np.ndarray, seed: int) -> np.ndarray:
    """A larger count keeps the bridges of a smaller one."""
    classes = np.add.outer(np.arange(count), [0, 1]) % len(sizes)
    members = (stream("bridges", seed).random((count, 2)) * sizes[classes]).astype(int)
    return np.sort(classes + len(sizes) * members, axis=1)


def _letters(count: int) -> list[str]:
    return [chr(ord("A") + i % 26) + str(i // 26 or "") for i in range(count)]
