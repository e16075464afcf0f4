"""GCN's layer without weights, as a filter: what it does to the classes, measured and predicted.

A layer is h ← Âh or, with a gate, h ← (h + gate · Âh) ÷ (1 + gate). A gate of None is RM off.
As in `structure.spectrum`, all is on the largest component, and edges count in both directions.
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from drej_core.analysis.mixing import check_gate, repeated
from drej_core.data.graph import UNLABELLED, Graph
from drej_core.structure import lanczos
from drej_core.structure.spectrum import Component, Spectrum, affordable_steps, largest_component

FREQUENCIES = np.linspace(0, 2, 41)
_MOST_CLASSES = 8
_SIGNAL_STEPS = 160  # enough to be exact up to limits.MAX_LAYERS
_HORIZONS = (16, 32, 64, 128, 256)
_HALVINGS_SHOWN = 10


class Signal(NamedTuple):
    """Where the classes' energy lies in the spectrum. A frequency is 1 − λ, from 0 to 2."""

    frequencies: np.ndarray
    shares: np.ndarray  # they sum to 1
    noise_frequency: float  # the mean, for independent noise on each node
    exact: bool  # if not, the graph was too large for all the steps

    @property
    def mean_frequency(self) -> float:
        return float(self.shares @ self.frequencies)

    def left(self, depth: int, gate: float | None) -> np.ndarray:
        """The energy after `depth` layers at each of FREQUENCIES, as shares of the start's total.

        What lies between two of them is parted between both.
        """
        nearness = 1 - np.abs(FREQUENCIES[:, None] - self.frequencies) / FREQUENCIES[1]
        return nearness.clip(min=0) @ (self.shares * response(self.frequencies, depth, gate) ** 2)


def response(frequency: ArrayLike, depth: ArrayLike, gate: float | None) -> np.ndarray:
    """The share of a pattern's size that `depth` layers leave. Its sign may have flipped."""
    return np.abs(1 - _heard(gate) * np.asarray(frequency)) ** np.asarray(depth)


def slowest_factor(spectrum: Spectrum, gate: float | None) -> float:
    """No pattern but the limit keeps more than this share of its size in a layer."""
    return abs(spectrum.slowest) if gate is None else float(response(spectrum.gap, 1, gate))


def horizon(graph: Graph, spectrum: Spectrum) -> int:
    """The layers that show the graph's decay well, as far as its size allows."""
    affordable = affordable_steps(graph.adjacency, 0.25 / _MOST_CLASSES)
    wanted = min(_HALVINGS_SHOWN * spectrum.halving_depth, affordable, _HORIZONS[-1])
    return next(it for it in _HORIZONS if it >= wanted)


def class_decay(graph: Graph, gate: float | None, layers: int) -> np.ndarray | None:
    """After 0 to `layers` layers, the classes' distance from the limit, as a share of the first.

    None if the component has no contrast between classes to start with.
    """
    part = largest_component(graph)
    if not (start := _class_patterns(graph, part)).size:
        return None
    states = islice(repeated(_layer(part.matrix, gate), start), layers + 1)
    sizes = np.array([np.linalg.norm(part.without_limit(h)) for h in states])
    return sizes / sizes[0]


def state_decay(graph: Graph, states: Sequence[np.ndarray]) -> np.ndarray:
    """The same for a network's states, as a share of its first layer's."""
    part = largest_component(graph)
    sizes = np.array([np.linalg.norm(part.without_limit(h[part.nodes])) for h in states])
    return sizes / (sizes[0] or 1)


def class_signal(graph: Graph) -> Signal | None:
    """By Lanczos quadrature, without any eigenvector. None where `class_decay` is."""
    part = largest_component(graph)
    if not (patterns := _class_patterns(graph, part)).size:
        return None
    steps = min(_SIGNAL_STEPS, affordable_steps(part.matrix, 1 / patterns.shape[1]))
    frequencies, energies = [], []
    for pattern in patterns.T:
        values, shares = lanczos.quadrature(part.matrix.dot, pattern.copy(), steps)
        frequencies += [*(1 - values)]
        energies += [*shares * (pattern @ pattern)]
    noise = 1 - (part.matrix.trace() - 1) / (len(part.nodes) - 1)
    shares = np.array(energies) / sum(energies)
    return Signal(np.clip(frequencies, 0, 2), shares, float(noise), steps == _SIGNAL_STEPS)


def averaged(
    graph: Graph, palette: Sequence[Sequence[float]], gate: float | None, depths: Sequence[int]
) -> np.ndarray:
    """The classes' colours after each of `depths` layers: depths × nodes × channels.

    Each node takes the mean of itself and its neighbours. That is Â, but for a factor of
    √(degree + 1) on each node. Those without a label start with the palette's last colour.
    """
    looped = graph.adjacency + graph.adjacency.T + sparse.eye_array(graph.num_nodes)
    layer = _layer(sparse.diags_array(1 / looped.sum(axis=1)) @ looped, gate)
    frames = islice(repeated(layer, np.array(palette)[graph.labels]), depths[-1] + 1)
    return np.array([frame for depth, frame in enumerate(frames) if depth in depths], np.float32)


def _heard(gate: float | None) -> float:
    """The message's share in the new state."""
    if gate is None:
        return 1.0
    check_gate(gate)
    return gate / (1 + gate)


def _layer(matrix: sparse.csr_array, gate: float | None) -> sparse.csr_array:
    heard = _heard(gate)
    return (heard * matrix + (1 - heard) * sparse.eye_array(matrix.shape[0])).tocsr()


def _class_patterns(graph: Graph, part: Component) -> np.ndarray:
    """A column for each of the largest classes: its members, less the limit.

    A node without a label takes each class's share, so that it leans to none.
    """
    labels = graph.labels[part.nodes, None]
    sizes = np.bincount(labels[labels != UNLABELLED], minlength=graph.num_classes)
    largest = np.argsort(-sizes, kind="stable")[:_MOST_CLASSES]
    shares = graph.class_sizes[largest] / max(len(graph.labelled), 1)
    marks = np.where(labels == UNLABELLED, shares, labels == largest)
    patterns = part.without_limit(marks * part.limit[:, None])
    return patterns[:, np.linalg.norm(patterns, axis=0) > 1e-9]
