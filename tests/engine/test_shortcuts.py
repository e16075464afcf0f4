"""What training does for speed changes no result: the node order, and sums through hubs."""

import gc
import weakref

import numpy as np
import pytest
import torch
from graphs import graph_with_hubs, hop_table, random_graph
from hypothesis import given, settings
from hypothesis import strategies as st
from networks import gradients, perturbed

from drej_core import Config, load_graph, train
from drej_core.data.graph import build_graph
from drej_core.nn.catalogue import MODELS
from drej_core.nn.network import recording
from drej_core.ops.operators import GraphOperators
from drej_core.ops.sparse import SparseMatrix, SparseProduct
from drej_core.structure.order import training_order
from drej_core.structure.rings import ring
from drej_core.training.budget import epoch_work, kernel_work
from drej_core.training.restore import trained_network

VARIANTS = [{"model": name} for name in MODELS]
VARIANTS += [
    {"dilations": (2, 3), "aggregate": "sum", "recipe": "paper"},
    {"aggregate": "max", "pooling": "attention"},
    {"max_ring_size": 3},
    {"aggregate": "symmetric"},
    {"model": "gcn", "rejection": True},
    {"model": "jk", "readout": "lstm"},
]


def in_training(graph):
    return GraphOperators(graph, for_training=True)


def states(graph, width=3):
    return torch.tensor(np.random.default_rng(0).normal(size=(graph.num_nodes, width))).float()


@settings(max_examples=12)
@given(st.integers(0, 999), st.booleans(), st.booleans(), st.booleans())
def test_sums_through_hubs_are_sums_over_the_ring(seed, directed, mean, fill_empty):
    graph = graph_with_hubs(700, seed, directed)
    order = training_order(graph)
    members = torch.tensor(hop_table(graph)[order][:, order] == 2).float()
    members += torch.diag(members.sum(1) == 0) * fill_empty
    if mean:
        members /= members.sum(1, keepdim=True).clamp(min=1)
    asked = 2, "mean" if mean else "sum", fill_empty
    ring, x = in_training(graph).ring(*asked), states(graph)
    assert ring.nbytes < GraphOperators(graph).ring(*asked).nbytes
    torch.testing.assert_close(ring.times(x), members @ x, atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(ring.transpose_times(x), members.T @ x, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("distance", [2, 3, 4])
def test_the_cost_estimate_counts_the_additions_that_training_makes(distance):
    graph = load_graph("cora")
    used = in_training(graph).ring(distance)
    made = len(used.right.columns) + len(used.left.columns)
    config = Config(layers=1, hidden=1, dilations=(distance,))
    assert epoch_work(graph, config) == pytest.approx(kernel_work(graph, made), rel=0.2)
    every_pair = kernel_work(graph, ring(graph, distance).nnz)  # a maximum cannot use hubs
    assert epoch_work(graph, config.but(aggregate="max")) == pytest.approx(every_pair, rel=0.1)


def test_the_cost_estimate_knows_what_a_model_leaves_out():
    graph = load_graph("communities")
    cheapest_first = [
        Config(model="labelprop", layers=50),
        *(Config(model=name) for name in ("sgc", "appnp", "mlp", "gcn", "graphdrej")),
    ]
    works = [epoch_work(graph, config) for config in cheapest_first]
    assert works == sorted(set(works))


def test_a_graph_without_hubs_keeps_its_plain_rings():
    assert isinstance(in_training(random_graph(3000, 6000)).ring(2), SparseMatrix)


@pytest.mark.parametrize("directed", [False, True])
def test_the_transpose_of_the_normalised_adjacency(directed):
    graph = graph_with_hubs(60, directed=directed)
    matrix, identity = in_training(graph).normalised, torch.eye(60)
    torch.testing.assert_close(matrix.transpose_times(identity), matrix.times(identity).T)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_the_network_in_training_order_is_the_plain_one(variant):
    graph, config = graph_with_hubs(), Config(**variant)
    assert isinstance(in_training(graph).ring(2), SparseProduct)
    results = []
    for for_training in (False, True):
        network = perturbed(graph, config, 0.1, for_training)
        logits, embedding = network(torch.tensor(network.graph.rows))
        loss = (logits * states(graph)).mean() + network.model.penalty(embedding, network.graph)
        results.append((logits, gradients(loss, network.model.parameters())))
    torch.testing.assert_close(*results, atol=2e-4, rtol=1e-3)


@pytest.mark.parametrize("features", [True, False])
@pytest.mark.parametrize("model", ["graphdrej-gate", "highway", "jk"])
def test_a_run_reports_its_nodes_in_the_graphs_order(model, features):
    graph = graph_with_hubs()
    if not features:
        graph = build_graph("", graph.edges, graph.labels)
    run = train(graph, Config(model=model, max_epochs=5))
    with (
        trained_network(graph, run) as plain,
        torch.no_grad(),
        recording(plain.node_gates) as gates,
        recording(plain.model.layers) as layers,
    ):
        logits, embedding = plain()
    assert np.allclose(run.embeddings, embedding, atol=1e-4)
    assert np.allclose(run.probabilities, logits.softmax(1), atol=1e-4)
    if model == "jk":  # layers that tie can swap their wins on a last digit
        assert np.isclose(run.layer_choice, plain.model.layer_shares(layers)).mean() > 0.99
    else:
        assert np.allclose(run.node_gates.reshape(-1, 400), torch.stack(gates).mean(2), atol=1e-4)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_a_pass_is_freed_without_the_garbage_collector(variant):
    network = perturbed(random_graph(), Config(**variant))
    network.model.train()
    gc.disable()
    try:
        embedding = network().embedding
        memory = weakref.ref(embedding.untyped_storage())
        assert memory() is not None
        del embedding
        assert memory() is None
    finally:
        gc.enable()


def test_every_way_to_spell_a_call_shares_one_cached_result():
    graph = random_graph()
    assert ring(graph, 2) is ring(graph, 2, None) is ring(graph, distance=2, max_size=None)
