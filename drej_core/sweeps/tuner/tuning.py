"""A sweep that chooses its own cells."""

import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.structure.rings import estimate_ring
from drej_core.sweeps.cells import Cell
from drej_core.sweeps.store import Store
from drej_core.sweeps.sweep import Sweep, workers_for
from drej_core.sweeps.tuner import search
from drej_core.sweeps.tuner.answer import Answer
from drej_core.sweeps.tuner.estimate import RATES, SETS, Estimate, Point, estimate_sets, point_of
from drej_core.training.budget import Cost, affordable_works, check_size, run_cost
from drej_core.training.config import Config
from drej_core.workers.pool import Pool
from drej_core.workers.task import Task

_LABEL_STEPS = (2, 4, 8, 16)
_USUAL_VARIANTS_AND_BASELINES = 11
_JUMP = 0.02  # a variant that gains this much is another kind of network, with another best depth


class Tuning(Sweep):
    """Estimates the map, screens its best cells and their variants on one seed, then races them.

    The cells of `also` join the race. They have no say before it, so adding one costs little more
    than its own runs.
    """

    def __init__(
        self,
        graph: Graph,
        base: Config | None = None,
        seeds: int | None = None,
        *,
        also: Iterable[Config] = (),
        full_runs: bool = False,
        pool: Pool | None = None,
        store: Store | None = None,
        owner: Hashable = None,
    ) -> None:
        self.base = search.base_config(graph, base or Config(), full_runs)
        self.also = tuple(dict.fromkeys(also))
        self._effort = search.Effort.for_graph(graph)
        seeds = self._effort.seeds if seeds is None else seeds
        if seeds < 2:
            raise InputError(
                f"Tuning needs at least 2 seeds to tell a lead from luck, not {seeds}."
            )
        configs = [self.base, *self.also]
        super().__init__(graph, configs, seeds, race=True, pool=pool, store=store, owner=owner)
        check_size(graph, self.base)  # of the smallest cell
        self.cells = self._alive = []
        self.stage = "Estimating the map"
        self.estimate: Estimate | None = None
        self.agreement: search.Agreement | None = None
        self.widened = False
        self._rates: set[int] = set()  # those that are worth training on this graph
        self._trying: list[Cell] = []  # on the first seed
        self.racing = threading.Event()

    @property
    def remaining_runs(self) -> int:
        """Before the race, a forecast."""
        if self.racing.is_set():
            return super().remaining_runs
        effort = self._effort
        usual = effort.promising + effort.checks + _USUAL_VARIANTS_AND_BASELINES
        waiting = sum(not (cell.by_seed or cell.error) for cell in self._trying)
        screened = max(usual - self.finished_runs, waiting)
        return screened + (effort.finalists + 3) * (self.seeds - 1) + len(self.also) * self.seeds

    @property
    def request(self) -> Hashable:
        return self.graph.fingerprint, self.base, self.seeds, self.also

    def again(self) -> Tuning:
        graph, base = self.graph, self.base  # it is short already, if it is to be
        return Tuning(graph, base, self.seeds, also=self.also, full_runs=True, **self._where)

    @property
    def failure(self) -> str | None:
        """Why a complete tuning has no answer."""
        if not self.complete or self.verdict():
            return None
        errors = (cell.error for cell in self.cells)
        return f"Every cell failed. {next(errors, '')}"

    def answer(self) -> Answer | None:
        """None unless it is complete, and some cell could be trained."""
        verdict = self.verdict()
        return Answer(verdict, self.baselines) if verdict else None

    @property
    def recommended(self) -> Config | None:
        return verdict.recommended.config if (verdict := self.verdict()) else None

    def _search(self) -> None:
        for stage in (self._estimate_map, self._screen, self._vary, self._race):
            if not self.cancelled:
                stage()

    def _estimate_map(self) -> None:
        count = min(self._workers.size, len(SETS))
        cost = Cost(run_cost(self.graph, Point(SETS[-1], 1).config(self.base)).memory)
        tasks = [
            replace(Task.on_graph(estimate_sets, self.graph, self.base, SETS[k::count]), cost=cost)
            for k in range(count)
        ]
        if parts := self._compute(tasks):
            self.estimate = Estimate.joined(parts)

    def _screen(self) -> None:
        self.stage, estimate, effort = "Training the promising cells", self.estimate, self._effort
        assert estimate is not None
        if not (works := self._works_of_map(estimate)):
            return
        self._rates = {rate for point in works for rate in point.rates}
        picks = search.promising(estimate, works, effort.promising)
        self._try_points([*picks, *search.checks(estimate, works, effort.checks)], works)
        if self.cancelled or not (trained := self._scores_on_map()):
            return
        self.agreement = search.agreement(estimate, trained, picks)
        if not self.agreement.good:
            self.stage, self.widened = "The estimate does badly here, so searching wider", True
            self._try_points(search.wider(effort.wider), works)
            self._try(search.lone_rings(self.base, self._rates))
            self.agreement = search.agreement(estimate, self._scores_on_map(), picks)

    def _works_of_map(self, estimate: Estimate) -> dict[Point, float]:
        """Of the cells that fit the limits, less those with a γ that reaches nobody."""
        points = tuple(estimate.guesses)
        found = self._compute([Task.on_graph(_works_of_points, self.graph, self.base, points)])
        return found[0] if found else {}

    def _scores_on_map(self) -> dict[Point, float]:
        points = ((point_of(cell.config, self.base), cell) for cell in _ranked(self.cells))
        return {point: cell.runs[0].val_score for point, cell in points if point}

    def _try_points(self, points: Sequence[Point], works: dict[Point, float]) -> None:
        dearest_first = sorted((it for it in points if it in works), key=lambda it: -works[it])
        self._try([point.config(self.base) for point in dearest_first])

    def _vary(self) -> None:
        self.stage = "Trying own weights and schedules"
        if not (champions := self._champions()):
            return
        configs = [search.with_other_weights(it.config) for it in champions]
        schedules = search.schedules(champions[0].config)
        configs += [it for it in schedules if self._rates.issuperset(it.rates)]
        depths = {2, *(it.config.layers for it in champions if search.is_plain(it.config))}
        rivals = {"gcn": sorted(depths), "mlp": [1], "labelprop": _LABEL_STEPS}
        entrants = [
            [Cell(search.rival(self.base, model, layers)) for layers in tried]
            for model, tried in rivals.items()
        ]
        self._try(configs, beside=[cell for cells in entrants for cell in cells])
        self.baselines = [(_ranked(cells) or cells)[0] for cells in entrants]
        before = {search.is_plain(it.config): it.runs[0].val_score for it in champions}
        jumped = [
            it
            for it in self._champions()
            if it.runs[0].val_score > before.get(search.is_plain(it.config), 0) + _JUMP
        ]
        self._try([config for it in jumped for config in search.other_depths(it.config)])

    def _try(self, configs: Iterable[Config], beside: Sequence[Cell] = ()) -> None:
        self._alive = self.cells = self._with(configs)
        self._trying = [*self.cells, *beside]
        self._train(self._trying, 1)

    def _with(self, configs: Iterable[Config]) -> list[Cell]:
        """A new list, as pages read the old one from other threads."""
        known = {cell.config for cell in self.cells}
        return self.cells + [Cell(it) for it in dict.fromkeys(configs) if it not in known]

    def _champions(self) -> list[Cell]:
        """On the first seed: the best cell with dilation, and the best without."""
        return _best_of_each_kind(_ranked(self.cells))

    def _race(self) -> None:
        self.stage, champions = "Racing the leaders", self._champions()
        others = [cell for cell in _ranked(self.cells) if cell not in champions]
        finalists = [*champions, *others][: self._effort.finalists]
        self.cells = self._with(self.also)
        self._alive = [it for it in self.cells if it in finalists or it.config in self.also]
        self.notes += filter(None, [search.short_runs_note(self.graph, self.base)])
        self.racing.set()
        super()._search()

    def _due(self) -> list[Cell]:
        return [*sorted(self._alive, key=lambda cell: -(cell.work or 0)), *self.baselines]

    def _always_staying(self, best_first: list[Cell]) -> list[Cell]:
        """Whether dilation helps is judged on every seed."""
        return [*super()._always_staying(best_first), *_best_of_each_kind(best_first)]


