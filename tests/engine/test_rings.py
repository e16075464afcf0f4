import numpy as np
import pytest
from graphs import graphs, hop_table, random_graph
from hypothesis import given
from hypothesis import strategies as st

from drej_core import Config, InputError, load_graph, train
from drej_core.data.graph import build_graph
from drej_core.data.randomness import stream
from drej_core.structure import rings
from drej_core.structure.rings import estimate_ring, ring


def star(leaves):
    edges = np.column_stack([np.zeros(leaves), np.arange(1, leaves + 1)])
    return build_graph("star", edges, np.arange(leaves + 1) % 2, np.ones((leaves + 1, 1)))


@pytest.mark.parametrize("crowded_share", [0, 0.15, 1], ids=["dense", "switching", "sparse"])
@given(graphs, st.integers(1, 5))
def test_rings_and_their_estimates_match_networkx(crowded_share, graph, distance):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rings, "_CROWDED_SHARE", crowded_share)
        found, estimate = (it.__wrapped__(graph, distance) for it in (ring, estimate_ring))
    hops = hop_table(graph)
    expected = hops == distance
    assert np.array_equal(found.toarray(), expected)
    within = ((hops > 0) & (hops <= distance)).sum()
    assert estimate == (expected.sum(), (~expected.any(1)).sum(), within)


@pytest.mark.parametrize("block_pairs", [20, 10**6])
@given(graphs, st.integers(1, 4), st.integers(1, 5))
def test_a_sampled_ring_is_the_start_of_one_shuffle(block_pairs, graph, distance, size):
    order = stream("ring sample").permutation(graph.num_nodes)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rings, "_BLOCK_PAIRS", block_pairs)
        sampled = ring.__wrapped__(graph, distance, size).toarray()
    for members, found in zip(hop_table(graph) == distance, sampled, strict=True):
        assert set(np.flatnonzero(found)) == set(order[members[order]][:size])


@pytest.mark.parametrize("crowded_share", [0, 1], ids=["dense", "sparse"])
def test_blocks_give_the_same_ring(monkeypatch, crowded_share):
    graph = random_graph(40, 70)
    monkeypatch.setattr(rings, "_CROWDED_SHARE", crowded_share)
    monkeypatch.setattr(rings, "_BLOCK_PAIRS", 30)
    assert np.array_equal(ring.__wrapped__(graph, 3).toarray(), hop_table(graph) == 3)


def test_the_chain_is_directed():
    assert np.argwhere(ring(load_graph("chain"), 2).toarray()).tolist() == [[2, 0], [3, 1]]


def test_cora_has_the_known_ring_sizes():
    assert [ring(load_graph("cora"), rate).nnz for rate in (1, 2, 3)] == [10_556, 86_332, 247_250]


@pytest.mark.parametrize(("distance", "size"), [(2, 10**6), (2, 5_000), (3, 10**6)])
def test_a_huge_sample_is_refused_before_the_search(monkeypatch, distance, size):
    search, visited = rings.search_rings, []

    def counting(*arguments):
        for block, within in search(*arguments):
            visited.append(within)
            assert sum(visited) < 20_000_000
            yield block, within

    monkeypatch.setattr(rings, "search_rings", counting)
    with pytest.raises(InputError, match="smaller max_ring_size"):
        ring(star(50_000), distance, size)


def test_an_exploding_ring_is_refused_with_the_way_out():
    graph = star(50_000)
    with pytest.raises(InputError, match=r"about 2,5\d\d,\d+,\d+ pairs.*max_ring_size"):
        train(graph, Config(dilations=[2], max_ring_size=None))
    sizes = np.diff(ring(graph, 2, 8).indptr)
    assert sizes[0] == 0 and (sizes[1:] == 8).all()
    assert train(graph, Config(dilations=[2], max_ring_size=8, max_epochs=1)).epochs == 1
