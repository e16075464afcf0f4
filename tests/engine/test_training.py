import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
from graphs import random_graph
from networks import VARIANTS

from drej_core import Config, InputError, Trainer, load_graph, train
from drej_core.data.graph import build_graph
from drej_core.data.splits import split_nodes
from drej_core.errors import DivergedError
from drej_core.nn.catalogue import MODELS
from drej_core.nn.network import build_network
from drej_core.ops.dropout import dropout
from drej_core.training.restore import trained_network


def same_weights(one, other):
    return all(np.array_equal(one.weights[name], other.weights[name]) for name in one.weights)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_every_model_trains_at_any_depth_and_leaves_torchs_generator_alone(variant):
    graph, state = random_graph(), torch.get_rng_state()
    for layers, recipe, rejection in [
        (1, "stable", True),
        (1, "paper", False),
        (128, "stable", False),
        (40, "paper", True),
    ]:
        config = Config(layers=layers, recipe=recipe, rejection=rejection, max_epochs=2, **variant)
        run = train(graph, config)
        assert run.gates.shape == (layers, len(config.rates))
        assert run.probabilities.sum(axis=1) == pytest.approx(1, abs=1e-5)
        assert np.array_equal(run.predictions, run.probabilities.argmax(axis=1))
    assert torch.equal(state, torch.get_rng_state())


def test_the_same_seed_gives_the_same_run_whatever_else_runs():
    graph, config = load_graph("cora"), Config(max_epochs=6)
    alone = train(graph, config)

    def disturbed(seed):
        torch.manual_seed(seed)
        torch.set_num_threads(2)
        with torch.no_grad():
            return train(graph, config.but(seed=seed))

    with ThreadPoolExecutor(3) as threads:
        runs = list(threads.map(disturbed, [0, 1, 0]))
    assert [same_weights(alone, run) for run in runs] == [True, False, True]


@pytest.mark.parametrize("model", ["graphdrej", "madreg"])
def test_test_labels_influence_nothing(model):
    graph, config = load_graph("communities"), Config(model=model, patience=3)
    run = train(graph, config)
    labels = graph.labels.copy()
    labels[run.split.test] = (labels[run.split.test] + 1) % graph.num_classes
    other = train(replace(graph, labels=labels), config)
    assert same_weights(run, other) and run.epochs == other.epochs
    assert other.test_accuracy < 0.3 < run.test_accuracy


def test_the_split_is_20_40_40_of_the_labelled_nodes():
    labels = np.r_[np.arange(100) % 2, [-1] * 10]
    split = split_nodes(build_graph("few", [], labels), 3)
    assert list(map(len, split)) == [20, 40, 40]
    assert sorted(np.concatenate(split)) == list(range(100))


@pytest.mark.parametrize("seed", [0, 42])
def test_labels_dealt_with_the_same_seed_do_not_bend_the_split(seed):
    labels = np.zeros(2000, int)
    labels[np.random.default_rng(seed).permutation(2000)[:200]] = 1
    for nodes in split_nodes(build_graph("dealt", [], labels), seed):
        assert labels[nodes].mean() == pytest.approx(0.1, abs=0.04)


def test_early_stopping_follows_section_6_3():
    graph = load_graph("communities")
    run = train(graph, Config(patience=5))
    losses, scores = np.array([(it.val_loss, it.val_accuracy) for it in run.history]).T
    improved = [
        k
        for k in range(1, run.epochs)
        if losses[k] < losses[:k].min() or scores[k] > scores[:k].max()
    ]
    assert run.epochs == improved[-1] + 1 + 5 and np.diff(improved).max() <= 5
    assert run.val_accuracy == scores.max()
    right = run.predictions == graph.labels
    assert (run.val_accuracy, run.test_accuracy) == tuple(right[it].mean() for it in run.split[1:])
    with trained_network(graph, run) as network:
        restored = network().embedding.detach().numpy()
    assert np.allclose(restored, run.embeddings, atol=1e-5)


def test_looking_at_a_run_does_not_change_it():
    graph, config = load_graph("opposites"), Config(max_epochs=30)
    trainer = Trainer(graph, config)
    for _ in trainer:
        trainer.result()
    assert trainer.history[-1].val_loss == train(graph, config).history[-1].val_loss


