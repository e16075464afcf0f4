"""What a run will cost, before any of it is built. Imports no torch."""

from drej_core import limits
from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.ops.rings import check_ring_budget, estimate_ring
from drej_core.training.config import Config

_PAIRS_PER_NODE = 10  # a kernel's dense work on one node costs about as much as this many pairs


def kernel_work(graph: Graph, pairs: int) -> int:
    return pairs + _PAIRS_PER_NODE * graph.num_nodes


def epoch_work(graph: Graph, config: Config) -> int:
    """Ranks configs by cost. Unlike a timing, it is the same on every machine and every day."""
    most = graph.num_nodes * (config.max_ring_size or graph.num_nodes)
    rings = [min(estimate_ring(graph, rate).pairs, most) for rate in config.dilations]
    return config.layers * config.hidden * sum(kernel_work(graph, pairs) for pairs in rings)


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
