"""Which cells are worth training. Every choice is counted, never timed, so it repeats exactly."""

import math
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from drej_core.data.graph import Graph
from drej_core.sweeps.tuner.estimate import DEPTHS, Estimate, Point
from drej_core.training.config import Config

SHORTENED = ("max_epochs", "learning_rate")  # a choice of either turns short runs off
_PRICE_OF_DOUBLING = 0.0025  # in score: what a cell must promise for twice the work
_TRUSTED_CORRELATION = 0.6
_LONG_STEP = 0.05
_MANY_NODES, _MANY_FEATURE_VALUES = 50_000, 1_000_000
_GRID_SETS = ((1,), (1, 2), (2,), (1, 2, 3), (1, 3), (3,), (2, 3))
_GRID_DEPTHS = (2, 4, 1)


class Effort(NamedTuple):
    """A larger graph has dearer runs and less noisy scores, so it gets fewer."""

    promising: int
    checks: int
    wider: int  # more cells if the estimate does badly
    finalists: int
    seeds: int

    @classmethod
    def for_graph(cls, graph: Graph) -> Effort:
        if graph.num_nodes <= 1_000:
            return cls(promising=6, checks=4, wider=15, finalists=6, seeds=5)
        if graph.num_nodes <= 5_000:
            return cls(promising=5, checks=3, wider=12, finalists=4, seeds=5)
        if graph.num_nodes <= _MANY_NODES:
            return cls(promising=4, checks=2, wider=8, finalists=3, seeds=3)
        return cls(promising=2, checks=1, wider=4, finalists=2, seeds=3)


def base_config(graph: Graph, config: Config, full_runs: bool = False) -> Config:
    """What all cells share. A model that has no γ becomes GraphDRej."""
    if not config.reads("dilations"):
        config = config.but(model="graphdrej")
    if not (full_runs or config.changes().keys() & SHORTENED):
        config = config.but(**short_runs(graph))
    return config.but(dilations=(1,), layers=1)


def short_runs(graph: Graph) -> dict[str, float]:
    """Where an epoch is dear, fewer and longer steps."""
    if graph.num_nodes > _MANY_NODES:
        return {"max_epochs": 50, "learning_rate": _LONG_STEP}
    if graph.features.size > _MANY_FEATURE_VALUES:  # of a sparse matrix, those that it stores
        return {"max_epochs": 100, "learning_rate": _LONG_STEP}
    return {}


def short_runs_note(graph: Graph, base: Config) -> str:
    short = short_runs(graph)
    if not short or base != base.but(**short):
        return ""
    return (
        f"On a graph this large each run has at most {base.max_epochs} epochs, at the learning "
        f"rate {base.learning_rate}. “Full runs” (--full-runs, full_runs=True) may score more."
    )


class Agreement(NamedTuple):
    """How the estimate did on the cells that were trained."""

    cells: int
    correlation: float  # Spearman's; 0 if either side is all ties
    lost: float  # by the estimate's first choice, against the best of them
    beaten: bool  # a cell that was trained only as a check did best

    @property
    def good(self) -> bool:
        return self.correlation >= _TRUSTED_CORRELATION and not self.beaten


def promising(estimate: Estimate, works: Mapping[Point, float], count: int) -> list[Point]:
    """The best buys, no two of them alike, and the best buy without dilation."""

    def worth(point: Point) -> float:
        return estimate.score(point) - _PRICE_OF_DOUBLING * math.log2(works[point])

    order = sorted(works, key=worth, reverse=True)
    chosen: list[Point] = []
    for point in order:
        if len(chosen) < count and not any(_alike(point, other) for other in chosen):
            chosen.append(point)
    plain = [point for point in order if point.rates == (1,)][:1]
    dilated = [point for point in order if point.rates != (1,)][:1]
    return list(dict.fromkeys([*chosen, *plain, *dilated]))


def _alike(point: Point, other: Point) -> bool:
    shallow, deep = sorted((point.layers, other.layers))
    return point.rates == other.rates and deep < 1.5 * shallow


def checks(estimate: Estimate, works: Mapping[Point, float], count: int) -> list[Point]:
    """The cheapest cell of each band of the estimate's ranks, below its first tenth."""
    order = estimate.ranked(works)
    edges = np.linspace(len(order) // 10, len(order), count + 1).astype(int)
    bands = (order[start:end] for start, end in pairwise(edges))
    return [min(band, key=works.__getitem__) for band in bands if band]


def wider(count: int) -> list[Point]:
    """The usual cells, whatever the estimate says of them."""
    usual = [Point(rates, layers) for rates in _GRID_SETS for layers in _GRID_DEPTHS]
    rank = {it: _GRID_SETS.index(it.rates) + 2 * _GRID_DEPTHS.index(it.layers) for it in usual}
    return sorted(usual, key=rank.__getitem__)[:count]


def lone_rings(base: Config, rates: Iterable[int]) -> list[Config]:
    """One layer with own weights for each γ.

    The estimate is blind to a label that lies in a ring's features and not in the node's own.
    """
    return [base.but(dilations=(rate,), layers=1, kernel_weights="own") for rate in sorted(rates)]


def agreement(estimate: Estimate, trained: Mapping[Point, float], picks: list[Point]) -> Agreement:
    """`picks` are the promising ones among the `trained`, the first choice first."""
    guessed, found = _ranks([*map(estimate.score, trained)]), _ranks([*trained.values()])
    spread = guessed.std() * found.std()
    correlation = float(np.mean(guessed * found) / spread) if spread else 0.0
    best, picked = max(trained.values()), [trained[it] for it in picks if it in trained] or [0.0]
    return Agreement(len(trained), correlation, best - picked[0], best > max(picked))


def _ranks(values: list[float]) -> np.ndarray:
    """Centred, with ties sharing a rank. scipy.stats would take a second to load."""
    return np.sign(np.subtract.outer(values, values)).sum(axis=1)


def is_plain(config: Config) -> bool:
    """Without dilation."""
    return config.rates == (1,)


def with_other_weights(config: Config) -> Config:
    return config.but(kernel_weights="own" if config.kernel_weights == "shared" else "shared")


def schedules(config: Config) -> list[Config]:
    """The set's rates one to a layer, and rates that double as in a dilated CNN."""
    rates = config.rates if len(config.rates) > 1 else tuple(sorted({1, max(*config.rates, 2)}))
    return [
        config.but(
            dilations=tuple((rate,) for rate in cycle), layers=max(config.layers, len(cycle))
        )
        for cycle in dict.fromkeys([rates, (1, 2, 4)])
    ]


def other_depths(config: Config) -> list[Config]:
    """Half and twice its own, or twice and four times where it cannot be halved."""
    shortest, layers = len(config.cycle), config.layers
    depths = (layers // 2, 2 * layers) if layers // 2 >= shortest else (2 * layers, 4 * layers)
    return [config.but(layers=min(it, max(DEPTHS))) for it in depths]


def rival(base: Config, model: str, layers: int) -> Config:
    """A baseline with the same width, training and splits, and without RM."""
    return base.but(model=model, layers=layers, rejection=None, fixed_gate=None)
