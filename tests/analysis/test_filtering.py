import numpy as np
import pytest
from graphs import dense_largest_component, graph_with_hubs, graphs, hop_table
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from plotly.graph_objects import Figure

from drej_core import Config, load_graph, train
from drej_core.analysis import bottleneck, filtering
from drej_core.analysis.path_weights import effective_depth, path_weights
from drej_core.analysis.probe import trained_decay
from drej_core.analysis.walks import mean_distance
from drej_core.data.graph import build_graph
from drej_core.figures import spectra
from drej_core.figures.bottleneck import influence_across
from drej_core.figures.depth import effective_depth_figure
from drej_core.structure.spectrum import slowest_patterns, spectrum


def dense_energies(graph):
    """Â's eigenvalues below 1, and the share of the classes' energy at each."""
    nodes, matrix = dense_largest_component(graph)
    values, vectors = np.linalg.eigh(matrix)
    marks = np.eye(graph.num_classes)[graph.labels[nodes]] / np.sqrt(matrix.diagonal())[:, None]
    energies = np.square(vectors.T @ marks).sum(axis=1)[:-1]
    return values[:-1], energies / energies.sum()


@settings(max_examples=25, deadline=None, derandomize=True)
@given(graphs, st.sampled_from([None, 0.1, 1.0]))
def test_the_measured_decay_is_the_dense_one_and_stays_under_the_prediction(graph, gate):
    left = filtering.class_decay(graph, gate, 20)
    assume(left is not None)
    values, energies = dense_energies(graph)
    factors = values if gate is None else (1 + gate * values) / (1 + gate)
    expected = [np.sqrt(energies @ factors ** (2 * k)) for k in range(21)]
    np.testing.assert_allclose(left, expected, atol=1e-9)
    signal = filtering.class_signal(graph)
    np.testing.assert_allclose([signal.left(k, gate).sum() for k in range(21)], left**2, atol=1e-8)
    slowest = filtering.slowest_factor(spectrum(graph), gate)
    assert slowest == pytest.approx(np.abs(factors).max(), abs=1e-6)
    assert signal.noise_frequency == pytest.approx(1 - values.mean())


@pytest.mark.parametrize("name", ["communities", "opposites", "hubs"])
def test_the_classes_lie_where_a_full_decomposition_puts_them(name):
    graph = graph_with_hubs() if name == "hubs" else load_graph(name)
    values, energies = dense_energies(graph)
    hats = [np.interp(1 - values, filtering.FREQUENCIES, it) for it in np.eye(41)]
    signal = filtering.class_signal(graph)
    np.testing.assert_allclose(signal.left(0, None), np.array(hats) @ energies, atol=0.003)
    assert signal.exact
    if name != "hubs":
        assert (signal.mean_frequency < signal.noise_frequency) == (name == "communities")


def test_the_colours_fade_as_the_decay_says():
    graph = load_graph("karate")
    frames = filtering.averaged(graph, [[1.0], [0.0], [0.5]], 0.3, [0, 7])[..., 0]
    weights = graph.degrees + 1
    spread = [np.sqrt(np.cov(frame, aweights=weights, ddof=0)) for frame in frames]
    assert spread[1] / spread[0] == pytest.approx(filtering.class_decay(graph, 0.3, 7)[7], 1e-5)


def test_a_component_of_one_class_has_no_signal():
    graph = build_graph("apart", [(0, 1), (1, 2), (3, 4)], [0, 0, 0, 1, 1])
    assert filtering.class_signal(graph) is None is filtering.class_decay(graph, None, 4)


def test_a_trained_gcn_decays_at_about_the_predicted_rate_on_communities():
    graph = load_graph("communities")
    left = trained_decay(graph, train(graph, Config(model="gcn", layers=16, max_epochs=20)))
    assert (left[15] / left[7]) ** (1 / 8) == pytest.approx(spectrum(graph).slowest, abs=0.05)


def test_effective_depth_is_the_mean_length_of_the_paths():
    gates = np.random.default_rng(0).random((9, 1))
    assert effective_depth(gates) == pytest.approx(mean_distance(path_weights(gates, (1,), True)))


def test_bridges_and_dilation_let_more_across_and_a_gate_less_at_the_same_distance():
    narrow, wide = map(bottleneck.bottleneck_graph, (1, bottleneck.MOST_BRIDGES))
    assert hop_table(narrow)[bottleneck.LISTENER, -1] == hop_table(wide)[bottleneck.LISTENER, -1]
    heard = bottleneck.heard_across(narrow, 0.1, 8)
    step = (np.eye(20) + narrow.adjacency.toarray() / narrow.degrees[:, None]) / 2
    np.testing.assert_allclose(heard.plain[8], np.linalg.matrix_power(step, 8)[bottleneck.LISTENER])
    plain, gated, dilated = (bottleneck.far_share(it)[8] for it in heard)
    assert 10 * gated < plain < dilated / 10
    assert bottleneck.far_share(bottleneck.heard_across(wide, 0.1, 8).plain)[8] > 4 * plain


def test_relay_needs_reach_which_dilation_gives_and_small_gates_withhold():
    graph = load_graph("relay")

    def score(**settings):
        return train(graph, Config(**settings)).val_score

    assert score(layers=5, dilations=(1,), rejection=False) < 0.35
    assert score(layers=2, dilations=(3,)) > 0.7
    assert score(layers=20, dilations=(1,), rejection=False) > 0.65
    assert score(layers=20, dilations=(1,), fixed_gate=0.2) < 0.35


def test_the_figures_hold_their_data_and_plotly_accepts_them():
    graph = load_graph("karate")
    found, signal = spectrum(graph), filtering.class_signal(graph)
    left = filtering.class_decay(graph, None, 8)
    heard = bottleneck.heard_across(bottleneck.bottleneck_graph(), 0.1, 8)
    made = [
        spectra.decay_by_layer(found, {None: left, 0.5: None}, 8, [0, 4, 8]),
        spectra.filter_response(signal, [1, 2, 3], 0.25),
        spectra.signal_by_frequency(signal, 3, 0.25),
        spectra.trained_decay_by_layer(found, left),
        influence_across(heard, 0.1),
        effective_depth_figure({Config(layers=2): [np.full((2, 2), 0.25)], Config(layers=4): []}),
    ]
    for figure in made:
        assert Figure(figure.to_dict()).layout.meta["description"]
    assert made[0].data[1].y[8] == pytest.approx(0.896**8, rel=0.01)
    gated = made[1].data[2]
    np.testing.assert_allclose(gated.y, ((1 + 0.25 * (1 - gated.x)) / 1.25) ** 3, atol=1e-4)
    assert made[-1].data[-1].y == pytest.approx([0.4])
    paint = spectra.pattern_paint(graph, slowest_patterns(graph), 0, np.arange(34))
    assert abs(np.corrcoef(paint.index, graph.labels)[0, 1]) > 0.8


def test_a_gate_is_said_to_speed_the_decay_where_it_does():
    edges = [(left, right) for left in range(20) for right in range(20, 45)]
    sides = build_graph("sides", edges, [0] * 20 + [1] * 25)
    for graph, faster in ((sides, True), (load_graph("karate"), False)):
        gated, plain = (filtering.class_decay(graph, it, 8)[-1] for it in (0.25, None))
        assert (gated < plain) == faster
        assert ("speeds" in spectra.gate_sentence(spectrum(graph), 0.25)) == faster
