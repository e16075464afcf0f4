import numpy as np
import pytest
from graphs import graph_with_hubs, graphs, hop_table, random_graph
from hypothesis import given
from hypothesis import strategies as st

from drej_core import Config, InputError, load_graph, train
from drej_core.data.graph import build_graph
from drej_core.data.randomness import stream
from drej_core.structure import rings, search, shuffle
from drej_core.structure.rings import estimate_ring, ring


def star(leaves):
    edges = np.column_stack([np.zeros(leaves), np.arange(1, leaves + 1)])
    return build_graph("star", edges, np.arange(leaves + 1) % 2, np.ones((leaves + 1, 1)))


@pytest.mark.parametrize("crowded_share", [0, 0.002, 1], ids=["bits", "switching", "sparse"])
@given(graphs, st.integers(1, 5))
def test_rings_and_their_estimates_match_networkx(crowded_share, graph, distance):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "_CROWDED_SHARE", crowded_share)
        found, estimate = (it.__wrapped__(graph, distance) for it in (ring, estimate_ring))
    hops = hop_table(graph)
    expected = hops == distance
    assert np.array_equal(found.toarray(), expected)
    within = ((hops > 0) & (hops <= distance)).sum()
    assert estimate == (expected.sum(), (~expected.any(1)).sum(), within)


def start_of_shuffle(graph, distance, size):
    order = stream("ring sample").permutation(graph.num_nodes)
    return [set(order[members[order]][:size]) for members in hop_table(graph) == distance]


def sampled(graph, distance, size):
    return [set(np.flatnonzero(row)) for row in ring.__wrapped__(graph, distance, size).toarray()]


@pytest.mark.parametrize("crowded_share", [0, 1], ids=["bits", "sparse"])
@pytest.mark.parametrize("least_work", [0, 10**9], ids=["from the shuffle", "from each node"])
@given(graphs, st.integers(1, 4), st.integers(1, 5))
def test_a_sampled_ring_is_the_start_of_one_shuffle(
    crowded_share, least_work, graph, distance, size
):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "_CROWDED_SHARE", crowded_share)
        patch.setattr(shuffle, "_LEAST_WORK", least_work)
        assert sampled(graph, distance, size) == start_of_shuffle(graph, distance, size)


@pytest.mark.parametrize(("distance", "directed"), [(2, False), (4, False), (4, True), (7, True)])
def test_a_sample_takes_several_rounds_and_words(monkeypatch, distance, directed):
    graph = graph_with_hubs(directed=directed)
    monkeypatch.setattr(shuffle, "_LEAST_WORK", 0)
    assert sampled(graph, distance, 8) == start_of_shuffle(graph, distance, 8)


def test_a_search_past_its_bound_keeps_true_members(monkeypatch):
    graph = random_graph(400, 900)
    monkeypatch.setattr(shuffle, "_LEAST_WORK", 0)
    monkeypatch.setattr(shuffle, "_MOST_WORK", 1)
    monkeypatch.setattr(search, "_CROWDED_SHARE", 0)
    cut_short, expected = sampled(graph, 2, 8), start_of_shuffle(graph, 2, 8)
    assert cut_short != expected and all(map(set.issubset, cut_short, expected, strict=True))


@pytest.mark.parametrize("crowded_share", [0, 1], ids=["bits", "sparse"])
def test_blocks_give_the_same_ring(monkeypatch, crowded_share):
    graph = random_graph(150, 260)
    monkeypatch.setattr(search, "_CROWDED_SHARE", crowded_share)
    monkeypatch.setattr(search, "BLOCK_PAIRS", 30)
    assert np.array_equal(ring.__wrapped__(graph, 3).toarray(), hop_table(graph) == 3)


def test_the_chain_is_directed():
    assert np.argwhere(ring(load_graph("chain"), 2).toarray()).tolist() == [[2, 0], [3, 1]]


def test_cora_has_the_known_ring_sizes():
    assert [ring(load_graph("cora"), rate).nnz for rate in (1, 2, 3)] == [10_556, 86_332, 247_250]


@pytest.mark.parametrize("size", [10**6, 5_000])
def test_a_huge_sample_is_refused_before_the_search(monkeypatch, size):
    monkeypatch.delattr(rings, "first_members")
    with pytest.raises(InputError, match="smaller max_ring_size"):
        ring(star(50_000), 2, size)


def test_an_exploding_ring_is_refused_with_the_way_out():
    graph = star(50_000)
    with pytest.raises(InputError, match=r"about 2,5\d\d,\d+,\d+ pairs.*max_ring_size"):
        train(graph, Config(dilations=[2], max_ring_size=None))
    sizes = np.diff(ring(graph, 2, 8).indptr)
    assert sizes[0] == 0 and (sizes[1:] == 8).all()
    assert train(graph, Config(dilations=[2], max_epochs=1)).epochs == 1
