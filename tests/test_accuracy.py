"""Quick versions of benchmarks/accuracy.py."""

from statistics import fmean

import pytest

from drej_core import Config, load_graph, train
from drej_core.nn.catalogue import MODELS


def accuracy(dataset, seeds=1, **settings):
    graph = load_graph(dataset)
    return fmean(train(graph, Config(seed=seed, **settings)).test_accuracy for seed in range(seeds))


def test_two_layers_on_cora():
    assert accuracy("cora", 5, layers=2) >= 0.84


def test_two_layers_on_citeseer(public_data):
    assert accuracy("citeseer", 5, layers=2) >= 0.72


def test_64_layers_on_cora():
    assert accuracy("cora", layers=64, dilations=[1]) >= 0.83


def test_rejection_rescues_32_layers_on_communities():
    deep = {"layers": 32, "dilations": [1]}
    assert accuracy("communities", **deep) >= 0.94
    assert accuracy("communities", rejection=False, **deep) <= 0.5
    shallow_mlp = accuracy("communities", 3, model="mlp", layers=2)
    assert accuracy("communities", 3, model="mlp", **deep) == pytest.approx(shallow_mlp, abs=0.05)


@pytest.mark.parametrize("rejection", [False, True])
@pytest.mark.parametrize("model", [name for name in MODELS if name not in ("mlp", "labelprop")])
def test_every_baseline_gets_a_fair_run(model, rejection):
    assert accuracy("cora", model=model, rejection=rejection) >= 0.76


def test_the_gates_tell_which_rate_to_drop():
    near, far = train(load_graph("opposites"), Config(dilations=(1, 2))).gates.T
    assert near.max() < 0.2 and far.min() > 0.9


def test_dense_features_far_from_zero(public_data):
    assert accuracy(public_data / "user_files" / "amazon_photo.npz", max_epochs=60) >= 0.93


def test_without_features_only_the_edges_tell_the_classes(public_data):
    folder = public_data / "user_files" / "lastfm"
    graph = load_graph(edges=folder / "edges.csv", nodes=folder / "target.csv")
    assert train(graph, Config(model="mlp", layers=2)).test_accuracy <= 0.25
    assert train(graph, Config(dilations=[1])).test_accuracy >= 0.795
