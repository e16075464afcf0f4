"""Train the plan: one sweep for each data set."""

import time
from collections.abc import Callable, Hashable, Sequence
from typing import Self

from drej_core import limits
from drej_core.data.builtin import BUILT_IN
from drej_core.data.downloads import Progress
from drej_core.data.named import load_named
from drej_core.data.public import files_of
from drej_core.errors import InputError, UnfinishedError
from drej_core.paper import plan
from drej_core.paper.results import Results, Scores
from drej_core.sweeps.sweep import Sweep
from drej_core.training.config import Config
from drej_core.workers.pool import Pool

_DECIMALS = 6


def datasets_at_hand() -> list[str]:
    """Those of the paper that load without a download."""
    return [
        name
        for name in plan.DATASETS
        if name in BUILT_IN or all(file.stored() for file in files_of(name))
    ]


class Rerun:
    """Runs in the background from `start()`. Finished runs are stored, so a new one resumes."""

    def __init__(
        self,
        datasets: Sequence[str] | None = None,
        seeds: int = plan.SEEDS,
        max_layers: int = plan.MAX_LAYERS,
    ) -> None:
        limits.check_seeds(seeds)
        if not 2 <= max_layers <= limits.MAX_LAYERS:
            raise InputError(f"max-layers must be from 2 to {limits.MAX_LAYERS}, not {max_layers}.")
        asked = [name.lower() for name in datasets or datasets_at_hand()]
        if unknown := [name for name in asked if name not in plan.DATASETS]:
            raise InputError(
                f"The paper has no data set “{unknown[0]}”. Choose from {', '.join(plan.DATASETS)}."
            )
        self.datasets = [name for name in plan.DATASETS if name in asked]
        self.seeds, self.max_layers = seeds, max_layers
        self.sweeps: dict[str, Sweep] = {}
        self.began = time.monotonic()
        self._not_loaded: list[str] = []

    def start(
        self, pool: Pool | None = None, owner: Hashable = None, download: Progress | None = None
    ) -> Self:
        """A data set that cannot be had is left out, unless it leaves none."""
        owner = owner or object()
        for name in self.datasets:
            try:
                graph = load_named(name, download)
            except InputError as error:
                self._not_loaded.append(f"{name.capitalize()} was not measured. {error}")
            else:
                configs = plan.configs(name, self.max_layers)
                self.sweeps[name] = Sweep(graph, configs, self.seeds, pool=pool, owner=owner)
        if not self.sweeps:
            raise InputError("\n".join(self._not_loaded))
        for sweep in self.sweeps.values():
            sweep.start()
        return self

    def cancel(self) -> None:
        for sweep in self.sweeps.values():
            if not sweep.done:
                sweep.cancel()

    def wait(self, progress: Callable[[Rerun], None] = lambda _: None) -> Self:
        try:
            for sweep in self.sweeps.values():
                sweep.wait(lambda _: progress(self))
        finally:
            self.cancel()  # on Ctrl-C
        return self

    @property
    def done(self) -> bool:
        return all(sweep.done for sweep in self.sweeps.values())

    @property
    def complete(self) -> bool:
        return all(sweep.complete for sweep in self.sweeps.values())

    @property
    def trained(self) -> int:
        return sum(sweep.trained for sweep in self.sweeps.values())

    @property
    def finished_runs(self) -> int:
        return sum(sweep.finished_runs for sweep in self.sweeps.values())

    @property
    def total_runs(self) -> int:
        return sum(sweep.total_runs for sweep in self.sweeps.values())

    @property
    def command(self) -> str:
        datasets = " ".join(f"--dataset {name}" for name in self.datasets)
        return f"drej reproduce {datasets} --seeds {self.seeds} --max-layers {self.max_layers}"

    def results(self) -> Results:
        if not self.complete:
            raise UnfinishedError("The rerun is not complete, so it has no results.")
        datasets = {name: found for name, it in self.sweeps.items() if (found := _scores(it))}
        failures = [
            f"{name.capitalize()}: {cell.config.describe()} failed. {cell.error}"
            for name, sweep in self.sweeps.items()
            for cell in sweep.cells
            if cell.error
        ]
        return Results(datasets, self.max_layers, self.command, self._not_loaded + failures)


def _scores(sweep: Sweep) -> dict[Config, Scores]:
    return {
        cell.config: Scores(
            cell.config,
            tuple(round(run.val_accuracy, _DECIMALS) for run in cell.runs),
            tuple(round(run.test_accuracy, _DECIMALS) for run in cell.runs),
        )
        for cell in sweep.cells
        if not cell.error
    }
