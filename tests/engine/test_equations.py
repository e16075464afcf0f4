"""Each model against a dense, literal transcription of its equations: outputs and gradients."""

import math

import numpy as np
import pytest
import torch
from graphs import graphs, hop_table, random_graph
from hypothesis import given
from hypothesis import strategies as st
from networks import dense_features, gradients, perturbed
from torch import relu, sigmoid

from drej_core import Config, load_graph

RECIPES = ["paper", "stable"]


class Literal:
    """A model with random weights, and the dense matrices of its graph."""

    def __init__(self, graph, **settings):
        self.config = Config(hidden=4, **settings)
        self.network = perturbed(graph, self.config, noise=0.3)
        self.model, self.x = self.network.model, dense_features(self.network)
        self.hops = torch.tensor(hop_table(graph))
        self.stable = self.config.recipe == "stable"
        self.edges = (self.hops == 1).float()
        self.looped = (self.hops <= 1).float()
        degrees = self.looped.sum(1)
        self.a_hat = self.looped / torch.outer(degrees, degrees).sqrt()

    def gate(self, k, t=0):
        if not self.config.rejection:
            return 1.0
        held = self.config.fixed_gate
        return sigmoid(self.network.gates[k].logits[t]) if held is None else held

    def fused(self, k, own, aggregate):
        if not self.config.rejection:
            return aggregate
        return (own + self.gate(k) * aggregate) / (1 + self.gate(k) * self.stable)

    def conv(self, k, h, layer):
        return relu(self.fused(k, h, self.a_hat @ h) @ layer.linear.weight + layer.bias)

    def check(self, expected):
        found = self.network().embedding
        torch.testing.assert_close(found, expected, atol=2e-4, rtol=1e-3)
        probe = torch.tensor(np.random.default_rng(2).normal(size=found.shape)).float()
        weights = [p for name, p in self.model.named_parameters() if "classifier" not in name]
        ours, theirs = (gradients((h * probe).sum(), weights) for h in (found, expected))
        torch.testing.assert_close(ours, theirs, atol=2e-3, rtol=2e-3)


def masked_max(members, h):
    largest = torch.where(members[:, :, None] > 0, h[None], -math.inf).amax(1)
    return torch.where(members.sum(1, keepdim=True) > 0, largest, 0)


def graphdrej(it):
    config, h = it.config, it.x
    for k, layer in enumerate(it.model.layers):
        weight, kernels = layer.linear.weight, []
        for t, rate in enumerate(config.schedule[k]):
            members = (it.hops == rate).float()
            sizes = members.sum(1, keepdim=True)
            m = members @ h / (sizes.clamp(min=1) if config.aggregate == "mean" else 1)  # Eq. 10
            if config.aggregate == "symmetric":
                m = members / (sizes * sizes.T).clamp(min=1).sqrt() @ h
            gate = it.gate(k, t)
            if config.model == "graphdrej-gate":  # Eq. 9
                w, u = layer.scorer.weight.split(1, dim=1)
                gate = sigmoid(m @ w + h @ u + layer.gates.logits[t])
            z = (h + gate * m) @ weight  # Eq. 5
            if config.kernel_weights == "own":
                z = h @ weight + gate * m @ layer.ring_maps[t].weight
                if it.stable:  # a node stands in for its empty ring
                    z = z + gate * (sizes == 0) * (h @ layer.ring_maps[t].weight)
                    sizes = sizes + 1
            if config.aggregate == "max":
                z = h @ weight + gate * masked_max(members, h @ weight)
            kernels.append(relu(z / (1 + gate * (sizes > 0) * it.stable) + layer.bias))
        stacked = torch.stack(kernels)
        if config.pooling == "attention":
            h = ((stacked @ layer.pool.scorer.weight).softmax(0) * stacked).sum(0)
        else:  # Eq. 12
            h = {"mean": torch.mean, "max": torch.amax, "min": torch.amin}[config.pooling](
                stacked, 0
            )
    return h


