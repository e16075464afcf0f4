"""What a run is judged by. Imports no torch."""

from typing import NamedTuple

import numpy as np

from drej_core.data.graph import Graph
from drej_core.data.splits import split_nodes
from drej_core.errors import InputError

DOMINANT_SHARE = 2 / 3
_LEAST_FOR_AUC = 20  # of the rare class; with fewer, a part of a split may have none


class Score(NamedTuple):
    value: float
    # How far each node pulls the value. Their variance over their number is the value's own.
    pulls: np.ndarray


def chosen_metric(graph: Graph, metric: str | None) -> str:
    """By default accuracy, unless guessing the largest class would score well on it."""
    if metric is not None:
        return metric
    if not _one_class_dominates(graph):
        return "accuracy"
    ranks_well = graph.num_classes == 2 and _known_sizes(graph).min() >= _LEAST_FOR_AUC
    return "roc_auc" if ranks_well else "macro_f1"


def _known_sizes(graph: Graph) -> np.ndarray:
    """The class sizes without a user's test nodes. The first split speaks for all the seeds."""
    if graph.splits is None or graph.prefers_random_split:
        return graph.class_sizes
    train, val, _ = split_nodes(graph, 0)
    return np.bincount(graph.labels[np.r_[train, val]], minlength=graph.num_classes)


def _one_class_dominates(graph: Graph) -> bool:
    sizes = _known_sizes(graph)
    return bool(sizes.max() / sizes.sum() >= DOMINANT_SHARE)


def class_weights(graph: Graph, metric: str, train: np.ndarray) -> np.ndarray | None:
    """Where one class dominates, weights that give each class an equal share of the loss."""
    if metric == "accuracy" or not _one_class_dominates(graph):
        return None
    sizes = np.bincount(graph.labels[train], minlength=graph.num_classes)
    return (len(train) / np.count_nonzero(sizes) / np.maximum(sizes, 1)).astype(np.float32)


def check_scorable(metric: str, labels: np.ndarray, part: str) -> None:
    if metric == "roc_auc" and len(np.unique(labels)) < 2:
        raise InputError(
            f"ROC AUC needs two classes, but the {part} nodes of this split hold one. Choose "
            "macro_f1 as the metric, or another split."
        )


def score(metric: str, labels: np.ndarray, predictions: np.ndarray, logs: np.ndarray) -> Score:
    """`logs` holds log-probabilities, as classes × nodes."""
    if metric == "roc_auc":
        return _roc_auc(labels, logs)
    if metric == "macro_f1":
        return _macro_f1(labels, predictions, len(logs))
    right = predictions == labels
    value = int(np.count_nonzero(right)) / len(right)
    return Score(value, right - value)


def guessing_score(metric: str, labels: np.ndarray) -> float:
    """What these nodes give to a model that knows their class sizes and nothing else."""
    sizes = np.bincount(labels)
    if metric == "accuracy":
        return float(sizes.max() / len(labels))
    return 0.5 if metric == "roc_auc" else 1 / int(np.count_nonzero(sizes))


def guessing_noise(metric: str, labels: np.ndarray) -> float:
    """The standard error of a guesser's score. With more than two classes, a bound on it."""
    sizes, count = np.unique(labels, return_counts=True)[1], len(labels)
    if metric == "accuracy":
        largest = sizes.max() / count
        return float(np.sqrt(largest * (1 - largest) / count))
    if metric == "roc_auc":  # Mann and Whitney's
        return float(np.sqrt((count + 1) / (12 * sizes * np.maximum(count - sizes, 1))).mean())
    return float((1 - sizes / count).mean() / np.sqrt(count))


def effective_nodes(metric: str, labels: np.ndarray) -> float:
    """The n for which a score s has a variance of about s(1 − s)/n. A rare class lowers it."""
    if metric == "accuracy":
        return len(labels)
    sizes = np.unique(labels, return_counts=True)[1]
    balanced = float(len(sizes) ** 2 / (1 / sizes).sum())
    return 0.75 * balanced if metric == "roc_auc" else balanced


def confusion(labels: np.ndarray, predictions: np.ndarray, classes: int) -> np.ndarray:
    """Counts, with a row for each true class and a column for each predicted one."""
    return np.bincount(labels * classes + predictions, minlength=classes**2).reshape(classes, -1)


def _macro_f1(labels: np.ndarray, predictions: np.ndarray, classes: int) -> Score:
    """The mean over the classes that occur or are predicted."""
    counts = confusion(labels, predictions, classes)
    totals = counts.sum(axis=0) + counts.sum(axis=1)
    weights = 1 / np.maximum(totals, 1)
    f1, present = 2 * counts.diagonal() * weights, np.count_nonzero(totals)
    costs = f1 * weights
    pulls = 2 * (labels == predictions) * weights[labels] - costs[labels] - costs[predictions]
    return Score(float(f1.sum() / present), pulls * (len(labels) / present))


def _roc_auc(labels: np.ndarray, logs: np.ndarray) -> Score:
    """Each class that occurs against the rest, averaged. The pulls are DeLong's."""
    if len(logs) == 2:  # the odds still tell nodes apart where a probability rounds to 1
        return _one_against_rest(labels == 1, logs[1] - logs[0])
    each = [_one_against_rest(labels == it, logs[it]) for it in np.unique(labels)]
    return Score(float(np.mean([it.value for it in each])), np.mean([it.pulls for it in each], 0))


def _one_against_rest(positive: np.ndarray, scores: np.ndarray) -> Score:
    levels = np.unique(scores, return_inverse=True)[1]

    def share_below(members: np.ndarray) -> np.ndarray:
        """For each node, the share of `members` that score less; a tie counts half."""
        counts = np.bincount(levels[members], minlength=levels.max() + 1)
        return ((counts.cumsum() - counts / 2) / max(int(counts.sum()), 1))[levels]

    wins = np.where(positive, share_below(~positive), 1 - share_below(positive))
    value, share = float(wins.mean()), positive.mean()
    return Score(value, (wins - value) / np.where(positive, share, 1 - share))