def test_our_adam_is_torchs_adam():
    graph = random_graph()
    config = Config(recipe="paper", dropout=0, weight_decay=0.01)
    ours, network = Trainer(graph, config), build_network(graph, config, np.random.default_rng(0))
    theirs, gates = network.model, [it.logits for it in network.gates]
    theirs.load_state_dict(ours.model.state_dict())
    weights = [p for name, p in theirs.named_parameters() if "gates" not in name]
    groups = [{"params": weights, "weight_decay": 0.01}, {"params": gates}]
    adam, nodes = torch.optim.Adam(groups, 0.01), ours.split.train
    for _ in range(10):
        ours.step()
        adam.zero_grad()
        logits = network().logits[nodes]
        torch.nn.functional.cross_entropy(logits, torch.tensor(graph.labels[nodes])).backward()
        adam.step()
    torch.testing.assert_close(ours.model.state_dict(), theirs.state_dict(), atol=1e-4, rtol=1e-3)


def test_batches_take_more_steps_in_an_epoch():
    graph, config = load_graph("communities"), Config(max_epochs=1)
    whole, large, small = (train(graph, config.but(batch_size=it)) for it in (None, 120, 8))
    assert same_weights(whole, large)
    assert small.best.train_accuracy > whole.best.train_accuracy + 0.15


def test_held_gates_lie_between_off_and_learned():
    graph, config = load_graph("communities"), Config(max_epochs=5)
    assert (train(graph, config.but(fixed_gate=0.25)).gates == 0.25).all()
    off = train(graph, config.but(rejection=False))
    assert same_weights(train(graph, config.but(fixed_gate=1)), off)


def test_per_node_gates_and_layer_choices_are_reported():
    graph, config = random_graph(), Config(max_epochs=3)
    gated = train(graph, config.but(model="graphdrej-gate"))
    assert np.allclose(gated.node_gates.mean(axis=2), gated.gates)
    assert train(graph, config.but(model="highway")).node_gates.shape == (2, 1, 24)
    assert train(graph, config.but(model="jk")).layer_choice.sum(axis=1) == pytest.approx(1)


def test_dropout_keeps_the_mean():
    dropped = dropout(torch.ones(100_000), 0.2, np.random.default_rng(0))
    assert dropped.unique().tolist() == [0, 1.25]
    assert float(dropped.mean()) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("density", [1.0, 0.2])
def test_the_units_of_features_do_not_matter(density):
    graph = random_graph(60, 90, features=8, density=density)
    x = graph.features if density == 1 else graph.features.toarray()
    x[:, 0] = np.random.default_rng(0).normal(size=60)
    rescaled = x * np.logspace(-6, 9, 8)
    rescaled[:, 0] += 2000 * 1e-6
    plain, scaled = (
        train(build_graph("", graph.edges, graph.labels, it), Config(max_epochs=5))
        for it in (x, rescaled)
    )
    assert np.allclose(plain.probabilities, scaled.probabilities, atol=1e-3)


@pytest.mark.parametrize("nodes", [24, 16_000])
def test_a_weight_that_is_not_a_number_ends_the_run(nodes):
    trainer = Trainer(random_graph(nodes, nodes), Config(model="gcn"))
    trainer.model.layers[1].linear.weight.data.fill_(np.nan)
    with pytest.raises(DivergedError, match="diverged at epoch 1"):
        trainer.step()


def test_the_reported_losses_are_cross_entropies():
    graph = random_graph()
    run = train(graph, Config(max_epochs=3))
    losses = -np.log(run.probabilities[np.arange(24), graph.labels])
    expected = losses[run.split.train].mean(), losses[run.split.val].mean()
    assert (run.best.train_loss, run.best.val_loss) == pytest.approx(expected, rel=1e-5)


