"""Over-squashing with nothing learned: how much a node hears across a few bridges."""

from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from drej_core.analysis.mixing import mixing_matrix, repeated
from drej_core.data.graph import Graph, build_graph
from drej_core.errors import InputError

SIDE, MOST_BRIDGES = 10, 7
LISTENER = SIDE - 1  # it has no bridge, so the far nodes without one stay 3 hops away
DILATIONS = (1, 3)


class Heard(NamedTuple):
    """Each node's share in the listener's state, after 0, 1, 2, … layers: layers × nodes."""

    plain: np.ndarray  # γ={1}, RM off
    gated: np.ndarray  # γ={1}, with the gate
    dilated: np.ndarray  # DILATIONS, RM off


def bottleneck_graph(bridges: int = 1) -> Graph:
    """Two cliques, the near and the far side, that only `bridges` edges join."""
    if not 1 <= bridges <= MOST_BRIDGES:
        raise InputError(f"The bottleneck takes 1 to {MOST_BRIDGES} bridges, not {bridges}.")
    clique = np.array([*combinations(range(SIDE), 2)])
    across = np.arange(bridges)[:, None] + [0, SIDE]
    turns = np.array([0, 1, -1, 2, -2, 3, -3, 4, -4, 5]) / SIDE  # the bridges' ends face inward
    near = 0.4 * np.column_stack([np.cos(2 * np.pi * turns) - 1.5, np.sin(2 * np.pi * turns)])
    return build_graph(
        "bottleneck",
        np.vstack([clique, clique + SIDE, across]),
        np.repeat([0, 1], SIDE),
        class_names=["near side", "far side"],
        positions=np.vstack([near, near * [-1, 1]]),
    )


def heard_across(graph: Graph, gate: float, layers: int) -> Heard:
    """On a `bottleneck_graph`. It is Eq. 4's influence, if the weights are I and no ReLU shuts."""

    def walk(gate: float, dilations: tuple[int, ...]) -> np.ndarray:
        start = np.eye(graph.num_nodes)[LISTENER]
        return np.array(
            [*islice(repeated(mixing_matrix(graph, gate, dilations).T, start), layers + 1)]
        )

    return Heard(walk(1, (1,)), walk(gate, (1,)), walk(1, DILATIONS))


def far_share(shares: np.ndarray) -> np.ndarray:
    return shares[..., SIDE:].sum(axis=-1)