@given(
    graphs,
    st.sets(st.integers(1, 4), min_size=1),
    st.integers(1, 4),
    st.booleans(),
    st.sampled_from(RECIPES),
)
def test_graphdrej(graph, dilations, layers, rejection, recipe):
    it = Literal(graph, dilations=dilations, layers=layers, rejection=rejection, recipe=recipe)
    it.check(graphdrej(it))


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize(
    "settings",
    [
        {"pooling": "max"},
        {"pooling": "min"},
        {"pooling": "attention"},
        {"aggregate": "sum"},
        {"aggregate": "symmetric"},
        {"aggregate": "max", "layers": 1},
        {"fixed_gate": 0.3},
        {"kernel_weights": "own"},
        {"dilations": "1,2/4/3", "layers": 5},
        {"dilations": "2/1,3", "model": "graphdrej-gate"},
        {"model": "graphdrej-gate"},
    ],
    ids=str,
)
def test_graphdrej_variants_on_sparse_features(settings, recipe):
    it = Literal(random_graph(features=12, density=0.4), recipe=recipe, **settings)
    it.check(graphdrej(it))


def test_the_chain_gives_equation_8():
    config = Config(layers=3, dilations=[1], hidden=4, recipe="paper")
    network = perturbed(load_graph("chain"), config, noise=0)
    a, b, c = 0.2, 0.5, 0.9
    for layer, gate in zip(network.model.layers, (a, b, c), strict=True):
        layer.linear.weight.data = torch.eye(4)
        layer.gates.logits.data = torch.tensor([gate]).logit()
    expected = [a * b * c, a * b + a * c + b * c, a + b + c, 1]
    assert network().embedding[3].tolist() == pytest.approx(expected)


def one_layer(it, k, layer, h, states):
    name, stable = it.config.model, it.stable
    if name in ("gcn", "madreg", "jk") or (k == 0 and name in ("highway", "resgcn", "densegcn")):
        return it.conv(k, h, layer)
    if name == "highway":
        transform = sigmoid(h @ layer.scorer.weight + layer.scorer.bias)
        return transform * it.conv(k, h, layer.branch) + (1 - transform) * h
    if name == "resgcn":
        return (h + it.conv(k, h, layer.branch)) / (2 if stable else 1)
    if name == "densegcn":
        return it.conv(k, torch.cat(states[1:], 1), layer)
    if name == "sage":
        members = it.edges + torch.diag(it.edges.sum(1) == 0) * stable
        m = masked_max(members, relu(h @ layer.pool.weight + layer.pool.bias))
        z = h @ layer.own.weight + it.gate(k) * m @ layer.message.weight
        return relu(z / (1 + it.gate(k) * stable) + layer.bias)
    if name == "gat":
        z = h @ layer.linear.weight
        own, other = (z @ layer.heads[0].weight).T
        scores = torch.nn.functional.leaky_relu(own[:, None] + other[None], 0.2)
        attention = scores.masked_fill(it.looped == 0, -math.inf).softmax(1)
        return relu(it.fused(k, z, attention @ z) + layer.bias)
    if name == "pairnorm":
        z = it.fused(k, h, it.looped @ h / it.looped.sum(1, keepdim=True)) @ layer.linear.weight
        z = z - z.mean(0)
        lift = 16 if stable and k < 2 else 0
        return relu(16 * z / (z.square().sum(1).mean() + 1e-5).sqrt() + lift)
    if name == "ggnn":
        m = it.gate(k) * it.edges @ h @ layer.message.weight
        m_r, m_u, m_n = m @ layer.cell.weight[:3] + layer.cell.bias[:3, None]
        h_r, h_u, h_n = h @ layer.cell.weight[3:] + layer.cell.bias[3:, None]
        update = sigmoid(m_u + h_u)
        return (1 - update) * torch.tanh(m_n + sigmoid(m_r + h_r) * h_n) + update * h
    if name == "sgc":
        return it.fused(k, h, it.a_hat @ h)
    z = 0.9 * it.fused(k, h, it.a_hat @ h) + 0.1 * states[0]
    if name == "appnp":
        return z
    beta = math.log(0.5 / (k + 1) + 1)
    return relu(z @ ((1 - beta) * torch.eye(4) + beta * layer.linear.weight))


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("rejection", [False, True])
@pytest.mark.parametrize(
    "name",
    "gcn madreg jk highway resgcn densegcn sage gat pairnorm ggnn appnp gcnii sgc".split(),  # noqa: SIM905
)
def test_baselines(name, rejection, recipe):
    it = Literal(random_graph(), model=name, rejection=rejection, recipe=recipe)
    states = [it.model.encoder(it.x)]
    for k, layer in enumerate(it.model.layers):
        states.append(one_layer(it, k, layer, states[-1], states))
    if name == "sgc":
        states.append(states[-1] + it.model.bias)
    if name == "jk":
        states.append(torch.stack(states[1:]).amax(0))
    it.check(torch.cat(states[1:], 1) if name == "densegcn" else states[-1])


