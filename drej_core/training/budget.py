"""What a run will cost, before any of it is built. Imports no torch."""

from drej_core import limits
from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.structure.hubs import additions_per_pair
from drej_core.structure.rings import check_ring_budget, estimate_ring
from drej_core.training.config import Config

# A kernel's other costs, counted in additions along its ring; fitted to timings at width 16.
_PER_NODE, _PER_KERNEL = 16, 15_000


def kernel_work(graph: Graph, additions: float) -> float:
    return additions + _PER_NODE * graph.num_nodes + _PER_KERNEL


def epoch_work(graph: Graph, config: Config) -> float:
    """Ranks configs by cost. Unlike a timing, it is the same on every machine and every day."""

    def additions(rate: int) -> float:
        pairs = estimate_ring(graph, rate).pairs
        if config.max_ring_size is not None:
            return min(pairs, graph.num_nodes * config.max_ring_size)
        return pairs if config.aggregate == "max" else pairs * additions_per_pair(graph, rate)

    kernel = {rate: kernel_work(graph, additions(rate)) for rate in config.rates}
    return config.hidden * sum(kernel[rate] for rates in config.schedule for rate in rates)


def training_bytes(graph: Graph, config: Config) -> int:
    """A rough size of what one training step keeps for its backward pass."""
    n, width = graph.num_nodes, config.hidden
    switches = 2 * (config.norm != "none") + 2 * config.residual
    per_layer = n * width * (2 + 2 * max(map(len, config.schedule)) + switches) + 6 * width**2
    per_layer += config.entry.extra_values(config, graph)
    if config.neighbours == "knn":  # its indices have 64 bits
        per_layer += n * (6 * min(config.knn_size, n) + 6 * width)
    first_weights = 8 * (graph.num_features or n) * width
    return 4 * (config.layers * per_layer + first_weights + 3 * n * graph.num_classes)


def check_budget(graph: Graph, config: Config) -> None:
    if config.neighbours == "knn" and config.layers > 1:
        what = "nodes for k-NN layers, which compare all pairs"
        limits.check_limit(what, graph.num_nodes, limits.MAX_KNN_NODES)
    needed = training_bytes(graph, config)
    if needed > limits.MAX_TRAINING_BYTES:
        raise InputError(
            f"This run needs about {needed / 2**30:.0f} GB of memory, and the limit is "
            f"{limits.MAX_TRAINING_BYTES / 2**30:.0f} GB. Choose fewer layers or a smaller width."
        )
    if config.max_ring_size is None and max(config.rates) > 1:
        check_ring_budget(graph, max(config.rates))
