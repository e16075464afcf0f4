"""What training does for speed changes no result: the node order, sums through hubs, the chain."""

import gc
import weakref

import numpy as np
import pytest
import torch
from gradients import gradients
from graphs import graph_with_hubs, hop_table, random_graph
from hypothesis import given, settings
from hypothesis import strategies as st

from drej_core import Config, load_graph, train
from drej_core.data.graph import build_graph
from drej_core.nn.catalogue import MODELS
from drej_core.nn.kit import Kit
from drej_core.nn.parts import Pass
from drej_core.nn.stack import Stack
from drej_core.ops.arrangement import training_order
from drej_core.ops.dense import affine
from drej_core.ops.dropout import dropout
from drej_core.ops.linear import gathered
from drej_core.ops.operators import looped_operator, ring_operator, ring_through_hubs
from drej_core.ops.sparse import SparseMatrix
from drej_core.structure.rings import ring
from drej_core.training.budget import epoch_work, kernel_work
from drej_core.training.trainer import trained_model

VARIANTS = [{"model": name} for name in MODELS]
VARIANTS += [
    {"dilations": (2, 3), "aggregate": "sum", "recipe": "paper"},
    {"aggregate": "max", "pooling": "attention"},
    {"max_ring_size": 3},
    {"model": "gcn", "rejection": True},
    {"model": "jk", "readout": "lstm"},
]


