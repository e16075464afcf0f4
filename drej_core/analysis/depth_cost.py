"""How much accuracy depth costs: the one grade that every verdict on depth starts from."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.data.splits import split_nodes

# Shares of the shallow network's lead over guessing.
SLIGHT, SEVERE = 0.1, 0.25
_STANDARD_ERRORS = 1.96

Grade = Literal["healthy", "mild loss", "severe loss", "unclear"]


class DepthCost(NamedTuple):
    """Validation accuracies, as means over the seeds."""

    shallow: float
    deep: float
    guess: float  # of always naming the largest class
    learned: bool  # either depth is clearly above the guess
    clear: bool  # the shallow network is clearly above the deep one

    @property
    def share_lost(self) -> float:
        lead = max(self.shallow, self.deep) - self.guess
        return (self.shallow - self.deep) / lead if lead > 0 else 0.0

    @property
    def grade(self) -> Grade:
        if not self.learned:
            return "unclear"
        if not self.clear:
            return "healthy" if self.share_lost < SLIGHT else "unclear"
        return "mild loss" if self.share_lost < SEVERE else "severe loss"


def depth_cost(
    graph: Graph, first_seed: int, shallow: Sequence[float], deep: Sequence[float]
) -> DepthCost:
    """From the validation accuracies of successive seeds, on those that both depths have."""
    seeds = min(len(shallow), len(deep))
    few, many = np.array(shallow[:seeds]), np.array(deep[:seeds])
    guesses, sizes = np.array([_guessing(graph, first_seed + k) for k in range(seeds)]).T

    def clearly_above(high: np.ndarray, low: np.ndarray) -> bool:
        by_nodes = sum(it.mean() * (1 - it.mean()) for it in (high, low)) / sizes.mean()
        by_seeds = np.var(high - low, ddof=1) if seeds > 1 else 0.0
        error = np.sqrt(max(by_nodes, by_seeds) / seeds)
        return bool(np.mean(high - low) > _STANDARD_ERRORS * error)

    return DepthCost(
        float(few.mean()),
        float(many.mean()),
        float(guesses.mean()),
        learned=clearly_above(few, guesses) or clearly_above(many, guesses),
        clear=clearly_above(few, many),
    )


@per_graph
def _guessing(graph: Graph, seed: int) -> tuple[float, int]:
    """The share of the largest class among the validation nodes, and their number."""
    labels = graph.labels[split_nodes(graph, seed).val]
    return np.bincount(labels).max() / len(labels), len(labels)
