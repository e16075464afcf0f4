"""The graphs that need no download."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from drej_core.data.generate import generate_graph
from drej_core.data.graph import Graph, build_graph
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


BUILT_IN: dict[str, Callable[[], Graph]] = {
    make.__name__: make for make in (cora, karate, chain, communities, opposites)
}
