"""Run a trained network once forwards and once backwards, and measure every layer."""

from collections.abc import Callable

import numpy as np
import torch

from drej_core.analysis import smoothness
from drej_core.analysis.filtering import state_decay
from drej_core.analysis.profile import Profile
from drej_core.data.graph import Graph
from drej_core.nn.network import recording
from drej_core.training.loss import linearised_loss
from drej_core.training.restore import trained_network
from drej_core.training.run import Run
from drej_core.training.task import training_weights


def probe(graph: Graph, run: Run) -> Profile:
    """At the run's best weights, without dropout."""
    states, gradient = _states_and_gradient_norms(graph, run)
    symmetric = run.config.entry.uses_normalised_adjacency

    def each(measure: Callable[[np.ndarray], float | None]) -> np.ndarray:
        return np.array([measure(h) for h in states], np.float64)  # None becomes NaN

    mad = each(lambda h: smoothness.mad(graph, h))
    madgap = each(lambda h: smoothness.madgap(graph, h))
    centred = smoothness.centred_states(graph, states, symmetric)

    def each_centred(measure: Callable[..., float | None]) -> np.ndarray | None:
        values = [measure(graph, h) for h in centred]
        return None if None in values else np.array(values)

    return Profile(
        energy=each(lambda h: smoothness.dirichlet_energy(graph, h, symmetric)),
        mad=None if np.isnan(mad).all() else mad,
        madgap=None if np.isnan(madgap).all() else madgap,
        madgap_sampled=smoothness.madgap_is_sampled(graph),
        rank=each(smoothness.effective_rank),
        centred_energy=np.array(
            [smoothness.dirichlet_energy(graph, h, symmetric) for h in centred]
        ),
        centred_mad=each_centred(smoothness.mad),
        centred_madgap=each_centred(smoothness.madgap),
        centred_rank=each(lambda h: smoothness.effective_rank(h, centred=True)),
        activation=each(lambda h: np.sqrt(np.square(h, dtype=np.float64).sum() / len(h))),
        dead=each(lambda h: 1 - h.any(axis=0).mean()),
        gradient=gradient,
    )


def trained_decay(graph: Graph, run: Run) -> np.ndarray:
    """Each layer's distance from the limit of Â, as a share of the first layer's."""
    return state_decay(graph, _states_and_gradient_norms(graph, run)[0])


def _states_and_gradient_norms(graph: Graph, run: Run) -> tuple[list[np.ndarray], np.ndarray]:
    """The gradient is taken at each layer's state, as some models' layers share their weights."""
    nodes = run.split.train
    with trained_network(graph, run) as network, recording(network.model.layers) as states:
        logits = network(torch.tensor(nodes)).logits
        weights = torch.tensor(training_weights(graph, run.metric, nodes)[nodes])
        loss = linearised_loss(logits.T.contiguous(), torch.tensor(graph.labels[nodes]), weights)
        norms = [float(it.double().norm()) for it in torch.autograd.grad(loss, states)]
    return [h.detach().numpy() for h in states], np.array(norms)
