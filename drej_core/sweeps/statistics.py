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

    @property
    def finite_margin(self) -> float | None:
        return self.margin if np.isfinite(self.margin) else None

    def __neg__(self) -> Interval:
        return Interval(-self.mean, self.margin)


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
    scores: Sequence[Sequence[float]], resolution: float = 0.0, looks: int = 1, final: bool = True
) -> tuple[int, list[Interval]]:
    """The best cell among those with the most seeds, and how far each cell lies behind it.

    `scores[i][s]` is cell i's score on seed s. A gap is a mean of paired differences on the seeds
    that both cells have. Its noise is the cell-by-seed residual, pooled over all cells with those
    seeds, and at least `resolution`. The margins allow for any cell having come first by luck.

    Pooling flatters a cell that is far noisier than the rest. So at the `final` look, a cell with
    as many seeds as the best is behind it only if their own paired test says so too. Any other gap
    takes the pair's own noise if that is more, and allows for `looks` inspections.
    """
    most = max(map(len, scores))
    leaders = [index for index, cell in enumerate(scores) if len(cell) == most]
    best = max(leaders, key=lambda index: np.mean(scores[index]))
    pooled = {seeds: _pooled(scores, seeds) for seeds in set(map(len, scores))}
    # One seed shows no noise, so such a cell is taken to be as noisy as the others.
    pooled[1] = max(pooled.values(), key=lambda it: it[1])

    def gap(cell: Sequence[float]) -> Interval:
        seeds, (noise, freedom) = len(cell), pooled[len(cell)]
        differences = np.subtract(scores[best][:seeds], cell)
        if freedom == 0:
            return Interval(float(differences.mean()), np.inf)
        spread = 2**0.5 * max(noise, resolution)
        if final and seeds == most:
            margin = stdtrit(freedom, 1 - ALPHA / len(scores)) * spread / seeds**0.5
            margin = max(margin, mean_interval(differences).margin)
        else:
            spread = max(spread, differences.std(ddof=1) if seeds > 1 else 0)
            margin = stdtrit(freedom, 1 - ALPHA / len(scores) / looks) * spread / seeds**0.5
        return Interval(float(differences.mean()), float(margin))

    return best, [*map(gap, scores)]


def node_margin(pulls: np.ndarray, comparisons: int = 1) -> float:
    """95%, for a score or a difference on one split, from each node's pull on it."""
    noise = np.sqrt(np.var(pulls) / max(len(pulls) - 1, 1))
    return float(ndtri(1 - ALPHA / 2 / comparisons) * noise)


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


def _pooled(scores: Sequence[Sequence[float]], seeds: int) -> tuple[float, int]:
    """The residual's deviation among the cells with that many seeds, and its degrees of freedom."""
    table = np.array([cell[:seeds] for cell in scores if len(cell) >= seeds])
    if len(table) < 2 or seeds < 2:
        return np.inf, 0
    freedom = (len(table) - 1) * (seeds - 1)
    residual = table - table.mean(axis=0) - table.mean(axis=1, keepdims=True) + table.mean()
    return float(np.sqrt(np.square(residual).sum() / freedom)), freedom
