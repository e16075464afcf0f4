"""Networks for tests: every variant, untrained ones whose weights hide no term, and their runs."""

import numpy as np
import torch

from drej_core.nn.catalogue import MODELS
from drej_core.nn.network import build_network

VARIANTS = [{"model": name} for name in MODELS]
VARIANTS += [{"model": name, "neighbours": "knn"} for name in ("gcn", "resgcn", "densegcn")]
VARIANTS += [{"model": "jk", "readout": "lstm"}, {"model": "graphdrej-gate", "aggregate": "max"}]
VARIANTS += [{"kernel_weights": "own", "dilations": "1/2,3"}, {"model": "gcn", "classifier": False}]


def perturbed(graph, config, noise=0.2, for_training=False):
    rng = np.random.default_rng(1)
    known = (np.arange(graph.num_nodes) % 2).astype(float)
    network = build_network(graph, config, rng, for_training=for_training, known_labels=known)
    network.model.eval()
    for parameter in () if config.entry.reads_labels else network.model.parameters():
        parameter.data += torch.tensor(rng.normal(0, noise, parameter.shape)).float()
    return network


def dense_features(network):
    return network.features @ torch.eye(network.features.shape[1])


def gradients(loss, weights):
    return torch.autograd.grad(loss, list(weights), allow_unused=True, materialize_grads=True)


def losses(run):
    return [epoch.val_loss for epoch in run.history]
