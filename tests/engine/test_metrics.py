"""Metrics against scikit-learn, and how they steer a run."""

from pathlib import Path

import numpy as np
import pytest
from graphs import random_graph
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax
from sklearn import metrics as sk

from drej_core import Config, InputError, load_graph, train
from drej_core.data.graph import build_graph
from drej_core.training.metrics import chosen_metric, confusion, score

RARE = Path(__file__).parents[1] / "data" / "samples" / "rare_class"


def sample(seed, classes, nodes=60, digits=0):
    """Rounding makes ties."""
    rng = np.random.default_rng(seed)
    labels = np.r_[np.arange(classes), rng.binomial(classes - 1, 0.3, nodes - classes)]
    logits = (rng.normal(size=(classes, nodes)) + np.eye(classes)[labels].T).round(digits)
    return labels, logits.argmax(axis=0), log_softmax(logits, axis=0)


def by_sklearn(metric, labels, predictions, chances):
    if metric == "accuracy":
        return sk.accuracy_score(labels, predictions)
    if metric == "macro_f1":
        return sk.f1_score(labels, predictions, average="macro")
    return sk.roc_auc_score(
        labels, chances[:, 1] if chances.shape[1] == 2 else chances, multi_class="ovr"
    )


@pytest.mark.parametrize("metric", ["accuracy", "macro_f1", "roc_auc"])
@given(st.integers(0, 999), st.integers(2, 5))
def test_a_score_is_scikit_learns(metric, seed, classes):
    labels, predictions, logs = sample(seed, classes, digits=3 if classes > 2 else 0)
    logs = logs.round(9) if classes > 2 else logs
    chances = np.exp(logs.T)
    if classes == 2:  # equal odds must tie exactly on both sides
        logs = np.stack([0 * logs[0], (logs[1] - logs[0]).round(6)])
        chances = logs.T
    expected = by_sklearn(metric, labels, predictions, chances)
    assert score(metric, labels, predictions, logs).value == pytest.approx(expected)
    assert np.array_equal(
        confusion(labels, predictions, classes), sk.confusion_matrix(labels, predictions)
    )


def test_macro_f1_leaves_out_a_class_that_is_neither_there_nor_predicted():
    labels, predictions = np.array([0, 0, 1, 1]), np.array([0, 3, 1, 1])
    found = score("macro_f1", labels, predictions, np.zeros((5, 4))).value
    assert found == pytest.approx(sk.f1_score(labels, predictions, average="macro"))


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("metric", ["accuracy", "macro_f1", "roc_auc"])
def test_the_pulls_give_the_spread_between_samples_of_nodes(metric, classes):
    scores = [score(metric, *sample(seed, classes, 800, 3)) for seed in range(150)]
    predicted = np.mean([it.pulls.std() for it in scores]) / 800**0.5
    assert predicted == pytest.approx(np.std([it.value for it in scores]), rel=0.2)


@pytest.mark.parametrize("metric", ["macro_f1", "roc_auc"])
def test_the_metric_picks_the_epoch_and_ends_training(metric):
    graph = load_graph("communities")
    run = train(graph, Config(model="mlp", metric=metric, patience=5))
    losses, scores = np.array([(it.val_loss, it.val_score) for it in run.history]).T
    better = (losses[1:] < np.minimum.accumulate(losses)[:-1]) | (
        scores[1:] > np.maximum.accumulate(scores)[:-1]
    )
    assert run.epochs == np.flatnonzero(better)[-1] + 2 + 5
    assert run.metric == metric and run.val_score == scores.max() != run.val_accuracy
    for nodes, found in ((run.split.val, run.val_score), (run.split.test, run.test_score)):
        parts = graph.labels[nodes], run.predictions[nodes], run.probabilities[nodes]
        assert found == pytest.approx(by_sklearn(metric, *parts), abs=1e-4)


@pytest.mark.parametrize(
    ("sizes", "metric"),
    [
        ((60, 40), "accuracy"),
        ((80, 20), "roc_auc"),
        ((90, 10), "macro_f1"),
        ((70, 15, 15), "macro_f1"),
    ],
)
def test_the_default_follows_the_class_sizes(sizes, metric):
    assert chosen_metric(build_graph("", [], np.repeat(range(len(sizes)), sizes)), None) == metric


@pytest.mark.parametrize("model", ["graphdrej", "labelprop"])
def test_a_users_test_labels_choose_neither_the_metric_nor_the_loss(model):
    rng, parts = np.random.default_rng(0), np.arange(240) % 3
    labels, edges = (np.arange(240) % 5 == 0).astype(int), rng.integers(0, 240, (600, 2))
    masks, config = [parts == k for k in range(3)], Config(model=model, max_epochs=3)
    first, second = (
        train(build_graph("", edges, it, masks=masks), config)
        for it in (labels, np.where(masks[2], 1 - labels, labels))
    )
    assert first.metric == second.metric == "roc_auc"
    assert np.array_equal(first.probabilities, second.probabilities)


@pytest.mark.parametrize("seed", range(5))
def test_a_rare_class_is_predicted(seed):
    graph = load_graph(edges=RARE / "edges.csv", nodes=RARE / "nodes.csv")
    run = train(graph, Config(seed=seed))
    assert run.metric == "roc_auc" and set(run.predictions[run.split.test]) == {0, 1}


def test_roc_auc_is_refused_on_nodes_of_one_class():
    graph = random_graph()
    masks = [graph.labels == label for label in range(3)]
    with pytest.raises(InputError, match="validation nodes of this split hold one"):
        train(build_graph("", graph.edges, graph.labels, masks=masks), Config(metric="roc_auc"))