def test_refusals_name_their_cause():
    with pytest.raises(DivergedError, match="diverged at epoch 1"):
        train(load_graph("communities"), Config(layers=128, aggregate="sum", fixed_gate=1))
    with pytest.raises(InputError, match="at least 3 labelled nodes"):
        train(build_graph("", [(0, 1)], [0, 1, -1]))
    with pytest.raises(InputError, match="GB of memory"):
        train(load_graph("cora"), Config(layers=128, hidden=1024))


@pytest.mark.parametrize("recipe", ["paper", "stable"])
@pytest.mark.parametrize("model", ["graphdrej", "graphdrej-gate"])
@pytest.mark.parametrize("aggregate", ["mean", "sum", "max"])
def test_a_rate_whose_rings_are_all_empty(aggregate, model, recipe):
    config = Config(model=model, aggregate=aggregate, recipe=recipe, dilations=(1, 6), max_epochs=3)
    gates = train(load_graph("karate"), config).history[-1].gates
    assert np.isfinite(gates).all()


@pytest.mark.parametrize("recipe", ["paper", "stable"])
@pytest.mark.parametrize("model", MODELS)
def test_a_graph_without_edges_trains(model, recipe):
    graph = build_graph("", [], np.arange(12) % 2)
    assert train(graph, Config(model=model, recipe=recipe, max_epochs=1)).epochs == 1


@pytest.mark.parametrize("recipe", ["paper", "stable"])
def test_without_features_the_mlp_learns_nothing_from_the_edges(recipe):
    edges, labels = random_graph(60, 90).edges, np.arange(60) % 3
    config = Config(model="mlp", recipe=recipe, dropout=0, max_epochs=5)
    linked, bare = (train(build_graph("", it, labels), config) for it in (edges, []))
    np.testing.assert_allclose(linked.probabilities, bare.probabilities, atol=1e-4)


def test_a_frozen_layer_stays_as_it_is_and_the_others_learn():
    trainer = Trainer(random_graph(), Config(weight_decay=0.01))
    trainer.step()
    trainer.model.layers[0].requires_grad_(False)
    before = {name: it.clone() for name, it in trainer.model.state_dict().items()}
    trainer.step()
    for name, now in trainer.model.state_dict().items():
        assert torch.equal(now, before[name]) == name.startswith("layers.0."), name


def test_hooks_fire_in_training_and_then_in_evaluation():
    trainer, modes = Trainer(random_graph(), Config()), []
    for module in (trainer.model.layers[1], trainer.model):
        module.register_forward_hook(lambda module, *_: modes.append(module.training))
    trainer.step()
    assert modes == [True, True, False, False]


def test_an_epoch_can_be_taken_a_batch_at_a_time():
    graph, config = random_graph(60, 90), Config(batch_size=5, max_epochs=1)
    trainer = Trainer(graph, config)
    assert [trainer.advance() is None for _ in range(3)] == [True, True, False]
    assert same_weights(trainer.result(), train(graph, config))


def test_training_leaves_the_callers_process_as_it_was():
    script = """
import ctypes, random, sys, warnings
import numpy, scipy.sparse.csgraph, scipy.special, torch

def state():
    drawn = random.getstate(), numpy.random.get_state()[1].tolist(), torch.get_rng_state().tolist()
    return drawn, list(warnings.filters), torch.get_num_threads(), sys.float_info.min / 2

torch.set_num_threads(2)
ctypes.CDLL = None  # the allocator is reached through it
from drej_core import Config, load_graph, train
for flush in (True, False):
    torch.set_flush_denormal(flush)
    before = state()
    for model in ("graphdrej", "sage", "gat"):
        train(load_graph("communities"), Config(model=model, max_epochs=2))
    assert state() == before
"""
    done = subprocess.run([sys.executable, "-W", "error", "-c", script], capture_output=True)
    assert (done.returncode, done.stderr.decode()) == (0, "")


def test_a_callers_own_gradients_leave_training_as_it_was():
    graph, config = random_graph(), Config(max_epochs=4)
    trainer = Trainer(graph, config)
    for epoch in trainer:
        trainer.network().logits.sum().backward()
        if epoch.number == 2:
            trainer.model.zero_grad()
    expected = train(graph, config).history
    assert [it.val_loss for it in trainer.history] == [it.val_loss for it in expected]
