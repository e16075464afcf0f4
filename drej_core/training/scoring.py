"""How to read a score: its metric, its splits, and what guessing would get."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from drej_core.data.graph import Graph, counted
from drej_core.data.memo import per_graph
from drej_core.data.splits import describe_split, given_split_number, split_nodes
from drej_core.training.config import METRICS, Config
from drej_core.training.metrics import chosen_metric, guessing_noise, guessing_score
from drej_core.training.run import RunSummary

STANDARD_ERRORS = 1.96
Part = Literal["train", "val", "test"]


@dataclass(frozen=True)
class Scoring:
    """Of one run, or of several that share a metric and a kind of split."""

    graph: Graph
    metric: str
    split: str  # "random" or "given"
    seeds: tuple[int, ...]

    @classmethod
    def of(cls, graph: Graph, configs: Config | Iterable[Config], seeds: int = 1) -> Scoring:
        """Each config runs on `seeds` successive seeds."""
        first, *others = [configs] if isinstance(configs, Config) else configs
        starts = {config.seed for config in (first, *others)}
        used = {start + offset for start in starts for offset in range(seeds)}
        split = "random" if given_split_number(graph, 0, first.split) is None else "given"
        return cls(graph, chosen_metric(graph, first.metric), split, tuple(sorted(used)))

    @classmethod
    def of_runs(cls, graph: Graph, runs: Sequence[RunSummary]) -> Scoring:
        """From what the runs record: a saved one may date from other defaults."""
        seeds = tuple(run.config.seed for run in runs)
        return cls(graph, runs[0].metric, runs[0].split_kind, seeds)

    @property
    def name(self) -> str:
        return METRICS[self.metric]

    @property
    def distinct_splits(self) -> int:
        if self.split == "random":
            return len(self.seeds)
        return len({given_split_number(self.graph, seed, self.split) for seed in self.seeds})

    @property
    def shares_splits(self) -> bool:
        """Some seeds have the same nodes, so their spread leaves out the luck of those."""
        return self.distinct_splits < len(self.seeds)

    @property
    def split_name(self) -> str:
        if self.distinct_splits == 1:
            return describe_split(self.graph, self.split, self.seeds[0])
        every = describe_split(self.graph, self.split)
        offered = (
            0 if self.split == "random" or self.graph.splits is None else len(self.graph.splits)
        )
        return f"{self.distinct_splits} of {every}" if self.distinct_splits < offered else every

    @property
    def guesser(self) -> str:
        return "always naming the largest class" if self.metric == "accuracy" else "guessing"

    def labels(self, part: Part) -> list[np.ndarray]:
        """For each seed."""
        return [_labels(self.graph, seed, self.split, part) for seed in self.seeds]

    def guess(self, part: Part) -> float:
        """What guessing scores on those nodes, as a mean over the seeds."""
        return float(np.mean([guessing_score(self.metric, it) for it in self.labels(part)]))


def beats_guessing(graph: Graph, runs: Sequence[RunSummary]) -> bool:
    """Clearly, and on the test nodes: the best of many epochs beats it on validation by luck."""
    scoring = Scoring.of_runs(graph, runs)
    tested = scoring.labels("test")
    # Further splits draw on the same nodes, so together they say no more than the whole graph.
    samples = min(scoring.distinct_splits, len(graph.labelled) / len(tested[0]))
    noise = np.mean([guessing_noise(scoring.metric, it) for it in tested]) / np.sqrt(samples)
    lead = np.mean([run.test_score for run in runs]) - scoring.guess("test")
    return bool(lead > STANDARD_ERRORS * noise)


def guessing_warning(graph: Graph, runs: Sequence[RunSummary]) -> str | None:
    """None if the runs, which are one config's, beat guessing."""
    if beats_guessing(graph, runs):
        return None
    scoring = Scoring.of_runs(graph, runs)
    nodes = counted(len(scoring.labels("test")[0]), "test node")
    return (
        f"No better than guessing, as far as {nodes} can tell: "
        f"{scoring.guesser} scores {scoring.guess('test'):.1%}."
    )


@per_graph
def _labels(graph: Graph, seed: int, split: str, part: Part) -> np.ndarray:
    return graph.labels[getattr(split_nodes(graph, seed, split), part)]
