"""Untrained networks for tests, with weights that hide no term."""

import numpy as np
import torch

from drej_core.nn.network import build_network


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
