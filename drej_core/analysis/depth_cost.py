"""What depth costs: the one grade that every verdict on depth starts from."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from drej_core.data.graph import Graph
from drej_core.training.config import Config
from drej_core.training.metrics import effective_nodes, guessing_score
from drej_core.training.scoring import STANDARD_ERRORS, Scoring

# Shares of the shallow network's lead over guessing.
SLIGHT, SEVERE = 0.1, 0.25

Grade = Literal["healthy", "mild loss", "severe loss", "unclear"]


class DepthCost(NamedTuple):
    """Validation scores, as means over the seeds."""

    shallow: float
    deep: float
    guess: float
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
    graph: Graph, config: Config, shallow: Sequence[float], deep: Sequence[float]
) -> DepthCost:
    """From the validation scores of the config's successive seeds, where both depths have one."""
    seeds = min(len(shallow), len(deep))
    few, many = np.array(shallow[:seeds]), np.array(deep[:seeds])
    scoring = Scoring.of(graph, config, seeds)
    labels = scoring.labels("val")
    guesses = np.array([guessing_score(scoring.metric, it) for it in labels])
    nodes = np.mean([effective_nodes(scoring.metric, it) for it in labels])

    def clearly_above(high: np.ndarray, low: np.ndarray) -> bool:
        by_nodes = sum(it.mean() * (1 - it.mean()) for it in (high, low)) / nodes
        by_seeds = np.var(high - low, ddof=1) if seeds > 1 else 0.0
        if scoring.shares_splits:  # more seeds on the same nodes do not average out their luck
            variance = by_nodes / scoring.distinct_splits + by_seeds / seeds
        else:
            variance = max(by_nodes, by_seeds) / seeds
        return bool(np.mean(high - low) > STANDARD_ERRORS * np.sqrt(variance))

    return DepthCost(
        float(few.mean()),
        float(many.mean()),
        float(guesses.mean()),
        learned=clearly_above(few, guesses) or clearly_above(many, guesses),
        clear=clearly_above(few, many),
    )
