"""Message passing with nothing learned: a layer is h ← mean over γ of (h + gate·m) / (1 + gate)."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import sparse

from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.settings import RingSize
from drej_core.structure.sampling import used_ring

_DIRECTED_LIMIT_STEPS = 1_000


class Mixing(NamedTuple):
    frames: np.ndarray  # depths × nodes × channels
    contrast: np.ndarray  # at each of the depths


def check_gate(gate: float) -> None:
    if not 0 <= gate <= 1:
        raise InputError(f"A gate lies between 0 and 1, not at {gate}.")


def mixing_matrix(
    graph: Graph, gate: float, dilations: Sequence[int] = (1,), max_ring_size: RingSize = None
) -> sparse.csr_array:
    """One layer. Gate 1 is plain averaging; a node with an empty ring keeps its value."""
    check_gate(gate)
    share = gate / (1 + gate) / len(dilations)
    kept, heard = np.ones(graph.num_nodes), []
    for rate in dilations:
        members = used_ring(graph, rate, max_ring_size)
        sizes = np.diff(members.indptr)
        weights = np.repeat(share / np.maximum(sizes, 1), sizes)
        heard.append(sparse.csr_array((weights, members.indices, members.indptr), members.shape))
        kept -= share * (sizes > 0)
    return sum(heard, sparse.diags_array(kept, format="csr"))


def repeated(matrix: sparse.sparray, values: np.ndarray) -> Iterator[np.ndarray]:
    """The values after 0, 1, 2, … layers."""
    while True:
        yield values
        values = matrix @ values


def mix(graph: Graph, values: np.ndarray, gate: float, depths: Sequence[int]) -> np.ndarray:
    """The values after each of `depths` layers, which must ascend."""
    frames = islice(repeated(mixing_matrix(graph, gate), values), depths[-1] + 1)
    return np.array([frame for depth, frame in enumerate(frames) if depth in depths])


def mixed_limit(graph: Graph, values: np.ndarray) -> np.ndarray:
    """Where every open gate leads: in each component, the mean weighted by degree."""
    if graph.directed:
        return far_along(mixing_matrix(graph, 1.0), values)
    weights, parts = np.maximum(graph.degrees, 1), graph.components
    sums = np.column_stack([np.bincount(parts, weights * column) for column in values.T])
    return (sums / np.bincount(parts, weights)[:, None])[parts]


def far_along(matrix: sparse.sparray, values: np.ndarray) -> np.ndarray:
    """Stands in for the limit on a directed graph, where no formula gives it."""
    return next(islice(repeated(matrix, values), _DIRECTED_LIMIT_STEPS, None))


def contrast(graph: Graph, values: np.ndarray, gate: float) -> Iterator[float]:
    """After 0, 1, 2, … layers: the distance left to the limit, as a share of that at the start."""
    weights = np.sqrt(np.maximum(graph.degrees, 1))[:, None]
    gap = values - mixed_limit(graph, values)
    start = np.linalg.norm(weights * gap)
    mixed_already = start <= 1e-12 * np.linalg.norm(weights * values)
    for left in repeated(mixing_matrix(graph, gate), gap):
        yield 0.0 if mixed_already else float(np.linalg.norm(weights * left) / start)


def class_mixing(
    graph: Graph, palette: Sequence[Sequence[float]], gate: float, depths: Sequence[int]
) -> Mixing:
    """Each node starts with its class's colour, and those without a label with the last."""
    start = np.array(palette)[graph.labels]
    left = np.array([*islice(contrast(graph, start, gate), depths[-1] + 1)])[[*depths]]
    return Mixing(mix(graph, start, gate, depths), left)
