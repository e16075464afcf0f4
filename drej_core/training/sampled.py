"""What is said beside a result whose rings were sampled. Imports no torch."""

from collections.abc import Iterable

from drej_core.data.graph import Graph, counted
from drej_core.structure.sampling import ring_cap
from drej_core.training.config import Config


def sampled_rings(graph: Graph, config: Config) -> dict[int, int]:
    """For each γ whose rings the run samples, the most nodes that it takes from one."""
    caps = {rate: ring_cap(graph, rate, config.max_ring_size) for rate in config.rates}
    if graph.degrees.max() <= (caps.get(1) or 0):  # the cap leaves out no neighbour
        caps[1] = None
    return {rate: cap for rate, cap in caps.items() if cap is not None}


def sampling_note(graph: Graph, configs: Iterable[Config]) -> str:
    """For the runs of these configs; empty if all their rings are whole."""
    rates_by_cap: dict[int, set[int]] = {}
    for config in configs:
        for rate, cap in sampled_rings(graph, config).items():
            rates_by_cap.setdefault(cap, set()).add(rate)
    sentences = [
        f"Rings at γ={', '.join(map(str, sorted(rates)))} are sampled: "
        f"up to {counted(cap, 'node')} of each."
        for cap, rates in sorted(rates_by_cap.items())
    ]
    if sentences:
        sentences.append("For whole rings, set max_ring_size (Largest ring) to none.")
    return " ".join(sentences)
