"""The estimated map: a guess at each cell's validation score, made without training it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from drej_core.data.graph import Graph
from drej_core.sweeps.statistics import Interval, node_margin
from drej_core.training.config import Config

Rates = tuple[int, ...]
RATES = (1, 2, 3, 4, 5)
SETS = tuple(it for size in RATES for it in combinations(RATES, size))
DEPTHS = tuple(range(1, 9))
NAMING = ("dilations", "layers", "kernel_weights", "rejection")  # in which the tuner's cells differ


class Point(NamedTuple):
    """A place on the map."""

    rates: Rates
    layers: int

    def config(self, base: Config) -> Config:
        return base.but(dilations=self.rates, layers=self.layers)

    def toggled(self, rate: int) -> Point:
        return Point(tuple(sorted({*self.rates} ^ {rate})), self.layers)


class Guess(NamedTuple):
    score: float
    pulls: np.ndarray  # each validation node's, as in `metrics.Score`


@dataclass(frozen=True)
class Estimate:
    guesses: dict[Point, Guess]
    alone: Guess  # with no ring at all

    @classmethod
    def joined(cls, parts: Sequence[Estimate]) -> Estimate:
        found = {point: guess for part in parts for point, guess in part.guesses.items()}
        points = (Point(rates, layers) for rates in SETS for layers in DEPTHS)
        return cls({point: found[point] for point in points}, parts[0].alone)

    def score(self, point: Point) -> float:
        return self._guess(point).score

    def ranked(self, points: Iterable[Point] | None = None) -> list[Point]:
        return sorted(self.guesses if points is None else points, key=self.score, reverse=True)

    def lead(self, point: Point, other: Point, comparisons: int = 1) -> Interval:
        """The margin is for the luck of the validation nodes, not for the estimate being wrong."""
        ahead, behind = self._guess(point), self._guess(other)
        pulls = np.subtract(ahead.pulls, behind.pulls, dtype=np.float32)
        return Interval(ahead.score - behind.score, node_margin(pulls, comparisons))

    def behind_best(self, point: Point) -> Interval:
        """The margin allows for the best being the luckiest of all."""
        return self.lead(self._best, point, len(self.guesses))

    @cached_property
    def _best(self) -> Point:
        return self.ranked()[0]

    def _guess(self, point: Point) -> Guess:
        return self.guesses[point] if point.rates else self.alone


def point_of(config: Config, base: Config) -> Point | None:
    """None for a config that is not on the map, such as a schedule."""
    point = Point(config.dilations, config.layers)
    on_map = point.rates in SETS and point.layers in DEPTHS and point.config(base) == config
    return point if on_map else None


def estimate_sets(graph: Graph, base: Config, sets: tuple[Rates, ...]) -> Estimate:
    """These sets' rows of the map. It is a worker's task."""
    from drej_core.sweeps.tuner.propagation import Propagation  # loads torch

    return Propagation(graph, base).estimate(sets)
