"""The verdicts, on made-up scores whose truth is known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from drej_core import Config
from drej_core.paper.results import Results, Scores
from drej_core.paper.verdicts import Outcome, verdicts


def verdict(results, question, recipe="stable"):
    return next(it for it in verdicts(results) if (it.question, it.recipe) == (question, recipe))


def graphdrej_ahead(config):
    return 0.8 + 0.02 * (config.model == "graphdrej")


def test_q1_holds_when_graphdrej_leads_by_less_than_the_splits_differ(made_up):
    found = verdict(made_up(graphdrej_ahead, datasets=("cora", "citeseer")), "Q1")
    assert found.outcome == Outcome.HOLDS
    assert len(found.gaps) == 2 * 2 * 7
    assert [*map(len, found.grouped_gaps.values())] == [7] * 4
    gap = found.grouped_gaps["on Cora at two layers"]["GraphDRej against GCN"]
    assert gap == found.gaps["GraphDRej against GCN on Cora at two layers"]


def test_one_clear_loss_refutes_q1_under_that_recipe_alone(made_up):
    strong = Config(model="jk", layers=5, recipe="paper")
    results = made_up(lambda config: 0.9 if config == strong else graphdrej_ahead(config))
    found = verdict(results, "Q1", "paper")
    assert found.outcome == Outcome.FAILS
    assert "JK on Cora at best depths" in found.reason
    assert verdict(results, "Q1", "stable").outcome == Outcome.HOLDS


def test_one_tie_leaves_q1_too_close_to_call(made_up):
    results = made_up(lambda config: 0.8 + 0.02 * (config.model in ("graphdrej", "gcn")))
    assert verdict(results, "Q1").outcome == Outcome.CLOSE


def test_a_baseline_that_failed_is_not_counted_as_beaten(made_up):
    results = made_up(graphdrej_ahead, without=lambda config: config.model == "gat")
    assert verdict(results, "Q1").outcome == Outcome.CLOSE


def test_depth_is_chosen_on_validation_not_on_test(made_up):
    def deep_graphdrej(config):
        return config.model == "graphdrej" and config.layers == 5

    results = made_up(
        test=lambda config: 0.7 if deep_graphdrej(config) else graphdrej_ahead(config),
        val=lambda config: 0.9 if deep_graphdrej(config) else 0.8,
    )
    assert verdict(results, "Q1").outcome == Outcome.FAILS


def by_depth(mlp_loss, loss, loss_with_rm):
    def accuracy(config):
        lost = mlp_loss if config.model == "mlp" else loss_with_rm if config.rejection else loss
        return 0.8 - lost * (config.layers == 6)

    return accuracy


@pytest.mark.parametrize(
    ("losses", "outcome", "words"),
    [
        ((0, 0.2, 0), Outcome.HOLDS, "RM clearly helps GCN"),
        ((0, 0.2, 0.2), Outcome.CLOSE, "RM clearly helps none"),
        ((0, 0.2, 0.3), Outcome.FAILS, "clearly harms GCN"),
        ((0, 0, 0), Outcome.CLOSE, "no model clearly loses more"),
        ((0.03, 0.03, 0), Outcome.CLOSE, "no model clearly loses more"),
        ((0.3, 0.4, 0), Outcome.FAILS, "fail to train"),
    ],
)
def test_q2_asks_the_mlp_what_depth_alone_costs(made_up, losses, outcome, words):
    found = verdict(made_up(by_depth(*losses)), "Q2")
    assert found.outcome == outcome
    assert words in found.reason


def test_q2_compares_with_the_mlp_over_the_same_depths(made_up):
    def accuracy(config):
        if config.model == "mlp":
            return 0.7 + 0.04 * (config.layers == 1)
        return 0.8 + 0.03 * (config.layers == 3 or config.rejection)

    gap = verdict(made_up(accuracy), "Q2").gaps["GCN: loss at 6 layers beyond the MLP's"]
    assert gap.mean == pytest.approx(0.03, abs=0.005)


@pytest.mark.parametrize(
    ("models", "outcome"),
    [(("gcn", "gat"), Outcome.CLOSE), (("gcn", "gat", "sage"), Outcome.HOLDS)],
)
def test_q2_needs_most_models_to_over_smooth(made_up, models, outcome):
    rescued = by_depth(0, 0.2, 0)
    results = made_up(lambda config: rescued(config) if config.model in models else 0.8)
    assert verdict(results, "Q2").outcome == outcome


@pytest.mark.parametrize(
    ("by_kernels", "outcome"),
    [
        ({1: 0.78, 2: 0.82, 3: 0.8}, Outcome.HOLDS),
        ({1: 0.78, 2: 0.82, 3: 0.78}, Outcome.CLOSE),
        ({1: 0.8, 2: 0.82, 3: 0.78}, Outcome.FAILS),
    ],
)
def test_q3(made_up, by_kernels, outcome):
    results = made_up(lambda config: by_kernels[len(config.dilations)])
    assert verdict(results, "Q3").outcome == outcome


def test_intervals_are_paired_t_intervals_shared_among_the_comparisons(made_up):
    results = made_up(graphdrej_ahead)
    one, two = (
        results.datasets["cora"][
            Config(layers=2, dilations=rates, rejection=False, max_ring_size=None)
        ].test
        for rates in [(1,), (1, 2)]
    )
    expected = stats.ttest_rel(two, one).confidence_interval(1 - 0.05 / 4)
    gap = verdict(results, "Q3").gaps["γ={1,2} at 2 layers against γ={1} at 2 layers"]
    assert (gap.low, gap.high) == pytest.approx(expected)


def test_equal_models_are_rarely_told_apart(made_up):
    judged = [it for luck in range(12) for it in verdicts(made_up(lambda _: 0.8, luck=luck))]
    assert np.mean([it.outcome != Outcome.CLOSE for it in judged]) <= 0.05


@settings(max_examples=5)
@given(lead=st.floats(-0.3, 0.3))
def test_one_seed_decides_nothing(made_up, lead):
    results = made_up(lambda config: 0.5 + lead * (config.model == "graphdrej"), seeds=1)
    assert {it.outcome for it in verdicts(results)} == {Outcome.CLOSE}


def test_two_seeds_that_agree_by_chance_make_no_clear_win():
    one, two = (
        Config(layers=2, dilations=rates, rejection=False, max_ring_size=None)
        for rates in [(1,), (1, 2)]
    )
    tests = {one: (0.800, 0.820), two: (0.805, 0.825)}
    scores = {config: Scores(config, test, test) for config, test in tests.items()}
    [gap] = verdict(Results({"cora": scores}, 2, ""), "Q3").gaps.values()
    assert gap.low < 0 < gap.mean


def test_without_cora_only_q1_is_judged(made_up):
    results = made_up(graphdrej_ahead, datasets=("citeseer",))
    outcomes = [verdict(results, question).outcome for question in ("Q1", "Q2", "Q3")]
    assert outcomes == [Outcome.HOLDS, Outcome.UNMEASURED, Outcome.UNMEASURED]
