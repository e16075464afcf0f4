"""Where two runs on the same split differ."""

from enum import IntEnum

import numpy as np

from drej_core.data.graph import Graph
from drej_core.data.splits import split_nodes
from drej_core.training.run import RunSummary


class Outcome(IntEnum):
    NOT_COMPARED, SAME, WON, LOST = range(4)


def wins_and_losses(graph: Graph, run: RunSummary, other: RunSummary) -> np.ndarray:
    """An Outcome for each node. Only validation nodes are compared, as this guides a choice."""
    nodes = split_nodes(graph, run.config.seed, run.config.split).val
    ours, theirs = (it.predictions[nodes] == graph.labels[nodes] for it in (run, other))
    outcomes = np.full(graph.num_nodes, Outcome.NOT_COMPARED)
    outcomes[nodes] = np.select([ours == theirs, ours], [Outcome.SAME, Outcome.WON], Outcome.LOST)
    return outcomes
