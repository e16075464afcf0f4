"""The grades, on made-up accuracies. Guessing scores about 30% on Cora."""

import pytest

from drej_core import Config, load_graph
from drej_core.analysis.depth_cost import depth_cost


@pytest.mark.parametrize(
    ("deep", "grade"),
    [
        ([0.86, 0.87, 0.85], "healthy"),
        ([0.835, 0.845, 0.825], "healthy"),
        ([0.798, 0.808, 0.788], "mild loss"),
        ([0.796, 0.806, 0.786], "mild loss"),
        ([0.72, 0.73, 0.71], "mild loss"),
        ([0.68, 0.69, 0.67], "severe loss"),
        ([0.30, 0.29, 0.31], "severe loss"),
        ([0.30, 0.85, 0.83], "unclear"),
    ],
)
def test_a_loss_is_graded_by_its_size_over_all_the_seeds(deep, grade):
    assert depth_cost(load_graph("cora"), Config(), [0.84, 0.85, 0.83], deep).grade == grade


def test_the_same_fall_says_nothing_on_a_few_nodes_or_with_nothing_learned():
    assert depth_cost(load_graph("karate"), Config(), [0.93] * 3, [0.86] * 3).grade == "unclear"
    assert depth_cost(load_graph("cora"), Config(), [0.30] * 3, [0.20] * 3).grade == "unclear"


def test_a_seed_that_only_one_depth_has_finished_is_left_out():
    assert depth_cost(load_graph("cora"), Config(), [0.8, 0.9], [0.8]).shallow == 0.8
