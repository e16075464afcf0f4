"""Schedules, DropEdge and the other switches on the stack."""

import numpy as np
import pytest
import torch
from graphs import hop_table, random_graph
from hypothesis import given
from hypothesis import strategies as st

from drej_core import Config, InputError, Trainer, load_graph, train
from drej_core.analysis.field import field_by_layer
from drej_core.analysis.mixing import mixing_matrix
from drej_core.analysis.walks import weight_overlap
from drej_core.nn.catalogue import MODELS
from drej_core.ops.operators import GraphOperators
from drej_core.ops.thinning import ThinnedOperators
from drej_core.settings import as_text
from drej_core.training.restore import trained_network
from drej_core.training.storage import decode_run, encode_run

schedules = st.lists(st.sets(st.integers(1, 4), min_size=1, max_size=2), min_size=1, max_size=3)


@pytest.mark.parametrize(
    ("given_as", "text"),
    [
        ("1/2/4", "1/2/4"),
        ("2, 1 / 4", "1,2/4"),
        ([[1], [2], [1], [2]], "1/2"),
        ("1,2/2,1", "1,2"),
        ([1, (2, 3)], "1/2,3"),
    ],
)
def test_a_schedule_has_one_spelling(given_as, text):
    config = Config(dilations=given_as)
    assert as_text(config.dilations) == text and config == Config(dilations=text)


@pytest.mark.parametrize("text", ["1//2", "1/", "0/1", "1/x"])
def test_a_bad_schedule_is_refused(text):
    with pytest.raises(InputError, match="schedule"):
        Config(dilations=text)


def test_a_schedule_repeats_and_its_gates_stand_under_their_rates():
    config = Config(layers=3, dilations="1,2/4", max_epochs=2)
    run = decode_run(encode_run(train(random_graph(), config)))
    assert (run.config, config.rates) == (config, (1, 2, 4))
    assert (~np.isnan(run.gates)).tolist() == [[1, 1, 0], [0, 0, 1], [1, 1, 0]]


@given(schedules, st.integers(1, 7), st.integers(0, 99))
def test_a_schedules_field_and_walk_are_the_products_of_its_layers(schedule, layers, seed):
    graph, config = random_graph(40, 42, seed), Config(dilations=schedule, layers=layers)
    hops, node = hop_table(graph), int(graph.degrees.argmax())
    field, reach, weights = field_by_layer(graph, node, config), np.eye(40), np.eye(40)
    for depth, rates in enumerate(config.schedule, start=1):
        reach = np.isin(hops, (0, *rates)) @ reach
        weights = mixing_matrix(graph, 0.5, rates) @ weights
        assert np.array_equal((field >= 0) & (field <= depth), reach[node] > 0)
    others = hops[node].argsort()[1:4]
    shared = [weight_overlap(graph, node, other, config, 0.5)[-1] for other in others]
    assert np.allclose(shared, np.minimum(weights[node], weights[others]).sum(axis=1))


def test_dropped_edges_go_both_ways_and_the_rest_is_normalised_again():
    graph = random_graph(200, 1000)
    thinned = ThinnedOperators(GraphOperators(graph), 0.3, np.random.default_rng(0))
    kept, eye = torch.tensor(thinned.adjacency.toarray()).float(), torch.eye(200)
    assert torch.equal(kept, kept.T) and (kept.numpy() <= graph.adjacency.toarray()).all()
    assert float(kept.sum()) / graph.adjacency.nnz == pytest.approx(0.7, abs=0.05)
    degrees = kept.sum(1) + 1
    torch.testing.assert_close(
        thinned.normalised(eye), (kept + eye) / degrees.outer(degrees).sqrt()
    )
    torch.testing.assert_close(thinned.ring(1, "sum")(eye), kept)
    far, whole = thinned.ring(2, "sum")(eye).numpy(), hop_table(graph) == 2
    assert (far <= whole).all() and far.sum() / whole.sum() == pytest.approx(0.7, abs=0.05)


@pytest.mark.parametrize(
    "switch",
    [{"norm": "layer"}, {"norm": "batch"}, {"residual": True}, {"drop_edge": 0.3}],
    ids=str,
)
@pytest.mark.parametrize("model", MODELS)
def test_a_switch_changes_each_model_that_it_fits_and_validation_sees_the_whole_graph(
    model, switch
):
    graph, plain = random_graph(40, 80), Config(model=model, max_epochs=4, rejection=True)
    config = plain.but(**switch)
    assert (config != plain) == plain.reads(*switch)
    run = train(graph, config)
    assert np.array_equal(run.probabilities, train(graph, plain).probabilities) == (config == plain)
    with trained_network(graph, run) as network, torch.no_grad():
        chances = network().logits.softmax(1).numpy()
    loss = -np.log(chances[run.split.val, graph.labels[run.split.val]]).mean()
    assert loss == pytest.approx(run.best.val_loss, rel=1e-3)


def test_own_weights_can_subtract_unlike_neighbours():
    graph, config = load_graph("opposites"), Config(dilations=[1], recipe="paper", layers=2)
    shared, own = (train(graph, config.but(kernel_weights=it)) for it in ("shared", "own"))
    assert own.val_accuracy > shared.val_accuracy + 0.1


def test_the_square_weights_can_have_a_decay_of_their_own():
    config = Config(model="gcnii", recipe="paper", weight_decay=0.25, layer_decay=0.5)
    adam = Trainer(random_graph(), config)._adam
    assert (adam.decay == 0.5).sum() == 3 * 16 * 16 and set(adam.decay.tolist()) == {0.25, 0.5}


def test_hop_weights_are_learned_and_saved():
    run = decode_run(encode_run(train(random_graph(), Config(model="gprgnn", max_epochs=5))))
    assert np.array_equal(run.hop_weights, run.weights["hop_weights"])
    assert not np.allclose(run.history[0].hop_weights, run.history[-1].hop_weights)


def test_the_features_can_have_a_dropout_of_their_own():
    network = Trainer(random_graph(), Config(dropout=0.5, input_dropout=0)).network
    (logits, embedding), again = network(), network()
    assert torch.equal(embedding, again.embedding) and not torch.equal(logits, again.logits)
