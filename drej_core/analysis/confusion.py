"""Which classes a run mixes up."""

from dataclasses import dataclass

import numpy as np

from drej_core.data.graph import Graph
from drej_core.training.metrics import confusion
from drej_core.training.run import Run
from drej_core.training.scoring import Part


@dataclass(frozen=True, eq=False)
class Confusion:
    """Over some labelled nodes. A class's score is NaN where it would divide by 0."""

    class_names: tuple[str, ...]
    nodes: np.ndarray
    labels: np.ndarray
    predictions: np.ndarray
    counts: np.ndarray  # a row for each true class, and a column for each predicted one

    @classmethod
    def of(cls, graph: Graph, run: Run, part: Part = "val") -> Confusion:
        nodes = getattr(run.split, part)
        labels, predictions = graph.labels[nodes], run.predictions[nodes]
        counts = confusion(labels, predictions, graph.num_classes)
        return cls(tuple(graph.class_names), nodes, labels, predictions, counts)

    @property
    def sizes(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    @property
    def precision(self) -> np.ndarray:
        return self._right_among(self.counts.sum(axis=0))

    @property
    def recall(self) -> np.ndarray:
        return self._right_among(self.sizes)

    @property
    def f1(self) -> np.ndarray:
        return self._right_among((self.counts.sum(axis=0) + self.sizes) / 2)

    @property
    def mistakes(self) -> np.ndarray:
        return self.nodes[self.labels != self.predictions]

    def members(self, true: int, predicted: int) -> np.ndarray:
        """The nodes of one cell."""
        return self.nodes[(self.labels == true) & (self.predictions == predicted)]

    def _right_among(self, totals: np.ndarray) -> np.ndarray:
        return self.counts.diagonal() / np.where(totals > 0, totals, np.nan)
