"""A run on a GPU is the run on the CPU, up to rounding."""

import numpy as np
import pytest
import torch
from graphs import graph_with_hubs, random_graph
from networks import VARIANTS, losses
from torch_geometric.nn import GATv2Conv

from drej_core import Config, load_graph, load_run, predict, register_layer, save_run, train, tune
from drej_core.analysis.recorder import record
from drej_core.nn import GraphDRejConv

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA GPU")

SWITCHES = [
    *({"aggregate": it} for it in ("sum", "max", "symmetric")),
    *({"pooling": it} for it in ("max", "min", "attention")),
    *({"norm": it} for it in ("layer", "batch")),
    *({"metric": it} for it in ("macro_f1", "roc_auc")),
    {"recipe": "paper"},
    {"residual": True},
    {"drop_edge": 0.3},
    {"fixed_gate": 0.2},
    {"max_ring_size": 2},
    {"batch_size": 2},
    {"weight_decay": 0.01},
]
GRAPHS = {
    "dense features": random_graph,
    "sparse features": lambda: random_graph(60, 90, features=300, density=0.02),
    "no features": lambda: random_graph(features=0),
    "hubs": graph_with_hubs,
}


@pytest.mark.parametrize("graph", GRAPHS)
@pytest.mark.parametrize("variant", VARIANTS + SWITCHES, ids=str)
def test_cuda_agrees_with_the_cpu(variant, graph):
    graph, config = GRAPHS[graph](), Config(max_epochs=3, rejection=True, **variant)
    cpu, cuda = (train(graph, config.but(device=it)) for it in ("cpu", "cuda"))
    assert losses(cuda) == pytest.approx(losses(cpu), rel=0.02)


def test_a_watched_run_is_saved_and_predicts_on_the_cpu(tmp_path):
    graph = load_graph("communities")
    run, snapshots = record(graph, Config(max_epochs=5, device="cuda"))
    save_run(run, tmp_path / "run.npz")
    found = predict(load_run(tmp_path / "run.npz"), graph)
    assert np.allclose(found.probabilities, run.probabilities, atol=1e-4)
    assert run.best_epoch in [it.epoch for it in snapshots]


def test_auto_gives_the_run_of_one_of_the_two():
    graph, config = random_graph(), Config(max_epochs=3)
    assert losses(train(graph, config.but(device="auto"))) == pytest.approx(
        losses(train(graph, config)), rel=0.02
    )


def test_a_plug_in_draws_from_its_own_generator():
    register_layer("gatv2", lambda inputs, outputs: GATv2Conv(inputs, outputs, dropout=0.5))
    graph, config = random_graph(), Config(model="gatv2", max_epochs=3, device="cuda")
    first = train(graph, config)
    torch.cuda.manual_seed(1)
    state = torch.cuda.get_rng_state()
    assert losses(train(graph, config)) == pytest.approx(losses(first), rel=1e-4)
    assert torch.equal(state, torch.cuda.get_rng_state())


def test_the_layer_moves_with_its_inputs():
    x, edges = torch.randn(30, 5), torch.randint(30, (2, 60))
    layer = GraphDRejConv(5, 4, dilations=(1, 2))
    expected = layer(x, edges)
    assert torch.allclose(layer.cuda()(x.cuda(), edges.cuda()).cpu(), expected, atol=1e-5)


def test_the_tuner_finds_the_ring_that_matters():
    assert 2 in tune(load_graph("opposites"), Config(device="cuda"), workers=2).recommended.rates
