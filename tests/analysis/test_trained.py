import json
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
import torch
from graphs import random_graph
from networks import dense_features
from scipy import sparse

from drej_core import Config, load_graph, train
from drej_core.analysis import influence as influence_module
from drej_core.analysis.diagnosis import Evidence, diagnose, gather_evidence
from drej_core.analysis.field import field_by_layer
from drej_core.analysis.influence import influence
from drej_core.analysis.probe import probe
from drej_core.analysis.smoothness import effective_rank, mad
from drej_core.data.generate import generate_graph
from drej_core.data.graph import build_graph
from drej_core.nn.catalogue import MODELS
from drej_core.training.restore import trained_network

EVERY_MODEL = [
    *({"model": name} for name in MODELS),
    {"model": "jk", "readout": "lstm"},
    {"model": "resgcn", "neighbours": "knn"},
    {"aggregate": "max", "pooling": "attention"},
    {"recipe": "paper", "rejection": False},
]


def quick_run(graph, **settings):
    return train(graph, Config(**{"hidden": 6, "max_epochs": 3} | settings))


@pytest.mark.parametrize("density", [0.3, 1.0])
@pytest.mark.parametrize("settings", EVERY_MODEL, ids=str)
def test_influence_is_the_sum_over_the_full_jacobian(settings, density, monkeypatch):
    monkeypatch.setattr(influence_module, "_CHUNK_VALUES", 20)
    graph = random_graph(density=density)
    run, node = quick_run(graph, **settings), int(graph.degrees.argmax())
    with trained_network(graph, run) as it:
        jacobian = torch.autograd.functional.jacobian(
            lambda x: it.model(x, it.graph).embedding[node], dense_features(it)
        )
    expected = jacobian.abs().sum(dim=(0, 2)).numpy()
    found = influence(graph, run, node)
    assert expected.any() and not found.sampled
    np.testing.assert_allclose(found.scores, expected, rtol=1e-3, atol=1e-6)


@pytest.mark.parametrize("dilations", [(1,), (2,), (1, 3), "1/3", "2,3/1"])
@pytest.mark.parametrize("largest_ring", [None, 2])
def test_influence_fills_the_field_and_is_zero_outside(dilations, largest_ring):
    graph = random_graph(nodes=80, edges=90)
    run = quick_run(graph, layers=2, dilations=dilations, hidden=16, max_ring_size=largest_ring)
    for node in range(8):
        field = field_by_layer(graph, node, run.config) >= 0
        assert not field.all()
        np.testing.assert_array_equal(influence(graph, run, node).scores > 0, field)


def test_a_wide_state_is_sampled_and_says_so(monkeypatch):
    graph = random_graph()
    run = quick_run(graph, hidden=128)
    estimate = influence(graph, run, 0)
    monkeypatch.setattr(influence_module, "MOST_OUTPUTS", 128)
    exact = influence(graph, run, 0)
    assert estimate.sampled and not exact.sampled
    np.testing.assert_allclose(estimate.scores, exact.scores, rtol=0.25)


@pytest.mark.parametrize("settings", EVERY_MODEL, ids=str)
def test_every_model_has_a_finite_profile(settings):
    profile = probe(graph := random_graph(), quick_run(graph, **settings))
    for name in ("energy", "mad", "madgap", "rank", "activation", "dead", "gradient"):
        values = getattr(profile, name)
        assert values.shape == (3,) and np.isfinite(values).all(), name


def test_the_last_layer_of_a_profile_describes_the_embeddings():
    graph = load_graph("karate")
    run = quick_run(graph, recipe="paper", layers=6)
    profile, h, nodes = probe(graph, run), run.embeddings, run.split.train
    assert profile.madgap is None
    assert profile.mad[-1] == pytest.approx(mad(graph, h))
    assert profile.rank[-1] == pytest.approx(effective_rank(h))
    assert profile.activation[-1] == pytest.approx(np.linalg.norm(h) / 34**0.5, rel=1e-5)
    assert 0 < profile.dead[-1] == pytest.approx(np.mean([not unit.any() for unit in h.T]))
    errors = (run.probabilities - np.eye(2)[graph.labels])[nodes] / len(nodes)
    gradient = errors @ run.weights["classifier.weight"].T
    assert profile.gradient[-1] == pytest.approx(np.linalg.norm(gradient), rel=1e-4)


def test_a_large_sparse_graph_needs_nothing_dense():
    n, rng = 30_000, np.random.default_rng(0)
    words = sparse.random_array((n, 20_000), density=2e-4, rng=rng)
    graph = build_graph("large", rng.integers(n, size=(3 * n, 2)), np.arange(n) % 2, words)
    run = quick_run(graph, model="gcn", hidden=4, max_epochs=1)
    tracemalloc.start()
    profile, found = probe(graph, run), influence(graph, run, int(graph.degrees.argmax()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 * 2**20
    assert profile.madgap_sampled and found.scores.any()


@pytest.mark.parametrize(
    ("name", "settings", "verdict"),
    [
        ("cora", {"model": "gcn", "recipe": "paper"}, "never trained"),
        ("communities", {"model": "gcn"}, "smoothed"),
        ("communities", {"model": "gcn", "seed": 1}, "smoothed"),
        ("communities", {"model": "mlp", "recipe": "paper"}, "never trained"),
        ("communities", {"dilations": (1,)}, "healthy"),
        ("communities", {"model": "mlp"}, "healthy"),
    ],
)
def test_the_verdict_on_32_layers(name, settings, verdict):
    assert diagnose(load_graph(name), Config(layers=32, **settings), 1).verdict == verdict


def test_pairnorms_constant_does_not_pass_for_smoothing():
    graph = load_graph("communities")
    profile = probe(graph, quick_run(graph, model="pairnorm", layers=8, hidden=16))
    # PairNorm holds the spread, so the measure holds too. The last layer's ReLU cuts some off.
    assert profile.centred_mad[:-1] == pytest.approx(profile.centred_mad[0], rel=0.15)
    assert profile.centred_mad[-1] < profile.centred_mad[0]
    assert profile.mad[-1] > 2 * profile.mad[0]


def test_depth_is_not_blamed_where_there_is_nothing_to_learn():
    graph = generate_graph(300, within=0.25, shift=0)
    assert diagnose(graph, Config(model="gcn", layers=16), 1).verdict == "unclear"


def test_evidence_survives_json():
    evidence = gather_evidence(random_graph(), Config(layers=4, max_epochs=3))
    assert Evidence(**json.loads(json.dumps(evidence._asdict()))) == evidence
    assert len(evidence.gradient["mlp"]) == 4 and len(evidence.fit["shallow"]) == 3


def test_what_needs_no_network_loads_no_torch():
    modules = "circles, diagnosis, filtering, path_weights, picks, reach, walks"
    code = f"import sys; from drej_core.analysis import {modules}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_without_features_influence_is_that_of_each_nodes_learned_vector():
    graph = load_graph("karate")
    run = quick_run(graph, model="gcn", recipe="paper")
    with trained_network(graph, run) as it:
        jacobian = torch.autograd.functional.jacobian(
            lambda vectors: torch.func.functional_call(
                it.model, {"layers.0.linear.weight": vectors}, (it.features, it.graph)
            ).embedding[0],
            it.model.layers[0].linear.weight,
        )
    expected = jacobian.abs().sum(dim=(0, 2))
    np.testing.assert_allclose(influence(graph, run, 0).scores, expected, rtol=1e-3, atol=1e-6)
