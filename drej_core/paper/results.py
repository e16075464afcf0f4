"""Per-seed accuracies, from a rerun or from a file: all that tables and verdicts are made of."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from statistics import fmean

from drej_core.errors import InputError
from drej_core.paths import assets_folder
from drej_core.sweeps.statistics import Interval, mean_interval
from drej_core.training.config import NUMERICS_VERSION, Config

FORMAT_VERSION = 1
RESOLUTION = 0.001  # of an accuracy: about one test node of Cora, the smallest of the graphs


@dataclass(frozen=True)
class Scores:
    """One config's accuracies on seeds 0, 1, …"""

    config: Config
    val: tuple[float, ...]
    test: tuple[float, ...]

    @property
    def interval(self) -> Interval:
        return mean_interval(self.test, resolution=RESOLUTION)


@dataclass(frozen=True)
class Results:
    """Within a data set, every config has the same seeds. What failed is in `problems` alone."""

    datasets: dict[str, dict[Config, Scores]]
    max_layers: int
    command: str
    problems: list[str] = field(default_factory=list)
    numerics: int = NUMERICS_VERSION

    def best(self, dataset: str, configs: Iterable[Config]) -> Scores | None:
        """The best on validation of those that were measured; the first, in a tie."""
        measured = self.datasets.get(dataset, {})
        found = [measured[config] for config in configs if config in measured]
        return max(found, key=lambda scores: fmean(scores.val), default=None)

    def seeds(self, dataset: str) -> int:
        return next((len(it.test) for it in self.datasets.get(dataset, {}).values()), 0)

    def to_json(self) -> str:
        """A line for each config, so that a change can be read in a diff."""
        cells = [
            json.dumps(
                {"dataset": name, "config": it.config.changes(), "val": it.val, "test": it.test},
                separators=(",", ":"),
            )
            for name, measured in self.datasets.items()
            for it in measured.values()
        ]
        about = {
            "format": FORMAT_VERSION,
            "numerics": self.numerics,
            "command": self.command,
            "max_layers": self.max_layers,
            "problems": self.problems,
        }
        return json.dumps(about)[:-1] + ', "cells": [\n' + ",\n".join(cells) + "\n]}\n"


def from_json(text: str) -> Results:
    stored = json.loads(text)
    if stored["format"] != FORMAT_VERSION:
        raise InputError(
            f"These results have format {stored['format']}; this release reads {FORMAT_VERSION}."
        )
    datasets: dict[str, dict[Config, Scores]] = {}
    for cell in stored["cells"]:
        config = Config(**{"max_ring_size": None} | cell["config"])  # the paper's rings are whole
        scores = Scores(config, tuple(cell["val"]), tuple(cell["test"]))
        datasets.setdefault(cell["dataset"], {})[scores.config] = scores
    about = (stored[name] for name in ("max_layers", "command", "problems", "numerics"))
    return Results(datasets, *about)


@cache
def stored_results() -> Results:
    """What `drej reproduce --output` wrote for the app."""
    return from_json((assets_folder() / "results" / "paper.json").read_text(encoding="utf-8"))
