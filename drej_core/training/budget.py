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

    layer = sum(kernel_work(graph, additions(rate)) for rate in config.dilations)
    return config.layers * config.hidden * layer


def training_bytes(graph: Graph, config: Config) -> int:
    """A rough size of what one training step keeps for its backward pass."""
    states = 2 + 2 * len(config.dilations)
    if config.model == "densegcn":
        states += config.layers // 2 * (3 if config.recipe == "paper" else 1)
    if config.model == "ggnn" or config.readout == "lstm":
        states += 12
    per_layer = graph.num_nodes * config.hidden * states + 6 * config.hidden**2
    if config.model == "gat":
        per_layer += 5 * config.heads * graph.adjacency.nnz
    first_weights = 6 * graph.num_features * config.hidden
    return 4 * (config.layers * per_layer + first_weights + 3 * graph.num_nodes * graph.num_classes)


def check_budget(graph: Graph, config: Config) -> None:
    needed = training_bytes(graph, config)
    if needed > limits.MAX_TRAINING_BYTES:
        raise InputError(
            f"This run needs about {needed / 2**30:.0f} GB of memory, and the limit is "
            f"{limits.MAX_TRAINING_BYTES / 2**30:.0f} GB. Choose fewer layers or a smaller width."
        )
    if config.max_ring_size is None and max(config.dilations) > 1:
        check_ring_budget(graph, max(config.dilations))
