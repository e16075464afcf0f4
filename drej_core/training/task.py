"""What a config asks of a graph: the split, the metric and the loss's weights."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from drej_core.data.graph import Graph
from drej_core.data.splits import Split, split_nodes
from drej_core.training.config import Config
from drej_core.training.loss import cross_entropy, log_probabilities, predicted_classes
from drej_core.training.metrics import Score, check_scorable, chosen_metric, class_weights, score


class Measured(NamedTuple):
    loss: float
    accuracy: float
    score: Score


@dataclass(frozen=True)
class Task:
    labels: np.ndarray
    split: Split
    metric: str
    class_weights: np.ndarray | None

    @classmethod
    def of(cls, graph: Graph, config: Config) -> Task:
        split = split_nodes(graph, config.seed, config.split)
        metric = chosen_metric(graph, config.metric)
        check_scorable(metric, graph.labels[split.val], "validation")
        check_scorable(metric, graph.labels[split.test], "test")
        return cls(graph.labels, split, metric, class_weights(graph, metric, split.train))

    def measure(self, nodes: np.ndarray, logits: np.ndarray) -> Measured:
        """`logits` has a column for each of the nodes."""
        labels, predictions = self.labels[nodes], predicted_classes(logits)
        logs = log_probabilities(logits)
        return Measured(
            cross_entropy(logs, labels, self.class_weights),
            int(np.count_nonzero(predictions == labels)) / len(labels),
            score(self.metric, labels, predictions, logs),
        )


def training_weights(graph: Graph, metric: str, train: np.ndarray) -> np.ndarray:
    """For every node, how much its label counts in training: 0 outside the training nodes."""
    weights, by_class = np.zeros(graph.num_nodes, np.float32), class_weights(graph, metric, train)
    weights[train] = 1 if by_class is None else by_class[graph.labels[train]]
    return weights
