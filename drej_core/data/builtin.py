"""The graphs that need no download."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from drej_core.data.generate import generate_graph
from drej_core.data.graph import UNLABELLED, Graph, build_graph
from drej_core.data.randomness import stream
from drej_core.paths import assets_folder


def cora() -> Graph:
    with np.load(assets_folder() / "cora.npz") as file:
        indices, indptr = file["word_indices"], file["word_indptr"]
        return build_graph(
            "cora",
            file["citations"],
            file["labels"],
            sparse.csr_array((np.ones(len(indices)), indices, indptr)),
            class_names=file["class_names"],
            node_ids=file["paper_ids"],
            positions=file["positions"],
            masks=file["public_split"],
        )


def karate() -> Graph:
    import networkx as nx  # slow to import, and Cora's first screen does not need it

    club = nx.karate_club_graph()
    sides = ["Mr. Hi", "Officer"]
    labels = [sides.index(side) for _, side in club.nodes(data="club")]
    return build_graph("karate", list(club.edges), labels, class_names=sides)


def chain() -> Graph:
    """0 → 1 → 2 → 3, the example of §5.1.1."""
    return build_graph(
        "chain",
        [(0, 1), (1, 2), (2, 3)],
        [0, 0, 1, 1],
        np.eye(4),
        class_names=["A", "B"],
        directed=True,
        positions=np.column_stack([np.linspace(-1, 1, 4), np.zeros(4)]),
    )


def communities() -> Graph:
    return generate_graph(600, classes=4, degree=10, within=0.75, shift=1.2, name="communities")


def opposites() -> Graph:
    return generate_graph(600, classes=2, degree=6, within=0.1, shift=0.7, name="opposites")


def relay() -> Graph:
    """400 cycles of 12. The first node of each is labelled with the colour of the one opposite.

    That colour is a one-hot feature, and every node's features have noise.
    """
    side, length, colours = 20, 12, ["A", "B", "C", "D"]
    rng = stream("relay")
    cycles = np.arange(side**2 * length).reshape(-1, length)
    carried = rng.permutation(len(cycles)) % len(colours)
    labels = np.full(cycles.size, UNLABELLED)
    labels[cycles[:, 0]] = carried
    features = rng.normal(scale=0.15, size=(cycles.size, len(colours)))
    features[cycles[:, length // 2], carried] += 1
    centres = np.linspace(-0.95, 0.95, side)
    around = 0.036 * np.exp(2j * np.pi * np.arange(length) / length)
    places = (np.add.outer(1j * centres, centres).reshape(-1, 1) - around).ravel()
    return build_graph(
        "relay",
        np.column_stack([cycles.ravel(), np.roll(cycles, 1, axis=1).ravel()]),
        labels,
        features,
        class_names=colours,
        positions=np.column_stack([places.real, places.imag]),
    )


BUILT_IN: dict[str, Callable[[], Graph]] = {
    make.__name__: make for make in (cora, karate, chain, communities, opposites, relay)
}
