"""Train many configs on shared seeds: the one engine behind the tuner, depth plots and tables."""

import itertools
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent import futures
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, Self

from drej_core import limits
from drej_core.data.graph import Graph
from drej_core.data.splits import split_nodes
from drej_core.errors import InputError, UnfinishedError, explaining_lack_of_memory
from drej_core.structure.sampling import may_sample
from drej_core.sweeps.cells import Cell, Verdict, grid, judge
from drej_core.sweeps.latex import latex_table
from drej_core.sweeps.store import Store
from drej_core.training.budget import affordable_works, structure_cost
from drej_core.training.config import SETTINGS, Config
from drej_core.training.sampled import sampling_note
from drej_core.training.scoring import Scoring
from drej_core.workers.job import Job
from drej_core.workers.pool import Pool, shared_pool
from drej_core.workers.task import Task

if TYPE_CHECKING:
    from pandas import DataFrame


class Sweep:
    """Runs in the background from `start()`, a seed at a time over all cells; read it at any time.

    With `race`, a cell gets no more seeds once it is clearly behind. Finished runs are kept in
    the store, so a new Sweep on the same cells resumes. With `reuse=False` it trains them anew.

    `done` says that it has stopped working, for whatever reason. Only one that is `complete` has a
    verdict; of the others, `problem` says what stopped those that were not cancelled.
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
        self.graph, self.seeds, self.race = graph, seeds, race
        self.cells = [Cell(config) for config in dict.fromkeys(configs)]
        self._configs = [cell.config for cell in self.cells] or [Config()]
        _check_one_task(graph, self._configs)
        _check_last_seed(max((cell.config.seed for cell in self.cells), default=0), seeds)
        self.baselines: list[Cell] = []  # trained beside the cells, and never recommended
        self.notes: list[str] = []  # the shortcuts that a large graph gets
        self.trained = self.reused = 0
        self.cancelled = False
        self.store = store or Store()
        self._reuse, self._pool, self._owner = reuse, pool, owner or object()
        self._alive = self.cells
        self.began = time.monotonic()
        self._ended: futures.Future[None] = futures.Future()

    @property
    def request(self) -> Hashable:
        """Equal for sweeps that train the same runs."""
        return self.graph.fingerprint, tuple(self._configs), self.seeds, self.race

    def again(self) -> Sweep:
        """A new one that resumes from the finished runs, not yet started."""
        return Sweep(self.graph, self._configs, self.seeds, race=self.race, **self._where)

    @property
    def _where(self) -> dict[str, Any]:
        return {"pool": self._pool, "store": self.store, "owner": self._owner}

    def start(self) -> Self:
        self.began = time.monotonic()
        threading.Thread(target=self._work, daemon=True).start()
        return self

    def cancel(self) -> None:
        self.cancelled |= not self.done

    def wait(self, progress: Callable[[Sweep], None] | None = None) -> Self:
        """Raises UnfinishedError if anything but `cancel` stops the sweep short."""
        try:
            while not self.done:
                futures.wait([self._ended], timeout=0.2)
                if progress:
                    progress(self)
        finally:
            self.cancel()  # on Ctrl-C
        if self.problem:
            raise UnfinishedError(
                f"The sweep stopped after {self.finished_runs} of {self.total_runs} runs, so it "
                f"has no result. {self.problem} {self._how_to_resume()}"
            ) from self._ended.exception()
        return self

    def _how_to_resume(self) -> str:
        if self.store.problem:
            return "The result store cannot be written, so another try starts from the beginning."
        return "To resume, run it again: the finished runs are kept."

    @property
    def done(self) -> bool:
        return self._ended.done()

    @property
    def complete(self) -> bool:
        """Every cell has had all the seeds that it is due, or has failed by its own fault."""
        return self.done and not self.problem and self.remaining_runs == 0

    @property
    def problem(self) -> str | None:
        error = self._ended.exception() if self.done else None
        if error is None:
            return None
        return str(error) if isinstance(error, InputError) else f"It met {error!r}."

    @property
    def finished_runs(self) -> int:
        return self.trained + self.reused

    @property
    def remaining_runs(self) -> int:
        """At most; a race may need fewer."""
        return sum(self.seeds - len(cell.by_seed) for cell in self._due() if not cell.error)

    @property
    def total_runs(self) -> int:
        return self.finished_runs + self.remaining_runs

    @property
    def seconds_left(self) -> float | None:
        if not self.trained:
            return None
        return (time.monotonic() - self.began) / self.trained * self.remaining_runs

    def cell(self, config: Config) -> Cell:
        return next(cell for cell in self.cells if cell.config == config)

    def verdict(self) -> Verdict | None:
        """None unless the sweep is complete: the cells that finish first are no fair sample."""
        return self.standing() if self.complete else None

    def standing(self) -> Verdict | None:
        """Who leads so far, on the seeds that every cell still in the running has finished."""
        shared = min((len(cell.runs) for cell in self._alive if not cell.error), default=0)
        looks = max(1, self.seeds - 1) if self.race else 1
        return judge(self.graph, self.cells, looks, max(shared, 1), final=shared == self.seeds)

    @property
    def best(self) -> Config | None:
        """The config with the highest validation score, once the sweep is complete."""
        return verdict.winner.config if (verdict := self.verdict()) else None

    @property
    def scoring(self) -> Scoring:
        return Scoring.of(self.graph, self._configs, self.seeds)

    @property
    def metric(self) -> str:
        return self.scoring.metric

    @property
    def split_name(self) -> str:
        return self.scoring.split_name

    def to_frame(self, by: str = "cell", every_test_score: bool = True) -> DataFrame:
        """A typed table, with a row for each "cell" or for each "seed" of each cell.

        Without `every_test_score`, only the recommended cell and any baselines have test scores.
        """
        from drej_core.sweeps import frames  # loads pandas

        cells, tested = self._tabled, self._tested(every_test_score)
        if by == "cell":
            return frames.by_cell(cells, self.scoring, self.verdict(), tested)
        if by != "seed":
            raise InputError(f"by must be “cell” or “seed”, not “{by}”.")
        return frames.by_seed(cells, self.scoring, tested)

    def to_latex(self, every_test_score: bool = True) -> str:
        """A table of the cells' means and 95% intervals, with a caption that gives the method."""
        tested = self._tested(every_test_score)
        return latex_table(self._tabled, self.scoring, self.verdict(), tested, self.notes)

    @property
    def _tabled(self) -> list[Cell]:
        return [*self.cells, *self.baselines]

    def _tested(self, every: bool) -> list[Cell]:
        if every:
            return self._tabled
        return [verdict.recommended, *self.baselines] if (verdict := self.verdict()) else []

    def _work(self) -> None:
        try:
            with explaining_lack_of_memory():
                self._search()
        except BaseException as error:
            self._ended.set_exception(error)
        else:
            self._ended.set_result(None)

    def _search(self) -> None:
        self._note_sampling()
        if self.race:
            self._weigh_cells()
            self._run_race()
        else:
            self._train(self._due(), self.seeds)

    def _due(self) -> list[Cell]:
        """The cells that get the next seed, in the order in which they start."""
        return self._alive

    def _note_sampling(self) -> None:
        configs = tuple(cell.config for cell in self.cells)
        if any(may_sample(self.graph, config.max_ring_size) for config in configs):
            found = self._compute([Task.on_graph(sampling_note, self.graph, configs)])
            self.notes += filter(None, found)

    def _weigh_cells(self) -> None:
        """The recommendation needs the cells' costs, which on a large graph take a search."""
        if structure_cost(self.graph).light:
            return
        configs = tuple(cell.config for cell in self.cells)
        for works in self._compute([Task.on_graph(affordable_works, self.graph, configs)]):
            for cell, work in zip(self.cells, works, strict=True):
                cell.work = work

    def _compute[T](self, tasks: Sequence[Task[T]]) -> list[T]:
        """Their results, or none once the sweep is cancelled."""
        started = [self._workers.start(task, self._owner) for task in tasks]
        while not (self.cancelled or all(task.done for task in started)):
            futures.wait([task.finished for task in started], 0.1)
        for task in started:
            self._workers.release(task, self._owner)
        return [] if self.cancelled else [task.result() for task in started]

    def _run_race(self) -> None:
        """Waits for each seed to finish, so that timing has no say in who goes on."""
        for seeds in range(1, self.seeds + 1):
            self._train(self._due(), seeds)
            while any(cell.error for cell in self._alive):  # those that it beat get another chance
                self._alive = [cell for cell in self.cells if not cell.error]
                self._train(self._due(), seeds)
            if not self.cancelled and seeds < self.seeds and (standing := self.standing()):
                order = sorted(self._alive, key=lambda cell: standing.gaps[cell].mean)
                staying = {*standing.close, *self._always_staying(order)}
                self._alive = [cell for cell in self._alive if cell in staying]

    def _always_staying(self, best_first: list[Cell]) -> list[Cell]:
        """A noisy cell can lead by luck, which only a rival on every seed will show."""
        return best_first[:2]

    def _train(self, cells: Sequence[Cell], seeds: int) -> None:
        running: dict[Job, list[tuple[Cell, int]]] = {}  # seeds as an axis can make runs coincide

        def collect(most_running: int) -> None:
            while len(running) > most_running and not self.cancelled:
                futures.wait([job.finished for job in running], 0.1, futures.FIRST_COMPLETED)
                for job in [job for job in running if job.done]:
                    if job.interrupted:
                        raise UnfinishedError(job.error)
                    self._record(job, running.pop(job))

        try:
            for seed, cell in itertools.product(range(seeds), cells):
                if self.cancelled:
                    break
                if seed in cell.by_seed:
                    continue
                config = cell.config.but(seed=cell.config.seed + seed)
                if self._reuse and (stored := self.store.get(self.graph, config)):
                    cell.by_seed[seed] = stored
                    self.reused += 1
                elif not cell.error:
                    job = self._workers.submit(self.graph, config, self._owner)
                    running.setdefault(job, []).append((cell, seed))
                    collect(2 * self._workers.size)
            collect(0)
        finally:
            for job, places in running.items():  # left by a cancel or an error
                for _ in places:
                    self._workers.release(job, self._owner)
            for job, places in running.items():
                if job.summary:
                    self._record(job, places)

    @property
    def _workers(self) -> Pool:
        """The shared pool starts only if something has to be trained."""
        return self._pool or shared_pool()

    def _record(self, job: Job, places: list[tuple[Cell, int]]) -> None:
        if job.summary is not None:
            self.store.put(self.graph, job.summary)
            self.trained += 1
        for cell, seed in places:
            if job.summary is None:
                cell.error = job.error
            else:
                cell.by_seed[seed] = job.summary


