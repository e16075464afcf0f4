"""Results speak in their metric, name their split, and own up to guessing."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics

from drej_core import Config, InputError, figures, load_graph, train
from drej_core.analysis.confusion import Confusion
from drej_core.analysis.depth_cost import depth_cost
from drej_core.analysis.diagnosis import diagnose
from drej_core.analysis.distances import distance_profile
from drej_core.cli import main
from drej_core.export.tables import history_table
from drej_core.training.metrics import guessing_noise, guessing_score
from drej_core.training.scoring import Scoring, guessing_warning

RARE = Path(__file__).parents[1] / "data" / "samples" / "rare_class"
RARE_OPTIONS = ["--edges", str(RARE / "edges.csv"), "--nodes", str(RARE / "nodes.csv")]
CORA, KARATE = load_graph("cora"), load_graph("karate")


@pytest.fixture(scope="module")
def rare():
    return load_graph(edges=RARE / "edges.csv", nodes=RARE / "nodes.csv")


@pytest.mark.parametrize("part", ["train", "val", "test"])
def test_the_confusion_matrix_and_class_scores_are_scikit_learns(part):
    run = train(CORA, Config(max_epochs=3))
    run = replace(run, predictions=np.minimum(run.predictions, 5))  # one is never predicted
    nodes, found = getattr(run.split, part), Confusion.of(CORA, run, part)
    pair = CORA.labels[nodes], run.predictions[nodes]
    assert (found.counts == metrics.confusion_matrix(*pair)).all()
    expected = metrics.precision_recall_fscore_support(*pair, average=None, zero_division=np.nan)
    np.testing.assert_allclose([found.precision, found.recall, found.f1, found.sizes], expected)
    assert np.isnan(found.precision[6])
    members = found.members(6, 5)
    assert len(members) == found.counts[6, 5] > 0 and set(members) <= set(found.mistakes)
    assert (CORA.labels[members] == 6).all() and (run.predictions[members] == 5).all()


@pytest.mark.parametrize("metric", ["roc_auc", "macro_f1"])
def test_the_noise_of_guessing_is_that_of_shuffled_labels(metric):
    rng, labels = np.random.default_rng(0), np.repeat([0, 1], [160, 40])
    scores = [
        metrics.roc_auc_score(labels, rng.random(200))
        if metric == "roc_auc"
        else metrics.f1_score(labels, rng.permutation(labels), average="macro")
        for _ in range(200)
    ]
    assert np.mean(scores) == pytest.approx(guessing_score(metric, labels), abs=0.01)
    assert np.std(scores) == pytest.approx(guessing_noise(metric, labels), rel=0.15)


def test_a_run_that_cannot_learn_says_that_it_guesses(rare):
    assert guessing_warning(rare, [train(rare, Config(max_epochs=40))]) is None
    shuffled = replace(rare, labels=np.random.default_rng(0).permutation(rare.labels))
    for metric in ("accuracy", "macro_f1", "roc_auc"):
        run = train(shuffled, Config(metric=metric, max_epochs=20))
        assert guessing_warning(shuffled, [run]).startswith("No better than guessing")


def test_a_result_names_the_splits_that_its_seeds_took():
    three = replace(CORA, splits=np.repeat(CORA.splits, 3, axis=0))
    given = Config(split="given", seed=1)
    names = [Scoring.of(three, given, seeds).split_name for seeds in (1, 2, 5)]
    assert names == ["given split 2 of 3", "2 of the 3 given splits", "the 3 given splits"]
    assert Scoring.of(CORA, given, 5).split_name == "the given split"
    assert Scoring.of(CORA, Config(), 2).split_name == "random 20/40/40 splits"


def test_more_seeds_on_one_split_do_not_make_a_small_loss_clear():
    def clear(split):
        return depth_cost(CORA, Config(split=split), [0.80] * 20, [0.78] * 20).clear

    assert clear("random") and not clear("given")


def test_the_profile_reads_only_the_training_labels_of_the_split_in_use():
    labels = np.where(CORA.splits[0] == 0, CORA.labels, np.roll(CORA.labels, 1))
    others_changed = replace(CORA, labels=labels)
    given, random = (
        [distance_profile(it, 0, split, 2) for it in (CORA, others_changed)]
        for split in ("given", "random")
    )
    assert given[0] == given[1] and random[0] != random[1]


def test_figures_and_the_verdict_speak_in_the_runs_metric(rare):
    run = train(rare, Config(max_epochs=4))
    figure = figures.score_curves(run, scoring=Scoring.of(rare, run.config))
    assert figure.layout.yaxis.title.text == "ROC AUC (random split)"
    assert list(figure.data[1].y) == pytest.approx([it.val_score for it in run.history], abs=1e-4)
    assert (figure.data[2].name, list(figure.data[2].y)) == ("guessing", [0.5, 0.5])
    with pytest.raises(InputError, match="different metrics"):
        figures.score_curves(run, train(rare, Config(max_epochs=1, metric="accuracy")))
    reason = diagnose(rare, Config(model="labelprop", max_epochs=1, layers=2), seeds=1).reason
    assert "on a random 20/40/40 split, validation ROC AUC is" in reason


def test_layers_without_weights_are_never_blamed_for_failing_to_train():
    deep = Config(model="sgc", recipe="paper", layers=48, max_epochs=60, learning_rate=0.05)
    verdict, reason = diagnose(load_graph("communities"), deep, seeds=1)
    assert verdict == "smoothed" and "no weights to train" in reason


def test_a_schedule_exports_only_the_gates_that_it_has(capsys):
    options = ["--dataset", "karate", "--dilations", "1/2,4", "--max-epochs", "2"]
    assert main(["train", *options, "--json"]) == 0
    gates = json.loads(capsys.readouterr().out)["runs"][0]["gates"]
    assert [[it is not None for it in row] for row in gates] == [[1, 0, 0], [0, 1, 1], [1, 0, 0]]
    assert main(["train", *options]) == 0
    assert "nan" not in capsys.readouterr().out
    table = history_table(train(KARATE, Config(dilations="1/2", layers=2, max_epochs=2)))
    assert [*table.filter(like="gate")] == ["gate_layer1_rate1", "gate_layer2_rate2"]


def test_hop_weights_are_drawn_from_the_chosen_epoch():
    run = replace(train(KARATE, Config(model="gprgnn", max_epochs=4)), best_epoch=2)
    learned, start = figures.weights_by_hop(run).data
    assert list(learned.y) == list(run.history[1].hop_weights)
    assert list(start.y) == pytest.approx([0.1, 0.09, 0.081, 0.729])
    assert list(history_table(run)["weight_hop3"])[1] == run.hop_weights[3]


def test_drej_train_reports_the_metric_the_split_and_guessing(capsys):
    assert main(["train", *RARE_OPTIONS, "--max-epochs", "40", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["metric"], report["split"], report["beats_guessing"]) == ("roc_auc", "random", 1)
    assert report["test_score"] == report["runs"][0]["test_score"] != report["test_accuracy"]
    assert main(["train", *RARE_OPTIONS, "--max-epochs", "1", "--metric", "accuracy"]) == 0
    printed = capsys.readouterr().out
    assert "accuracy, on a random 20/40/40 split" in printed
    assert "No better than guessing" in printed
