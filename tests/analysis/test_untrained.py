from itertools import islice

import numpy as np
import pytest
from graphs import graphs, hop_table
from hypothesis import given
from hypothesis import strategies as st

from drej_core import Config, InputError, load_graph
from drej_core.analysis import mixing, reach, walks
from drej_core.analysis.field import field_by_layer
from drej_core.analysis.path_weights import path_weights
from drej_core.data.graph import build_graph

gates = st.floats(0.01, 1)
rate_sets = st.sets(st.integers(1, 3), min_size=1).map(sorted).map(tuple)


def literal_layer(graph, h, layer_gates, dilations, holds_scale=True):
    hops, out = hop_table(graph), np.zeros_like(h)
    for v in range(len(h)):
        for gate, rate in zip(layer_gates, dilations, strict=True):
            members = h[hops[v] == rate]
            mixed = h[v] + gate * members.mean(axis=0) if len(members) else h[v]
            out[v] += mixed / (1 + gate if holds_scale and len(members) else 1)
    return out / len(dilations)


@given(graphs, gates)
def test_mixing_is_the_literal_layer(graph, gate):
    h = graph.features
    for frame in mixing.mix(graph, h, gate, range(4)):
        np.testing.assert_allclose(frame, h, atol=1e-12)
        h = literal_layer(graph, h, [gate], [1])


@given(graphs, st.floats(0.1, 0.9))
def test_every_open_gate_leads_to_the_same_limit(graph, gate):
    layer = literal_layer(graph, np.eye(graph.num_nodes), [gate], [1])
    far = np.linalg.matrix_power(layer, 2**20) @ graph.features
    np.testing.assert_allclose(mixing.mixed_limit(graph, graph.features), far, atol=1e-7)


def test_a_gate_slows_the_mixing_and_only_a_shut_one_stops_it():
    graph = load_graph("karate")
    colours = np.eye(2)[graph.labels]
    plain, gated, shut = (
        [*islice(mixing.contrast(graph, colours, it), 1001)] for it in (1, 0.1, 0)
    )
    assert gated[0] == 1 and plain[20] < gated[60] and gated[-1] < 1e-4
    assert shut[-1] == pytest.approx(1)
    assert next(mixing.contrast(graph, np.full((34, 1), 0.3), 0.5)) == 0


def test_the_chain_ends_in_the_colour_of_its_first_node():
    chain = load_graph("chain")
    np.testing.assert_allclose(mixing.mixed_limit(chain, np.eye(4)), [[1, 0, 0, 0]] * 4, atol=1e-9)
    np.testing.assert_allclose(walks.stationary_distribution(chain, 3), [1, 0, 0, 0], atol=1e-9)


@given(gates, gates, gates)
def test_path_weights_are_equation_8(a, b, c):
    expected = [1, a + b + c, a * b + a * c + b * c, a * b * c]
    np.testing.assert_allclose(path_weights([[a], [b], [c]]), expected)


@given(rate_sets, st.integers(1, 3), st.booleans(), st.integers(0, 99))
def test_path_weights_are_what_layers_do_on_a_long_chain(dilations, layers, holds_scale, seed):
    table = np.random.default_rng(seed).random((layers, len(dilations)))
    n = layers * max(dilations) + 1
    chain = build_graph("chain", [(i, i + 1) for i in range(n - 1)], np.zeros(n), directed=True)
    h = np.eye(n)
    for row in table:
        h = literal_layer(chain, h, row, dilations, holds_scale)
    np.testing.assert_allclose(path_weights(table, dilations, holds_scale), h[-1, ::-1])


@given(graphs)
def test_the_stationary_distribution_is_where_a_long_walk_ends(graph):
    looped = hop_table(graph) <= 1
    far = np.linalg.matrix_power(looped / looped.sum(axis=1, keepdims=True), 2**20)
    np.testing.assert_allclose(walks.stationary_distribution(graph, 2), far[2], atol=1e-8)


@given(graphs, gates, rate_sets)
def test_overlaps_match_dense_layers(graph, gate, dilations):
    config, h = Config(layers=3, dilations=dilations), np.eye(graph.num_nodes)
    steps = [h]
    for _ in range(3):
        steps.append(literal_layer(graph, steps[-1], [gate] * len(dilations), dilations))
    shared = [np.minimum(step[0], step[1]).sum() for step in steps]
    np.testing.assert_allclose(walks.weight_overlap(graph, 0, 1, config, gate), shared, atol=1e-12)

    reached = np.array(steps) > 0
    first, second = (np.where(reached[-1, v], reached[:, v].argmax(axis=0), -1) for v in (0, 1))
    jaccard = [(step[0] & step[1]).sum() / (step[0] | step[1]).sum() for step in reached]
    np.testing.assert_allclose(reach.field_overlap(first, second, 3), jaccard)
    np.testing.assert_allclose(reach.field_overlap(first, second, 1), jaccard[:2])


@pytest.mark.parametrize(
    ("dilations", "layers", "skipped"),
    [((1, 2), 2, []), ((2,), 2, [1, 3]), ((1, 3), 1, [2]), ((1, 3), 2, [5])],
)
def test_holes_on_a_path(dilations, layers, skipped):
    path = build_graph("path", [(i, i + 1) for i in range(9)], np.zeros(10))
    field = field_by_layer(path, 0, Config(dilations=dilations))
    assert np.flatnonzero(reach.holes(field, np.arange(10), layers)).tolist() == skipped


def test_weights_by_distance():
    hops, weights = np.array([0, 2, 2, -1]), np.array([1.0, 2, 1, 4])
    shares = walks.by_distance(hops, weights)
    assert shares.tolist() == [1 / 8, 0, 3 / 8] and walks.mean_distance(shares) == 1.5
    assert walks.by_distance(hops, 0 * weights).tolist() == [0, 0, 0]
    assert walks.shared_weight(np.array([2.0, 2, 0]), np.array([0.0, 1, 3])) == 0.25


def test_bad_input_is_refused():
    graph = load_graph("chain")
    for call in (
        lambda: path_weights([[0.5, 0.5]], (1,)),
        lambda: path_weights([[1.5]]),
        lambda: mixing.mixing_matrix(graph, -0.1),
        lambda: walks.stationary_distribution(graph, 4),
    ):
        with pytest.raises(InputError):
            call()
