"""What a run or a task will cost, before any of it is built. Imports no torch."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from drej_core import limits
from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph, size_of
from drej_core.errors import InputError
from drej_core.structure.hubs import additions_per_pair
from drej_core.structure.rings import check_ring_budget, estimate_ring
from drej_core.structure.sampling import most_stored, ring_cap
from drej_core.training.config import Config

# A kernel's other costs, counted in additions along its ring; fitted to timings at width 16.
_PER_NODE, _PER_KERNEL = 16, 15_000
_UNTRAINED_SHARE = 0.01  # one forward pass, beside some fifty epochs forward and back
_BYTES_PER_PAIR = 24  # a ring, its weights and their transpose
_SMALL_NODES, _SMALL_ENTRIES, _COUNTED_ENTRIES = 5_000, 40_000, 1_000_000
_LIGHT_BYTES, _LIGHT_ADDITIONS = 48 * 2**20, 200_000_000


class Cost(NamedTuple):
    memory: int  # bytes
    light: bool = False  # the sizes alone show that no step of it takes long


def kernel_work(graph: Graph, additions: float) -> float:
    return additions + _PER_NODE * graph.num_nodes + _PER_KERNEL


def epoch_work(graph: Graph, config: Config) -> float:
    """Ranks configs by cost. Unlike a timing, it is the same on every machine and every day."""
    entry = config.entry

    def additions(rate: int) -> float:
        if not entry.passes_messages:
            return 0
        pairs = estimate_ring(graph, rate).pairs
        if cap := ring_cap(graph, rate, config.max_ring_size):
            return min(pairs, graph.num_nodes * cap)
        return pairs if config.aggregate == "max" else pairs * additions_per_pair(graph, rate)

    kernel = {rate: kernel_work(graph, additions(rate)) for rate in config.rates}
    kernels = sum(kernel[rate] for rates in config.schedule for rate in rates)
    if not entry.weightless_layers:
        return config.hidden * kernels
    predictor = config.hidden * kernel_work(graph, 0) if config.reads("hidden") else 0
    work = predictor + graph.num_classes * kernels
    return _UNTRAINED_SHARE * work if entry.reads_labels else work


def affordable_works(graph: Graph, configs: Sequence[Config]) -> list[float | None]:
    """Each one's `epoch_work`, or None if it is past the limits."""

    def work(config: Config) -> float | None:
        try:
            check_budget(graph, config)
        except InputError:
            return None
        return epoch_work(graph, config)

    return [*map(work, configs)]


def training_bytes(graph: Graph, config: Config) -> int:
    """A rough size of what one training step keeps for its backward pass."""
    n, width = graph.num_nodes, config.hidden
    wrappers = sum((config.norm != "none", config.residual))
    per_layer = 2 * n * width * (1 + max(map(len, config.schedule)) + wrappers) + 6 * width**2
    per_layer += config.entry.extra_values(config, graph)
    if config.neighbours == "knn":  # its indices have 64 bits
        per_layer += n * (6 * min(config.knn_size, n) + 6 * width)
    first_weights = 8 * (graph.num_features or n) * width
    return 4 * (config.layers * per_layer + first_weights + 3 * n * graph.num_classes)


def structure_cost(graph: Graph, config: Config | None = None) -> Cost:
    """Of searching, drawing or spreading values over the graph, along the config's rings if any."""
    n, entries = graph.num_nodes, graph.adjacency.nnz
    memory = size_of(graph.features) + 1024 * n + 64 * entries
    if config is not None:
        rates = range(1, _farthest(config) + 1)
        stored = sum(most_stored(graph, rate, config.max_ring_size) for rate in rates)
        memory += _BYTES_PER_PAIR * min(stored, _most_pairs(graph, _farthest(config)))
    return Cost(memory, n <= _SMALL_NODES and entries <= _SMALL_ENTRIES and memory <= _LIGHT_BYTES)


def run_cost(graph: Graph, config: Config) -> Cost:
    rings = structure_cost(graph, config)
    memory = rings.memory + training_bytes(graph, config)
    knn = config.neighbours == "knn"
    pairs = graph.num_nodes**2 if knn else _most_pairs(graph, _farthest(config))
    foreseeable = config.entry.plugin is None and config.device == "cpu"
    quick = memory <= _LIGHT_BYTES and config.layers * config.hidden * pairs <= _LIGHT_ADDITIONS
    return Cost(memory, rings.light and foreseeable and quick)


def _farthest(config: Config) -> int:
    return max(*config.rates, *config.entry.hops)


@per_graph
def _most_pairs(graph: Graph, distance: int) -> int:
    """A bound on the pairs within the distance. It counts walks, and so needs no search."""
    if distance == 1:
        return int(graph.adjacency.nnz)
    if graph.adjacency.nnz > _COUNTED_ENTRIES:
        return limits.MAX_RING_PAIRS
    reached = np.ones(graph.num_nodes)
    for _ in range(distance):
        reached = np.minimum(1 + graph.adjacency @ reached, graph.num_nodes)
    return min(int(reached.sum()), limits.MAX_RING_PAIRS)


def check_size(graph: Graph, config: Config) -> None:
    """The part of `check_budget` that takes no search of the graph."""
    if config.neighbours == "knn" and config.layers > 1:
        what = "nodes for k-NN layers, which compare all pairs"
        limits.check_limit(what, graph.num_nodes, limits.MAX_KNN_NODES)
    needed = training_bytes(graph, config)
    if needed > limits.MAX_TRAINING_BYTES:
        raise InputError(
            f"This run needs about {math.ceil(needed / 2**30)} GB of memory, and the limit is "
            f"{limits.MAX_TRAINING_BYTES / 2**30:.0f} GB. Choose fewer layers or a smaller width."
        )


def check_budget(graph: Graph, config: Config) -> None:
    check_size(graph, config)
    if config.max_ring_size is None and max(config.rates) > 1:  # "auto" samples what would not fit
        check_ring_budget(graph, max(config.rates))