@pytest.mark.parametrize("rejection", [False, True])
def test_dilated_knn(rejection):
    settings = {"model": "gcn", "neighbours": "knn", "knn_size": 3, "rejection": rejection}
    it = Literal(random_graph(edges=40), **settings)
    for layer in it.model.layers:
        layer.bias.data += 20  # no two nodes tie at zero
    h = it.conv(0, it.x, it.model.layers[0])
    for k, layer in enumerate(it.model.layers[1:], start=1):
        ranked = (h[:, None] - h[None]).square().sum(2).argsort(1)
        m = (h[ranked[:, : 3 * k : k]] - h[:, None]).amax(1)
        h = relu(h @ layer.linear.weight + it.gate(k) * m @ layer.relative.weight + layer.bias)
    it.check(h)


def test_madreg_rewards_the_gap_between_far_and_near_pairs():
    it = Literal(random_graph(40, 35), model="madreg", madgap_weight=0.5)
    h = torch.tensor(np.random.default_rng(0).normal(size=(40, 4))).float()
    distance = 1 - torch.cosine_similarity(h[:, None], h[None], dim=2)

    def mad(pairs):
        return ((distance * pairs).sum(1) / pairs.sum(1)).nanmean()

    gap = mad(it.hops >= 8) - mad((it.hops > 0) & (it.hops <= 3))
    torch.testing.assert_close(it.model.penalty(h, it.network.graph), -0.5 * gap)


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("residual", [False, True])
@pytest.mark.parametrize("norm", ["none", "layer", "batch"])
def test_norm_and_residual_around_a_layer(norm, residual, recipe):
    settings = {"norm": norm, "residual": residual, "recipe": recipe, "dropout": 0}
    it = Literal(random_graph(), model="gcn", layers=5, **settings)
    it.model.train()
    h, axis = it.model.encoder(it.x), int(norm == "layer")
    for k, block in enumerate(it.model.layers):
        layer, z = getattr(block, "branch", block), h
        if norm != "none" and (k or residual):
            z = (h - h.mean(axis, True)) / (h.var(axis, correction=0, keepdim=True) + 1e-5).sqrt()
            z, layer = z * layer.norm.weight + layer.norm.bias, layer.layer
        new = it.conv(k, z, layer)
        h = new if not residual else (h + 0.8 * new) / 1.8 if it.stable else h + new
    it.check(h)


def test_gcn_without_a_classifier_is_kipf_and_wellings():
    graph = random_graph(density=0.4)
    settings = {"classifier": False, "feature_scaling": "rows", "recipe": "paper"}
    it, x = Literal(graph, model="gcn", layers=2, **settings), graph.features.toarray()
    x = torch.nn.functional.normalize(torch.tensor(x).float(), p=1)
    first, last = it.model.layers
    it.check(it.a_hat @ it.conv(0, x, first) @ last.linear.weight + last.bias)
    assert torch.equal(*it.network())


def test_gpr_gnn_starts_as_appnp_and_sums_the_powers():
    graph = random_graph()
    starts = [Config(model=name, teleport=0.3) for name in ("appnp", "gprgnn")]
    torch.testing.assert_close(*(perturbed(graph, config, 0)().logits for config in starts))
    it = Literal(graph, model="gprgnn")
    powers = [it.a_hat.matrix_power(k) @ it.model.encoder(it.x) for k in range(4)]
    it.check(sum(w * z for w, z in zip(it.model.hop_weights, powers, strict=True)))
