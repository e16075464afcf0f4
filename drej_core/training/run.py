"""The result of training. Plain NumPy, so it travels between processes without torch."""

from dataclasses import dataclass, fields

import numpy as np

from drej_core.data.columns import NO_NAMES, FeatureNames
from drej_core.data.scaling import Standardisation
from drej_core.data.splits import Split
from drej_core.training.config import METRICS, Config


@dataclass(frozen=True, eq=False)
class Epoch:
    """Measured after the epoch's training step, without dropout."""

    number: int  # from 1
    train_loss: float
    train_accuracy: float
    val_loss: float
    val_accuracy: float
    train_score: float  # in the run's metric
    val_score: float
    gates: np.ndarray  # layers × `config.rates`; NaN where a schedule gives a layer no such γ
    hop_weights: np.ndarray | None = None  # GPR-GNN's, for 0 to K hops


@dataclass(frozen=True, eq=False, repr=False)
class RunSummary:
    """What a sweep keeps of a run. All but the history is from the best validation epoch."""

    config: Config
    history: tuple[Epoch, ...]
    best_epoch: int
    metric: str
    given_split: int | None  # which of the graph's own splits it used, from 0; None if random
    test_accuracy: float
    test_score: float
    val_pulls: np.ndarray | None  # each validation node's on `val_score`; kept for a given split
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
    def val_score(self) -> float:
        return self.best.val_score

    @property
    def hop_weights(self) -> np.ndarray | None:
        return self.best.hop_weights

    @property
    def gates(self) -> np.ndarray:
        """As an `Epoch`'s; all 1 with RM off. They started at `config.gate_start`."""
        return self.best.gates

    @property
    def split_kind(self) -> str:
        return "random" if self.given_split is None else "given"

    def __repr__(self) -> str:
        scores = f"validation {self.val_score:.1%}, test {self.test_score:.1%}"
        method = f"{METRICS[self.metric]} on a {self.split_kind} split"
        return f"<{self.config.describe()}: {method}, {scores}>"


@dataclass(frozen=True, eq=False, repr=False)
class Run(RunSummary):
    graph_fingerprint: str
    split: Split
    probabilities: np.ndarray  # n × classes
    embeddings: np.ndarray  # n × width
    weights: dict[str, np.ndarray]
    node_gates: np.ndarray | None  # gated layers × rates × n: GraphDRej-Gate and Highway
    layer_choice: np.ndarray | None  # n × layers: the share that JK takes from each
    standardisation: Standardisation | None = None  # as fitted to the graph's features
    # Empty in the pool, whose runs anyone with an equal graph may get, and in format 1.
    class_names: tuple[str, ...] = ()
    feature_names: FeatureNames = NO_NAMES
    noise_features: bool = False  # in place of missing features, as runs of format 1 had
    graph_description: str = ""  # for people, to find the graph again; format 1 has none

    def summary(self) -> RunSummary:
        return RunSummary(*(getattr(self, field.name) for field in fields(RunSummary)))
