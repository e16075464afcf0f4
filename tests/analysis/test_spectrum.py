import networkx as nx
import numpy as np
import pytest
from graphs import dense_largest_component, graph_with_hubs, graphs
from hypothesis import given, settings

from drej_core import load_graph
from drej_core.data.generate import generate_graph
from drej_core.data.graph import build_graph
from drej_core.structure import spectrum as spectra
from drej_core.structure.spectrum import describe_spectrum, slowest_patterns, spectral_gap, spectrum


def from_networkx(other):
    other = nx.convert_node_labels_to_integers(other)
    return build_graph("other", list(other.edges), np.arange(len(other)) % 2)


def assert_matches_dense(graph):
    nodes, matrix = dense_largest_component(graph)
    values = np.linalg.eigvalsh(matrix)[-2::-1]
    found, patterns = spectrum.__wrapped__(graph), slowest_patterns.__wrapped__(graph)
    if len(nodes) == 1:
        assert found is None and len(patterns.values) == 0
        return
    assert found.exact and patterns.exact and found.nodes == len(nodes)
    assert found.gap == pytest.approx(1 - values[0], rel=1e-6)
    assert abs(found.slowest) == pytest.approx(np.abs(values).max(), abs=1e-6)
    np.testing.assert_allclose(patterns.values, values[:3], atol=1e-6)
    vectors = patterns.vectors[:, nodes]
    np.testing.assert_allclose(vectors @ matrix, patterns.values[:, None] * vectors, atol=1e-5)
    np.testing.assert_allclose(vectors @ vectors.T, np.eye(len(vectors)), atol=1e-8)
    assert np.isnan(np.delete(patterns.vectors, nodes, axis=1)).all()


@pytest.mark.parametrize("band", [0, 1e7])
@settings(max_examples=30, deadline=None, derandomize=True)
@given(graph=graphs)
def test_the_spectrum_is_the_dense_one(band, graph):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spectra, "_BAND_ENTRIES", band)
        assert_matches_dense(graph)


@pytest.mark.parametrize("band", [0, 1e7])
def test_repeated_and_negative_eigenvalues_and_directed_edges(band, monkeypatch):
    monkeypatch.setattr(spectra, "_BAND_ENTRIES", band)
    shapes = [nx.cycle_graph(12), nx.complete_graph(2), nx.complete_graph(9), nx.star_graph(30)]
    shapes += [nx.grid_2d_graph(7, 7), nx.barbell_graph(8, 3), nx.complete_bipartite_graph(6, 6)]
    for graph in (*map(from_networkx, shapes), graph_with_hubs(150, directed=True)):
        assert_matches_dense(graph)
    assert spectrum(from_networkx(shapes[-1])).slowest == pytest.approx(-5 / 7)


def test_the_built_in_graphs_halve_as_the_docs_say():
    depths = [spectrum(load_graph(it)).halving_depth for it in ("communities", "karate", "cora")]
    assert depths == pytest.approx([2.9, 6.3, 191], rel=0.01)
    assert spectral_gap(load_graph("relay")) == pytest.approx(2 * (1 - np.cos(np.pi / 6)) / 3)


def test_a_cycle_of_200_000_nodes_gets_its_tiny_gap():
    nodes = np.arange(200_000)
    found = spectrum(build_graph("cycle", np.c_[nodes, np.roll(nodes, 1)], nodes % 2))
    assert found.exact
    assert found.gap == pytest.approx(4 * np.sin(np.pi / len(nodes)) ** 2 / 3, rel=1e-3, abs=0)


def test_work_that_runs_out_gives_an_upper_bound_and_says_so(monkeypatch):
    monkeypatch.setattr(spectra, "_BAND_ENTRIES", 0)
    torus = from_networkx(nx.grid_2d_graph(60, 60, periodic=True))
    rough, full = spectrum(torus, 0.001), spectrum(torus)
    assert full.exact and full.gap == pytest.approx(4 * np.sin(np.pi / 60) ** 2 / 5)
    assert not rough.exact and rough.gap > full.gap
    assert "at most" in describe_spectrum(torus, rough)
    assert "at most" not in describe_spectrum(torus, full)


def test_bridges_join_the_classes_and_then_widen_the_gap():
    apart, *joined = (generate_graph(within=1, bridges=count) for count in (0, 3, 4, 12, 40))
    assert [spectrum(it).nodes for it in (apart, *joined)] == [150, 600, 600, 600, 600]
    assert [it.num_edges - apart.num_edges for it in joined] == [3, 4, 12, 40]
    assert (joined[1].adjacency > joined[2].adjacency).nnz == 0
    assert (joined[0].features == apart.features).all()
    gaps = [*map(spectral_gap, joined)]
    assert gaps == sorted(gaps) and gaps[-1] > 10 * gaps[0]