def _ranked(cells: Iterable[Cell]) -> list[Cell]:
    """By the first seed, which every cell has."""
    scored = (cell for cell in cells if cell.runs and not cell.error)
    return sorted(scored, key=lambda cell: -cell.runs[0].val_score)


def _best_of_each_kind(best_first: Sequence[Cell]) -> list[Cell]:
    best: dict[bool, Cell] = {}
    for cell in best_first:
        best.setdefault(search.is_plain(cell.config), cell)
    return list(best.values())


def _works_of_points(graph: Graph, base: Config, points: tuple[Point, ...]) -> dict[Point, float]:
    empty = {rate for rate in RATES[1:] if not estimate_ring(graph, rate).pairs}
    points = tuple(point for point in points if empty.isdisjoint(point.rates))
    works = affordable_works(graph, [point.config(base) for point in points])
    return {point: work for point, work in zip(points, works, strict=True) if work is not None}


def tune(
    graph: Graph,
    base: Config | None = None,
    *,
    seeds: int | None = None,
    also: Iterable[Config] = (),
    full_runs: bool = False,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Callable[[Any], None] | None = None,
) -> Tuning:
    """Find a γ set and a depth for the graph. `base` has the settings that are not tuned.

    A large graph gets short runs, unless `full_runs`.
    The result has `recommended`, `answer()`, `estimate`, and all that `sweep` gives.
    """
    with workers_for(workers, cluster) as pool:
        tuning = Tuning(graph, base, seeds, also=also, full_runs=full_runs, pool=pool)
        tuning.start().wait(progress)
    if tuning.failure:
        raise InputError(tuning.failure)
    return tuning
