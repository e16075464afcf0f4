"""Measures of a network, as tasks. Only the worker that calls one loads torch."""

import numpy as np

from drej_core.analysis.profile import Profile
from drej_core.analysis.sketch import HandLayer
from drej_core.analysis.snapshots import Snapshot
from drej_core.analysis.trace import Trace
from drej_core.data.graph import Graph
from drej_core.training.run import Run


def layer_profile(graph: Graph, run: Run) -> Profile:
    from drej_core.analysis.probe import probe

    return probe(graph, run)


def layer_trace(graph: Graph, hand: HandLayer) -> Trace:
    from drej_core.analysis.tracing import trace_layer

    return trace_layer(graph, hand)


def saved_snapshot(graph: Graph, run: Run) -> Snapshot:
    from drej_core.analysis.recorder import chosen_snapshot

    return chosen_snapshot(graph, run)


def layer_decay(graph: Graph, run: Run) -> np.ndarray:
    from drej_core.analysis.probe import trained_decay

    return trained_decay(graph, run)


def influence_scores(graph: Graph, run: Run, node: int) -> tuple[np.ndarray, bool]:
    """The fields of `Influence`, a class that cannot be unpickled without torch."""
    from drej_core.analysis.influence import influence

    scores, sampled = influence(graph, run, node)
    return scores, sampled
