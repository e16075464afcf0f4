import numpy as np
import pytest
from graphs import graphs, hop_table
from hypothesis import given
from scipy import stats

from drej_core import load_graph
from drej_core.analysis.distances import distance_profile
from drej_core.data.splits import split_nodes
from drej_core.sweeps.statistics import gaps_to_best, mean_interval


def test_intervals_match_scipy():
    one, other = np.random.default_rng(0).normal([[1], [0]], size=(2, 7))
    interval = mean_interval(one)
    assert (interval.low, interval.high) == pytest.approx(
        stats.ttest_1samp(one, 0).confidence_interval()
    )
    best, gaps = gaps_to_best([one, other])
    assert best == 0
    assert (gaps[1].low, gaps[1].high) == pytest.approx(
        stats.ttest_rel(one, other).confidence_interval()
    )


@pytest.mark.parametrize(("cells", "seeds"), [(2, 3), (5, 5), (28, 5)])
def test_equal_cells_rarely_have_a_clear_winner(cells, seeds):
    rng, clear = np.random.default_rng(0), 0
    for _ in range(1000):
        best, gaps = gaps_to_best(rng.normal(size=seeds) * 3 + rng.normal(size=(cells, seeds)))
        clear += all(gap.low > 0 for cell, gap in enumerate(gaps) if cell != best)
    assert clear <= 65


@pytest.mark.parametrize(("cells", "seeds"), [(2, 2), (5, 3), (28, 5)])
def test_one_far_noisier_cell_rarely_makes_a_clear_winner(cells, seeds):
    rng, clear, noise = np.random.default_rng(0), 0, np.r_[10, np.ones(cells - 1)][:, None]
    for _ in range(400):
        best, gaps = gaps_to_best(rng.normal(size=(cells, seeds)) * noise)
        clear += all(gap.low > 0 for cell, gap in enumerate(gaps) if cell != best)
    assert clear <= 28


def test_a_cell_with_one_seed_is_behind_only_by_more_than_the_others_noise():
    finalists = np.random.default_rng(0).normal(size=(3, 5))
    *_, near, far = gaps_to_best([*finalists, [finalists[0, 0] - 1], [-20]])[1]
    assert near.low < 0 < far.low


def test_pairing_finds_a_small_lead_under_large_differences_between_splits():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=6) * 5 + rng.normal([[0], [1], [0]], 0.2, size=(3, 6))
    best, gaps = gaps_to_best(scores)
    assert best == 1 and gaps[0].low > 0 and gaps[2].low > 0


def test_one_seed_decides_nothing():
    assert gaps_to_best([[0.9], [0.1]])[1][1].low < 0


@given(graphs)
def test_label_agreement_is_the_literal_mean_over_training_nodes(graph):
    train, hops = split_nodes(graph, 0).train, hop_table(graph)
    for found in distance_profile(graph):
        rings = [[u for u in train if hops[v, u] == found.distance] for v in train]
        shares = [
            np.mean(graph.labels[r] == graph.labels[v])
            for v, r in zip(train, rings, strict=True)
            if r
        ]
        assert found.agreement == pytest.approx(np.mean(shares) if shares else np.nan, nan_ok=True)
        assert found.ring_size == pytest.approx((hops == found.distance).sum(axis=1).mean())


def test_the_labels_alone_point_at_the_right_distance():
    for name, distance in (("opposites", 2), ("cora", 1)):
        profile = distance_profile(load_graph(name))
        assert max(profile, key=lambda it: it.agreement).distance == distance
