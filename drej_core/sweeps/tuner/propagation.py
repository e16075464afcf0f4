"""How a cell is estimated: one MLP's predictions take the steps that its layers would."""

from functools import cached_property
from math import comb

import numpy as np
import torch

from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.data.randomness import stream
from drej_core.ops.operators import GraphOperators
from drej_core.settings import AUTO
from drej_core.sweeps.tuner.estimate import DEPTHS, Estimate, Guess, Point, Rates
from drej_core.sweeps.tuner.search import rival
from drej_core.training.config import Config
from drej_core.training.loss import log_probabilities, predicted_classes
from drej_core.training.metrics import score
from drej_core.training.process import fixed_numerics
from drej_core.training.task import Task, training_weights
from drej_core.training.trainer import train

_MLP_EPOCHS = 40
_MOST_NODES = 8_000  # of the training nodes, and of the validation nodes
_RIDGE = 0.01
_TINY = 1e-30


class Propagation:
    """A layer with the gate g is (I + g·M) ÷ (1 + g), where M is the mean of its rings' means.

    So a set needs only the powers of M, which the binomial theorem turns into every depth.
    """

    def __init__(self, graph: Graph, base: Config) -> None:
        self.graph, self.base, self.task = graph, base, Task.of(graph, base)
        ring_size = AUTO if base.max_ring_size is None else base.max_ring_size
        self.operators = GraphOperators(graph, ring_size)
        self.train, self.val = (_at_most(it, _MOST_NODES) for it in self.task.split[:2])
        self.rows = torch.tensor(np.r_[self.train, self.val])
        # Without features each node learns a vector: a label reaches the vectors of its field,
        # and those reach a field each. So a layer counts twice.
        self.steps_a_layer = 1 if graph.num_features else 2

    def estimate(self, sets: tuple[Rates, ...]) -> Estimate:
        with fixed_numerics(), torch.no_grad():
            guesses = {}
            for rates in sets:
                by_depth = torch.tensordot(self._binomials, self._powers(rates), dims=1)
                for layers, states in zip(DEPTHS, by_depth.numpy(), strict=True):
                    guesses[Point(rates, layers)] = self._guess(states)
            return Estimate(guesses, self._guess(self._start[self.rows].numpy()))

    @cached_property
    def _start(self) -> torch.Tensor:
        """The MLP's logits or, without features, the training labels."""
        graph, config = self.graph, self.base
        if graph.num_features:
            epochs = min(_MLP_EPOCHS, config.max_epochs)
            values = _mlp_logits(graph, rival(config, "mlp", 1).but(max_epochs=epochs))
        else:
            nodes = self.task.split.train
            values = np.zeros((graph.num_nodes, graph.num_classes), np.float32)
            weights = training_weights(graph, self.task.metric, nodes)
            values[nodes, graph.labels[nodes]] = weights[nodes]
        return torch.tensor(values)

    @cached_property
    def _binomials(self) -> torch.Tensor:
        """Depths × powers."""
        table = torch.zeros(len(DEPTHS), self.steps_a_layer * max(DEPTHS) + 1)
        for row, layers in zip(table, DEPTHS, strict=True):
            gate, steps = self.base.but(layers=layers).gate_start, self.steps_a_layer * layers
            for power in range(steps + 1):
                row[power] = comb(steps, power) * gate**power / (1 + gate) ** steps
        return table

    def _powers(self, rates: Rates) -> torch.Tensor:
        first, *others = (self.operators.ring(rate, fill_empty=True) for rate in rates)
        h, powers = self._start, [self._start[self.rows]]
        for _ in range(self._binomials.shape[1] - 1):
            total = first(h)
            for ring in others:
                total += ring(h)
            h = total.div_(len(rates))
            powers.append(h.index_select(0, self.rows))
        return torch.stack(powers)

    def _guess(self, states: np.ndarray) -> Guess:
        known, asked = np.split(states, [len(self.train)])
        if self.graph.num_features:
            logits = self._read_out(known, asked)
        else:
            logits = np.log(np.maximum(asked.T, 0) + _TINY, order="C")
        labels = self.graph.labels[self.val]
        found = score(
            self.task.metric, labels, predicted_classes(logits), log_probabilities(logits)
        )
        return Guess(found.value, found.pulls.astype(np.float16))

    def _read_out(self, known: np.ndarray, asked: np.ndarray) -> np.ndarray:
        """A linear discriminant of the training nodes, as classes × nodes.

        Like a network's classifier, it undoes a shift, a shrinking or a change of sign.
        """
        labels, classes = self.graph.labels[self.train], self.graph.num_classes
        sizes = np.bincount(labels, minlength=classes)
        known, asked = known - known.mean(axis=0), asked - known.mean(axis=0)
        means = (self._one_hot.T @ known / np.maximum(sizes, 1)[:, None]).astype(np.float32)
        residuals = known - means[labels]
        scatter = (residuals.T @ residuals).astype(np.float64) / len(labels)
        scatter += np.eye(classes) * (_RIDGE * np.trace(scatter) / classes + 1e-12)
        weights = np.linalg.solve(scatter, means.T).T.astype(np.float32)
        priors = sizes if self.task.class_weights is None else sizes * self.task.class_weights
        bias = np.log(priors + _TINY) - (weights * means).sum(axis=1) / 2
        return weights @ asked.T + bias[:, None].astype(np.float32)

    @cached_property
    def _one_hot(self) -> np.ndarray:
        return np.eye(self.graph.num_classes, dtype=np.float32)[self.graph.labels[self.train]]


@per_graph
def _mlp_logits(graph: Graph, config: Config) -> np.ndarray:
    logs = np.log(train(graph, config).probabilities + _TINY)
    return logs - logs.mean(axis=1, keepdims=True)


def _at_most(nodes: np.ndarray, count: int) -> np.ndarray:
    return np.sort(stream("estimate").permutation(nodes)[:count])
