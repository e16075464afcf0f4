"""Train many configs on shared seeds: the one engine behind the tuner, depth plots and tables."""

import threading
import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent import futures
from contextlib import ExitStack
from typing import Any, Self

from drej_core import limits
from drej_core.data.graph import Graph
from drej_core.data.splits import split_nodes
from drej_core.sweeps.cells import Cell, Verdict, grid, judge
from drej_core.sweeps.store import Store
from drej_core.training.config import Config
from drej_core.workers.job import Job
from drej_core.workers.pool import Pool, shared_pool


class Sweep:
    """Runs in the background from `start()`, a seed at a time over all cells; read it at any time.

    With `race`, a cell gets no more seeds once it is clearly behind. Finished runs are kept in
    the store, so a new Sweep on the same cells resumes. With `reuse=False` it trains them anew.
    """

    def __init__(
        self,
        graph: Graph,
        configs: Iterable[Config],
        seeds: int = 5,
        *,
        race: bool = False,
        reuse: bool = True,
        pool: Pool | None = None,
        store: Store | None = None,
        owner: Hashable = None,
    ) -> None:
        limits.check_seeds(seeds)
        split_nodes(graph, 0)  # refuses a graph that cannot be trained on
        self.graph, self.seeds, self.race = graph, seeds, race
        self.cells = [Cell(config) for config in dict.fromkeys(configs)]
        self.trained = self.reused = 0
        self.cancelled = False
        self.store = store or Store()
        self._reuse, self._pool, self._owner = reuse, pool, owner or object()
        self._alive = self.cells
        self.began = time.monotonic()
        self._ended: futures.Future[None] = futures.Future()

    def start(self) -> Self:
        self.began = time.monotonic()
        threading.Thread(target=self._work, daemon=True).start()
        return self

    def cancel(self) -> None:
        self.cancelled |= not self.done

    def wait(self, progress: Callable[["Sweep"], None] | None = None) -> Self:
        try:
            while not self.done:
                futures.wait([self._ended], timeout=0.2)
                if progress:
                    progress(self)
        finally:
            self.cancel()  # on Ctrl-C
        self._ended.result()
        return self

    @property
    def done(self) -> bool:
        return self._ended.done()

    @property
    def finished_runs(self) -> int:
        return self.trained + self.reused

    @property
    def remaining_runs(self) -> int:
        """At most; a race may need fewer."""
        return sum(self.seeds - len(cell.by_seed) for cell in self._alive if not cell.error)

    @property
    def seconds_left(self) -> float | None:
        if not self.trained:
            return None
        return (time.monotonic() - self.began) / self.trained * self.remaining_runs

    def cell(self, config: Config) -> Cell:
        return next(cell for cell in self.cells if cell.config == config)

    def verdict(self) -> Verdict | None:
        """On the seeds that every cell still in the running has finished."""
        complete = min((len(cell.runs) for cell in self._alive if not cell.error), default=0)
        looks = max(1, self.seeds - 1) if self.race else 1
        return judge(self.graph, self.cells, looks, seeds=max(complete, 1))

    @property
    def best(self) -> Config | None:
        """The config with the highest validation accuracy."""
        return verdict.winner.config if (verdict := self.verdict()) else None

    def _work(self) -> None:
        try:
            # A race waits for each seed to finish, so that timing has no say in who goes on.
            rounds = [[s] for s in range(self.seeds)] if self.race else [list(range(self.seeds))]
            for seeds in rounds:
                self._train((cell, seed) for seed in seeds for cell in self._alive)
                if self.race and not self.cancelled and (verdict := self.verdict()):
                    close = verdict.close
                    self._alive = [cell for cell in self._alive if cell in close]
        except BaseException as error:
            self._ended.set_exception(error)
        else:
            self._ended.set_result(None)

    def _train(self, tasks: Iterable[tuple[Cell, int]]) -> None:
        running: dict[Job, list[tuple[Cell, int]]] = {}  # seeds as an axis can make runs coincide

        def collect(pool: Pool, most_running: int) -> None:
            while len(running) > most_running and not self.cancelled:
                futures.wait([job.finished for job in running], 0.1, futures.FIRST_COMPLETED)
                for job in [job for job in running if job.done]:
                    self._record(job, running.pop(job))

        for cell, seed in tasks:
            if self.cancelled:
                break
            config = cell.config.but(seed=cell.config.seed + seed)
            if self._reuse and (stored := self.store.get(self.graph, config)):
                cell.by_seed[seed] = stored
                self.reused += 1
            elif not cell.error:
                pool = self._pool = self._pool or shared_pool()
                job = pool.submit(self.graph, config, self._owner)
                running.setdefault(job, []).append((cell, seed))
                collect(pool, 2 * pool.size)
        if self._pool is not None:
            collect(self._pool, 0)
            for job, places in running.items():  # left by a cancel
                for _ in places:
                    self._pool.release(job, self._owner)
                if job.summary:
                    self._record(job, places)

    def _record(self, job: Job, places: list[tuple[Cell, int]]) -> None:
        if job.summary is not None:
            self.store.put(self.graph, job.summary)
            self.trained += 1
        for cell, seed in places:
            if job.summary is None:
                cell.error = job.error
            else:
                cell.by_seed[seed] = job.summary


def sweep(
    graph: Graph,
    base: Config | None = None,
    *,
    seeds: int = 5,
    race: bool = False,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Callable[[Sweep], None] | None = None,
    **axes: Sequence[Any],
) -> Sweep:
    """Train every combination of the axes, such as `layers=[2, 3]`, and wait for the result."""
    configs = grid(base, **axes)
    with ExitStack() as stack:
        own_pool = workers is not None or cluster
        pool = stack.enter_context(Pool(workers, cluster)) if own_pool else None
        return Sweep(graph, configs, seeds, race=race, pool=pool).start().wait(progress)
