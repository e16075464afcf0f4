"""The result of training. Plain NumPy, so it travels between processes without torch."""

from dataclasses import dataclass, fields

import numpy as np

from drej_core.data.splits import Split
from drej_core.training.config import Config


@dataclass(frozen=True, eq=False)
class Epoch:
    """Measured after the epoch's training step, without dropout."""

    number: int  # from 1
    train_loss: float
    train_accuracy: float
    val_loss: float
    val_accuracy: float
    gates: np.ndarray  # layers × dilations


@dataclass(frozen=True, eq=False, repr=False)
class RunSummary:
    """What a sweep keeps of a run. All but the history is from the best validation epoch."""

    config: Config
    history: tuple[Epoch, ...]
    best_epoch: int
    test_accuracy: float
    train_seconds: float  # the epoch loop alone
    predictions: np.ndarray  # a class number for every node

    @property
    def epochs(self) -> int:
        return len(self.history)

    @property
    def best(self) -> Epoch:
        return self.history[self.best_epoch - 1]

    @property
    def val_accuracy(self) -> float:
        return self.best.val_accuracy

    @property
    def gates(self) -> np.ndarray:
        """Layers × dilations; all 1 with RM off. They started at `config.gate_start`."""
        return self.best.gates

    def __repr__(self) -> str:
        scores = f"validation {self.val_accuracy:.1%}, test {self.test_accuracy:.1%}"
        return f"<{self.config.describe()}: {scores}>"


@dataclass(frozen=True, eq=False, repr=False)
class Run(RunSummary):
    graph_fingerprint: str
    split: Split
    probabilities: np.ndarray  # n × classes
    embeddings: np.ndarray  # n × width
    weights: dict[str, np.ndarray]
    node_gates: np.ndarray | None  # gated layers × dilations × n: GraphDRej-Gate and Highway
    layer_choice: np.ndarray | None  # n × layers: the share that JK takes from each
    noise_features: bool = False  # in place of missing features, as runs of format 1 had

    def summary(self) -> RunSummary:
        return RunSummary(*(getattr(self, field.name) for field in fields(RunSummary)))
