"""The cells of a sweep, and the verdict on them."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from drej_core import limits
from drej_core.data.graph import Graph
from drej_core.data.splits import split_nodes
from drej_core.errors import InputError
from drej_core.sweeps.statistics import Interval, gaps_to_best, with_shared_nodes
from drej_core.training.budget import epoch_work
from drej_core.training.config import SETTINGS, Config
from drej_core.training.run import RunSummary

_ROUNDING = 1e-7
_WORTH_SAVING = 0.0025  # the most score that a cheaper cell may give up


@dataclass(eq=False)
class Cell:
    """One config over several seeds. Run i has the seed `config.seed + i`."""

    config: Config
    by_seed: dict[int, RunSummary] = field(default_factory=dict)
    error: str | None = None  # a cell with a failed run cannot win
    work: float | None = None  # its `epoch_work`, if a worker has estimated that

    @property
    def runs(self) -> list[RunSummary]:
        """The finished runs up to the first missing seed, so that cells can be paired."""
        found = map(self.by_seed.get, itertools.count())
        return [run for run in itertools.takewhile(bool, found) if run]

    @property
    def val_score(self) -> float | None:
        return self._mean("val_score")

    @property
    def test_score(self) -> float | None:
        return self._mean("test_score")

    @property
    def val_accuracy(self) -> float | None:
        return self._mean("val_accuracy")

    @property
    def test_accuracy(self) -> float | None:
        return self._mean("test_accuracy")

    @property
    def train_seconds(self) -> float | None:
        return self._mean("train_seconds")

    def _mean(self, name: str) -> float | None:
        values = [getattr(run, name) for run in self.runs]
        return float(np.mean(values)) if values and not self.error else None


def grid(base: Config | None = None, **axes: Sequence[Any]) -> list[Config]:
    """Every combination of the axes' values, less those that come to the same run."""
    for name, values in axes.items():
        if name not in SETTINGS:
            raise InputError(f"There is no setting “{name}”. Choose from {', '.join(SETTINGS)}.")
        if isinstance(values, str) or not hasattr(values, "__len__") or len(values) == 0:
            raise InputError(f"The axis {name} must be a list with at least one value.")
    limits.check_limit("cells in a sweep", math.prod(map(len, axes.values())), limits.MAX_CELLS)
    fixed = (base or Config()).changes()
    points = (dict(zip(axes, point, strict=True)) for point in itertools.product(*axes.values()))
    return list(dict.fromkeys(Config(**(fixed | point)) for point in points))


@dataclass(frozen=True)
class Verdict:
    """On the validation scores alone."""

    graph: Graph
    winner: Cell
    gaps: dict[Cell, Interval]  # how far each cell with results lies behind the winner
    scores: dict[Cell, list[float]]  # those that were judged; a cell may have finished more since

    @property
    def seeds(self) -> int:
        return len(self.scores[self.winner])

    @property
    def finalists(self) -> list[Cell]:
        """The cells with as many seeds as the winner."""
        return [cell for cell, scores in self.scores.items() if len(scores) == self.seeds]

    def level(self, cell: Cell) -> float:
        """Its score as if it had had the winner's seeds, some of which are easier than others."""
        return float(np.mean(self.scores[self.winner])) - self.gaps[cell].mean

    @property
    def tied(self) -> list[Cell]:
        """The other cells with the winner's very score, on as many seeds."""
        others = (cell for cell in self.finalists if cell is not self.winner)
        return [cell for cell in others if abs(self.gaps[cell].mean) < _ROUNDING]

    @property
    def close(self) -> list[Cell]:
        """The winner, and the cells that are too close to it to call."""
        return [cell for cell, gap in self.gaps.items() if gap.low <= 0]

    @property
    def clear(self) -> bool:
        return len(self.gaps) > 1 and len(self.close) == 1

    @property
    def recommended(self) -> Cell:
        """The cheapest finalist that is close, and within a quarter of a point."""
        if self.seeds < 2:  # every cell is close then, the worst too
            return self.winner
        gaps = {cell: self.gaps[cell] for cell in self.finalists}
        tried = [cell for cell, gap in gaps.items() if gap.mean <= min(gap.margin, _WORTH_SAVING)]
        work = {it: it.work or epoch_work(self.graph, it.config) for it in (*tried, self.winner)}
        return min(work, key=lambda cell: (work[cell], self.gaps[cell].mean))


def judge(
    graph: Graph,
    cells: Sequence[Cell],
    looks: int = 1,
    seeds: int | None = None,
    final: bool = True,
) -> Verdict | None:
    """From each cell's first `seeds` runs. None until some cell has a result."""
    scores = {cell: [run.val_score for run in cell.runs[:seeds]] for cell in cells}
    usable = [cell for cell in cells if scores[cell] and not cell.error]
    if not usable:
        return None
    config = usable[0].config
    one_node = 1 / len(split_nodes(graph, config.seed, config.split).val)
    best, by_seeds = gaps_to_best([scores[cell] for cell in usable], one_node, looks, final)
    winner = usable[best]
    gaps = {
        cell: _allowing_for_nodes(gap, winner.runs, cell.runs[:seeds], len(usable) * looks)
        for cell, gap in zip(usable, by_seeds, strict=True)
    }
    return Verdict(graph, winner, gaps, {cell: scores[cell] for cell in usable})


def lead_of(graph: Graph, cell: Cell, other: Cell) -> Interval | None:
    """For two cells that were named beforehand, on the seeds that both have."""
    pair = judge(graph, [cell, other], seeds=min(len(cell.runs), len(other.runs)))
    if pair is None or len(pair.gaps) < 2:
        return None
    return pair.gaps[other] if pair.winner is cell else -pair.gaps[cell]


def _allowing_for_nodes(
    gap: Interval, best: list[RunSummary], runs: list[RunSummary], comparisons: int
) -> Interval:
    """Seeds with splits of their own already differ by their nodes. Those that share one do not."""
    pulls, splits = [], []
    for ahead, run in zip(best, runs, strict=False):
        if run.given_split is not None and run.given_split == ahead.given_split:
            assert ahead.val_pulls is not None and run.val_pulls is not None
            pulls.append(ahead.val_pulls - run.val_pulls)
            splits.append(run.given_split)
    if len(set(splits)) == len(splits):
        return gap
    return with_shared_nodes(gap, pulls, splits, comparisons)