def _check_one_task(graph: Graph, configs: list[Config]) -> None:
    """Also refuses a graph that cannot be trained on."""
    tasks = set()
    for config in {(it.metric, it.split): it for it in configs}.values():
        split_nodes(graph, 0, config.split)
        scoring = Scoring.of(graph, config)
        tasks.add((scoring.metric, scoring.split))
    if len(tasks) > 1:
        raise InputError(
            "Cells with different metrics or kinds of split cannot be ranked against each other. "
            "Run a sweep for each."
        )


def _check_last_seed(first: int, seeds: int) -> None:
    if first + seeds - 1 > (highest := SETTINGS["seed"].high):
        raise InputError(
            f"{seeds} seeds from seed {first:,} on would pass the highest seed, {highest:,}."
        )


def workers_for(workers: int | None, cluster: str | None) -> AbstractContextManager[Pool | None]:
    """A pool for one call, or None for the process's own."""
    return Pool(workers, cluster) if workers is not None or cluster else nullcontext()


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
    """Train every combination of the axes, such as `layers=[2, 3]`, and wait for the result.

    The result has `best`, `verdict()`, `to_frame()` and `to_latex()`.
    """
    configs = grid(base, **axes)
    with workers_for(workers, cluster) as pool:
        return Sweep(graph, configs, seeds, race=race, pool=pool).start().wait(progress)
