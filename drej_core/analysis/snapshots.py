"""A network's layers as small scatters of the nodes' states, at one epoch after another.

docs/measures.md gives the method. Imports no torch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.data.randomness import stream
from drej_core.training.config import Config

MOST_NODES, MOST_LAYERS = 200, 8
EDGE = 127  # the position of a frame's edge
_FIRST_STEPS, _LATER_STEPS = 20, 2


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Of `shown_layers` and `shown_nodes`, without dropout."""

    epoch: int
    positions: np.ndarray  # layers × nodes × 2, in int8
    spreads: np.ndarray  # each layer's: from 0, for equal states, to 1


def shown_layers(depth: int) -> list[int]:
    """From 1. Doubling, as smoothing is quickest at the start, and then into the widest gaps."""
    layers = sorted({depth, *(2**power for power in range(depth.bit_length()))})
    while len(layers) < min(depth, MOST_LAYERS):
        low, high = max(pairwise(layers), key=lambda pair: pair[1] - pair[0])
        layers = sorted([*layers, (low + high) // 2])
    return layers


@per_graph
def shown_nodes(graph: Graph) -> np.ndarray:
    """In a random order, so that the first few are a fair sample too."""
    return stream("snapshots").permutation(graph.num_nodes)[:MOST_NODES].copy()


def next_shown_epoch(epoch: int) -> int:
    """Each of the first twelve, and then ever fewer, as learning slows."""
    return epoch + max(1, epoch // 6)


class Projector:
    """Turns the states of one run into snapshots, each of which follows the one before."""

    def __init__(self, graph: Graph, config: Config) -> None:
        degrees = graph.degrees[shown_nodes(graph)]
        self._by_degree = np.zeros((len(degrees), 1), np.float32)
        if config.entry.uses_normalised_adjacency and np.ptp(degrees):
            limit = np.sqrt(degrees + 1.0)
            self._by_degree[:, 0] = (limit - limit.mean()) / np.linalg.norm(limit - limit.mean())
        # A guide of zeros, as after a dead layer, would never find the states again.
        self._nudge = 1e-4 * stream("nudge").standard_normal((len(degrees), 2), np.float32)
        self._guides: dict[int, np.ndarray] = {}  # by epoch: what the layers' views share

    def snapshot(self, epoch: int, states: Sequence[np.ndarray]) -> Snapshot:
        """`states` has each shown layer's, for the shown nodes."""
        h = _stacked(states)
        differences = h - h[:, :1]  # exact for equal rows
        differences -= differences.mean(axis=1, keepdims=True)
        differences -= self._by_degree @ (self._by_degree.T @ differences)
        spreads = (_lengths(differences) / _or_one(_lengths(h))).clip(max=1)
        views = self._views(epoch, _unit(differences), spreads)
        # Each cloud's root mean square radius is its spread; tanh keeps outliers in the frame.
        points = views * spreads * h.shape[1] ** 0.5
        radii = np.hypot(points[..., :1], points[..., 1:])
        positions = (EDGE * points * np.tanh(radii) / _or_one(radii)).round()
        return Snapshot(epoch, positions.astype(np.int8), spreads.ravel())

    def _views(self, epoch: int, differences: np.ndarray, spreads: np.ndarray) -> np.ndarray:
        """Each layer on the two axes that best match a guide, which is the views' own sum.

        Each layer's own main axes would jump where two are tied, and could mirror the next one's.
        """
        earlier = [it for it in self._guides if it <= epoch]
        guide = self._guides[max(earlier)] if earlier else self._nudge
        for _ in range(_LATER_STEPS if earlier else _FIRST_STEPS):
            axes = _orthonormal(differences.swapaxes(1, 2) @ (guide + self._nudge))
            views = _unit(differences @ axes)
            guide = _unit((spreads * views).sum(axis=0, keepdims=True))
        self._guides[epoch] = guide
        return views


def _stacked(states: Sequence[np.ndarray]) -> np.ndarray:
    """Layers × nodes × width, with 1 as each layer's largest value, so that no square overflows."""
    width = max(2, *(it.shape[1] for it in states))
    h = np.zeros((len(states), len(states[0]), width), np.float32)
    for layer, state in zip(h, states, strict=True):
        layer[:, : state.shape[1]] = state
    h[~np.isfinite(h)] = 0
    return h / _or_one(np.abs(h).max(axis=(1, 2), keepdims=True))


def _orthonormal(matrices: np.ndarray) -> np.ndarray:
    """The nearest ones with orthonormal columns."""
    left, _, right = np.linalg.svd(matrices, full_matrices=False)
    return left @ right


def _lengths(layers: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("kij,kij->k", layers, layers))[:, None, None]


def _unit(layers: np.ndarray) -> np.ndarray:
    return layers / _or_one(_lengths(layers))


def _or_one(divisors: np.ndarray) -> np.ndarray:
    return divisors + (divisors == 0)
