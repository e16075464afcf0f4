"""When a difference in a score is noise."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

ALPHA = 0.05


class Interval(NamedTuple):
    mean: float
    margin: float  # infinite from a single value

    @property
    def low(self) -> float:
        return self.mean - self.margin

    @property
    def high(self) -> float:
        return self.mean + self.margin


def mean_interval(
    values: Sequence[float] | np.ndarray, comparisons: int = 1, resolution: float = 0.0
) -> Interval:
    """Student's 95% interval, widened (Bonferroni) to hold for that many intervals at once.

    The noise is at least `resolution`: a few coarse values can agree exactly by chance.
    """
    count = len(values)
    if count < 2:
        return Interval(float(np.mean(values)), np.inf)
    quantile = stdtrit(count - 1, 1 - ALPHA / 2 / comparisons)
    noise = max(float(np.std(values, ddof=1)), resolution)
    return Interval(float(np.mean(values)), float(quantile * noise / count**0.5))


def gaps_to_best(
    scores: Sequence[Sequence[float]], resolution: float = 0.0, looks: int = 1
) -> tuple[int, list[Interval]]:
    """The best cell among those with the most seeds, and how far each cell lies behind it.

    `scores[i][s]` is cell i's score on seed s. A gap is a mean of paired differences on the seeds
    that both cells have. Its noise is the cell-by-seed residual, pooled over all cells with those
    seeds, and at least `resolution`. The margins allow for any cell having come first by luck, and
    for `looks` inspections of the results as they grew.
    """
    most = max(map(len, scores))
    leaders = [index for index, cell in enumerate(scores) if len(cell) == most]
    best = max(leaders, key=lambda index: np.mean(scores[index]))
    margins = {}
    for seeds in set(map(len, scores)):
        table = np.array([cell[:seeds] for cell in scores if len(cell) >= seeds])
        margins[seeds] = _margin(table, resolution, ALPHA / len(scores) / looks)
    return best, [
        Interval(float(np.mean(scores[best][: len(cell)]) - np.mean(cell)), margins[len(cell)])
        for cell in scores
    ]


def with_shared_nodes(
    gap: Interval, pulls: Sequence[np.ndarray], splits: Sequence[int], comparisons: int
) -> Interval:
    """Widen a gap whose seeds share their validation nodes, so that the luck of those stays in.

    `pulls[s]` has each node's pull on seed s's difference, and `splits[s]` names that seed's split.
    """
    variance = 0.0
    for split in set(splits):
        share = np.sum([it for it, used in zip(pulls, splits, strict=True) if used == split], 0)
        variance += np.var(share / len(splits)) / max(len(share) - 1, 1)
    by_nodes = ndtri(1 - ALPHA / comparisons) * np.sqrt(variance)
    return Interval(gap.mean, float(np.hypot(gap.margin, by_nodes)))


def _margin(table: np.ndarray, resolution: float, alpha: float) -> float:
    cells, seeds = table.shape
    freedom = (cells - 1) * (seeds - 1)
    if freedom == 0:
        return np.inf
    residual = table - table.mean(axis=0) - table.mean(axis=1, keepdims=True) + table.mean()
    noise = max(np.sqrt(np.square(residual).sum() / freedom), resolution)
    return float(stdtrit(freedom, 1 - alpha) * noise * np.sqrt(2 / seeds))
