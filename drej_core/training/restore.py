"""A finished run's network again, for analysis."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch

from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.nn.network import Network, build_network
from drej_core.training.format_1 import with_noise_features
from drej_core.training.process import fixed_numerics, own_randomness
from drej_core.training.provenance import another_graph
from drej_core.training.run import Run
from drej_core.training.task import training_weights


@contextmanager
def trained_network(graph: Graph, run: Run) -> Iterator[Network]:
    """At its best weights, on the CPU, in `eval` mode, with the nodes in the graph's own order."""
    if graph.data_fingerprint != run.graph_fingerprint:
        raise InputError(another_graph(run, graph))
    if run.noise_features and not graph.num_features:
        graph = with_noise_features(graph)
    known = training_weights(graph, run.metric, run.split.train)
    with restored_network(graph, run, known) as network:
        if run.config.plugin_version != run.config.entry.version:
            with torch.no_grad():
                if not np.allclose(network().logits.softmax(dim=1), run.probabilities, atol=1e-4):
                    raise _does_not_fit(run)
        yield network


@contextmanager
def restored_network(
    graph: Graph, run: Run, known_labels: np.ndarray | None = None
) -> Iterator[Network]:
    """Likewise, on any graph that has the run's features and classes."""
    with fixed_numerics(), own_randomness(run.config):
        rng, fitted = np.random.default_rng(0), run.standardisation
        network = build_network(
            graph, run.config, rng, known_labels=known_labels, standardisation=fitted
        )
        network.model.eval()
        try:
            network.model.load_state_dict({k: torch.tensor(it) for k, it in run.weights.items()})
        except RuntimeError as error:
            raise _does_not_fit(run) from error
        yield network


def _does_not_fit(run: Run) -> InputError:
    entry = run.config.entry
    if entry.plugin is None:
        return InputError("The run's weights do not fit its model: the file is damaged.")
    return InputError(
        f"The layer {entry.label} has changed since this run was trained. Train it again, or "
        "load the plug-in as it was."
    )
