from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from graphs import graphs, hop_table, random_graph, to_networkx
from hypothesis import given
from hypothesis import strategies as st

from drej_core import InputError, load_graph
from drej_core.analysis.smoothness import (
    centred_states,
    dirichlet_energy,
    effective_rank,
    mad,
    madgap,
    madgap_is_sampled,
)
from drej_core.data.graph import build_graph


def states(graph, seed):
    """With some zero rows."""
    rng = np.random.default_rng(seed)
    return rng.normal(size=(graph.num_nodes, 4)) * (rng.random((graph.num_nodes, 1)) < 0.8)


def distance(a, b):
    if not (a.any() and b.any()):
        return float(a.any() or b.any())
    return 1 - a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@given(graphs, st.integers(0, 99))
def test_energy_is_the_literal_formula(graph, seed):
    h = states(graph, seed)
    looped = nx.to_numpy_array(to_networkx(graph)) + np.eye(graph.num_nodes)
    sizes = looped.sum(axis=1)
    gaps = sum(np.sum((h[u] - h[v]) ** 2) for u, v in graph.edges)
    assert dirichlet_energy(graph, h) == pytest.approx(gaps / (sizes @ (h**2).sum(axis=1)))
    laplacian = np.eye(len(h)) - looped / np.sqrt(np.outer(sizes, sizes))
    rayleigh = np.trace(h.T @ laplacian @ h) / np.sum(h**2)
    assert dirichlet_energy(graph, h, symmetric=True) == pytest.approx(rayleigh)


def test_each_energy_vanishes_at_its_own_limit_alone():
    graph = load_graph("karate")
    equal, by_degree = np.ones((34, 2)), np.sqrt(graph.degrees + 1)[:, None] * [1, 2]
    assert dirichlet_energy(graph, equal) < 1e-12 < 0.01 < dirichlet_energy(graph, by_degree)
    assert dirichlet_energy(graph, by_degree, True) < 1e-12
    assert dirichlet_energy(graph, equal, True) > 0.01


@given(graphs, st.integers(0, 99))
def test_mad_and_madgap_are_the_literal_means(graph, seed):
    h, hops = states(graph, seed), hop_table(graph)
    pairs = permutations(range(len(h)), 2)
    linked = [distance(h[u], h[v]) for u, v in pairs if np.isfinite(hops[u, v])]
    assert mad(graph, h) == (pytest.approx(np.mean(linked)) if linked else None)

    def masked(mask):
        rows = [[distance(h[v], other) for other in h[mask[v]]] for v in range(len(h))]
        return np.mean([np.mean(row) for row in rows if row])

    near, far = (hops > 0) & (hops <= 3), hops >= 8
    expected = pytest.approx(masked(far) - masked(near)) if near.any() and far.any() else None
    assert madgap(graph, h) == expected


def test_sampled_madgap_is_near_the_exact_one_and_says_so():
    n = 700
    graph = build_graph("path", [(i, i + 1) for i in range(n - 1)], np.arange(n) % 2)
    angle = np.arange(n) / 10
    cosines = np.cos(angle[:, None] - angle)
    hops = np.abs(np.arange(n)[:, None] - np.arange(n))
    exact = cosines[(hops > 0) & (hops <= 3)].mean() - cosines[hops >= 8].mean()
    h = np.column_stack([np.cos(angle), np.sin(angle)])
    assert madgap(graph, h) == pytest.approx(exact, abs=0.02)
    assert madgap_is_sampled(graph) and not madgap_is_sampled(load_graph("karate"))


@given(graphs, st.integers(0, 99), st.booleans())
def test_effective_rank_is_the_literal_formula(graph, seed, centred):
    h = states(graph, seed) + 3
    singular = np.linalg.svd(h - centred * h.mean(axis=0), compute_uv=False)
    shares = singular[singular > 1e-12] / singular.sum()
    expected = np.exp(-shares @ np.log(shares))
    assert effective_rank(h, centred) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_no_measure_depends_on_scale(scale):
    graph = random_graph()
    h = states(graph, 0)
    for measure in (dirichlet_energy, mad, madgap, lambda _, h: effective_rank(h)):
        assert measure(graph, h * scale) == pytest.approx(measure(graph, h))


@given(graphs, st.integers(0, 99), st.booleans())
def test_no_shift_of_any_layer_moves_the_centred_states(graph, seed, symmetric):
    layers = [states(graph, seed + k) for k in range(3)]
    shifts = np.random.default_rng(seed).normal(size=(3, 4)) * 50
    moved = [7 * h + shift for h, shift in zip(layers, shifts, strict=True)]
    before, after = (centred_states(graph, it, symmetric) for it in (layers, moved))
    np.testing.assert_allclose(after, before, atol=1e-5)


@pytest.mark.parametrize("symmetric", [False, True])
def test_centring_does_not_hide_what_averaging_does(symmetric):
    graph = load_graph("karate")
    looped = nx.to_numpy_array(to_networkx(graph)) + np.eye(34)
    sizes = looped.sum(axis=1)
    step = looped / (np.sqrt(np.outer(sizes, sizes)) if symmetric else sizes[:, None])
    h = states(graph, 0) + 1
    first, last = centred_states(graph, [h, np.linalg.matrix_power(step, 64) @ h], symmetric)
    assert mad(graph, last) < 1e-4 and mad(graph, first) == pytest.approx(0.5, abs=0.15)
    assert dirichlet_energy(graph, last, symmetric) < 1e-4 * dirichlet_energy(
        graph, first, symmetric
    )


def test_edge_cases_have_defined_answers():
    graph = random_graph()
    zeros = np.zeros((graph.num_nodes, 3))
    assert dirichlet_energy(graph, zeros) == effective_rank(zeros) == mad(graph, zeros) == 0
    assert madgap(graph, zeros) == pytest.approx(0)
    assert effective_rank(zeros + 0.1, centred=True) == 0

    one_state_a_component = np.eye(graph.num_nodes)[graph.components]
    assert graph.components.max() > 1
    assert mad(graph, one_state_a_component) == dirichlet_energy(graph, one_state_a_component) == 0

    lonely = random_graph(edges=0)
    assert mad(lonely, states(lonely, 0)) is None
    assert dirichlet_energy(lonely, states(lonely, 0)) == 0
    assert madgap(load_graph("karate"), np.eye(34)) is None


@pytest.mark.parametrize("h", [np.ones(24), np.ones((5, 2)), np.full((24, 2), np.nan)])
def test_bad_states_are_refused(h):
    with pytest.raises(InputError):
        mad(random_graph(), h)