def network(graph, config, arranged=False):
    rng = np.random.default_rng(0)
    model = Stack(graph, config, rng, "cpu", arranged)
    for parameter in model.parameters():
        parameter.data += torch.tensor(rng.normal(0, 0.1, parameter.shape)).float()
    return model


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
    ring, x = ring_through_hubs(graph, 2, mean, fill_empty, "cpu"), states(graph)
    assert ring.nbytes < ring_operator(graph, 2, None, mean, fill_empty, "cpu", True).nbytes
    torch.testing.assert_close(ring.times(x), members @ x, atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(ring.transpose_times(x), members.T @ x, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("distance", [2, 3, 4])
def test_the_cost_estimate_counts_the_additions_that_training_makes(distance):
    graph = load_graph("cora")
    used = ring_through_hubs(graph, distance, True, False, "cpu")
    made = len(used.hub_sums.columns) + len(used.takes.columns)
    config = Config(layers=1, hidden=1, dilations=(distance,))
    assert epoch_work(graph, config) == pytest.approx(kernel_work(graph, made), rel=0.2)
    every_pair = kernel_work(graph, ring(graph, distance).nnz)  # a maximum cannot use hubs
    assert epoch_work(graph, config.but(aggregate="max")) == pytest.approx(every_pair, rel=0.1)


def test_a_graph_without_hubs_keeps_its_plain_rings():
    assert ring_through_hubs(random_graph(3000, 6000), 2, True, True, "cpu") is None


@pytest.mark.parametrize("directed", [False, True])
def test_the_transpose_of_the_normalised_adjacency(directed):
    graph = graph_with_hubs(60, directed=directed)
    matrix, identity = looped_operator(graph, True, "cpu", True), torch.eye(60)
    torch.testing.assert_close(matrix.transpose_times(identity), matrix.times(identity).T)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_the_arranged_network_is_the_plain_one(variant):
    graph, config = graph_with_hubs(), Config(**variant)
    assert ring_through_hubs(graph, 2, True, True, "cpu") is not None
    results = []
    for arranged, rows in ((False, slice(None)), (True, training_order(graph).argsort())):
        model = network(graph, config, arranged)
        embedding = model.embed(Pass())
        logits = model.classify(embedding[rows], Pass())
        loss = (logits.T * states(graph)).mean()
        if model.penalty is not None:
            loss = loss + model.penalty(embedding)
        results.append((logits, gradients(loss, list(model.parameters()))))
    torch.testing.assert_close(*results, atol=2e-4, rtol=1e-3)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_asking_for_some_nodes_gives_their_rows(variant):
    model, nodes = network(random_graph(), Config(**variant)), torch.tensor([17, 2, 9])
    weights = [it for name, it in model.named_parameters() if "classifier" not in name]
    both = model.embed(Pass(), nodes=nodes), model.embed(Pass())[nodes]
    torch.testing.assert_close(
        *((it, gradients(it.sin().sum(), weights)) for it in both), atol=1e-4, rtol=1e-4
    )


@pytest.mark.parametrize("rows", [50, 20_000])
@pytest.mark.parametrize("relu", [False, True])
def test_the_affine_map_on_small_and_large_states(rows, relu):
    rng = np.random.default_rng(0)
    h, w, b = (rng.normal(size=it).astype(np.float32) for it in ((rows, 16), (16, 16), 16))
    for weight, bias in ((w, b), (w.T, None)):
        expected = h @ weight + (0 if bias is None else bias)
        tensors = [None if it is None else torch.from_numpy(it) for it in (h, weight, bias)]
        found = affine(*tensors, relu)
        assert np.allclose(found, expected.clip(min=0) if relu else expected, atol=1e-4)


@pytest.mark.parametrize("features", [True, False])
@pytest.mark.parametrize("model", ["graphdrej-gate", "highway", "jk"])
def test_a_run_reports_its_nodes_in_the_graphs_order(model, features):
    graph = graph_with_hubs()
    if not features:
        graph = build_graph("", graph.edges, graph.labels)
    run, trace = train(graph, Config(model=model, max_epochs=5)), Pass(tracing=True)
    with torch.no_grad():
        plain = trained_model(graph, run)
        embedding = plain.embed(trace)
        probabilities = plain.classify(embedding, trace).softmax(0).T
    assert np.allclose(run.embeddings, embedding, atol=1e-4)
    assert np.allclose(run.probabilities, probabilities, atol=1e-4)
    if model == "jk":  # layers that tie can swap their wins on a last digit
        assert np.isclose(run.layer_choice, trace.layer_choice).mean() > 0.99
    else:
        assert np.allclose(run.node_gates.reshape(-1, 400), np.stack(trace.node_gates), atol=1e-4)


def test_the_graph_that_a_model_is_given_is_numbered_as_its_states():
    graph = graph_with_hubs(60, directed=True)
    kit = Kit(graph, Config(recipe="paper"), np.random.default_rng(0), "cpu", arranged=True)
    assert np.array_equal(kit.ring(1, mean=False) @ torch.eye(60), kit.graph.adjacency.toarray())
    assert np.allclose(kit.features @ torch.eye(12), kit.graph.features.toarray())
    nodes = [graph.index_of[name] for name in kit.graph.node_ids]
    assert nodes != sorted(nodes) and np.array_equal(kit.graph.labels, graph.labels[nodes])


def test_a_chain_with_dropout_has_autograds_gradients():
    graph = random_graph()
    model = network(graph, Config(model="gcn", recipe="paper", layers=4))
    weights = list(model.layers.parameters())
    ours = model.embed(Pass(np.random.default_rng(5)))

    rng, a_hat = np.random.default_rng(5), looped_operator(graph, True, "cpu", False)
    h = model.features.values
    for layer in model.layers:
        z = dropout(h, model.dropout, rng) @ layer.linear.weight
        h = (a_hat.times(torch.eye(24)) @ z + layer.linear.bias).relu()
    torch.testing.assert_close(ours, h)
    torch.testing.assert_close(*(gradients(it.sin().sum(), weights) for it in (ours, h)))


def test_the_maximum_for_other_devices_is_the_cpus():
    graph = random_graph()
    ring, x = SparseMatrix(graph.adjacency), states(graph)  # new, and first used for inference
    results = []
    for gather in (ring._max_on_cpu, ring._max_anywhere):
        with torch.inference_mode():
            unrecorded = gathered(gather, x.detach() * 1)
        largest = gathered(gather, x.requires_grad_())
        results.append((unrecorded, largest, gradients(largest.sin().sum(), [x])))
    torch.testing.assert_close(*results)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_a_pass_is_freed_without_the_garbage_collector(variant):
    model = network(random_graph(), Config(**variant))
    gc.collect()
    gc.disable()
    try:
        embedding = model.embed(Pass(np.random.default_rng(0)))
        memory = weakref.ref(embedding.untyped_storage())
        assert memory() is not None
        del embedding
        assert memory() is None
    finally:
        gc.enable()


def test_changing_in_place_what_a_backward_pass_needs_is_an_error():
    graph = random_graph()
    model = network(graph, Config())
    with pytest.raises(RuntimeError, match="inplace"):
        model.embed(Pass()).mul_(2).sum().backward()
    z = states(graph).requires_grad_() * 1
    mixed = model.gates.by_layer()[0][0].receive(looped_operator(graph, True, "cpu", False), z)
    z.mul_(2)
    with pytest.raises(RuntimeError, match="inplace"):
        mixed.sum().backward()
