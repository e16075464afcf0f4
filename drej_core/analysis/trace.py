"""Every number that a real layer computes on a small graph, as it is applied again and again."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from drej_core.data.graph import Graph
from drej_core.structure.spectrum import halving_depth, spectral_gap

REPEATS = 40


@dataclass(frozen=True)
class Kernel:
    """One way from the states to a result. Each step is repeats × nodes."""

    rate: int | None  # γ; None for a convolution, which has no ring and no gate
    shares: np.ndarray  # nodes × nodes: row v has each node's weight in v's message
    message: np.ndarray
    blended: np.ndarray  # with the node's own state, through the gate
    weighted: np.ndarray
    activated: np.ndarray


@dataclass(frozen=True)
class Outlook:
    """What the spectrum predicts at W = 1, whatever the values."""

    gap: float | None  # the graph's, on its largest piece; None without a link
    pieces: int  # of the graph
    groups: int  # of nodes that the layer mixes; none ever hears from another
    kept: float | None  # the share of the slowest fading pattern that a layer keeps
    halving: float | None  # the layers in which that pattern halves


@dataclass(frozen=True)
class Trace:
    states: np.ndarray  # after 0, 1, 2, … layers; a kernel's step k leads from row k to row k + 1
    kernels: list[Kernel]
    outlook: Outlook


def outlook(graph: Graph, layer_matrix: np.ndarray) -> Outlook:
    """Each group has one pattern that never fades. The next largest eigenvalue sets the pace."""
    groups = int(sparse.csgraph.connected_components(layer_matrix != 0, directed=False)[0])
    fading = np.sort(np.abs(np.linalg.eigvals(layer_matrix)))[:-groups]
    kept = float(fading[-1]) if len(fading) else None
    return Outlook(
        gap=spectral_gap(graph),
        pieces=graph.counts["components"],
        groups=groups,
        kept=kept,
        halving=None if kept is None else halving_depth(kept),
    )
