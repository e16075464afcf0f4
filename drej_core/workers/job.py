"""One run in the pool, as those who wait for it see it."""

import threading
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from drej_core.analysis.snapshots import Snapshot
from drej_core.data.graph import Graph
from drej_core.data.memo import size_of
from drej_core.errors import UnfinishedError
from drej_core.training.budget import Cost, run_cost
from drej_core.training.config import Config
from drej_core.training.run import Epoch, Run, RunSummary
from drej_core.workers.work import Work
from drej_core.workers.worker import Changes, Reply, RunRequest

_FIRST_SLICE, _WATCHED_SLICE, _SWEEP_SLICE = 0.02, 0.08, 0.15  # seconds


@dataclass(eq=False)
class Job(Work):
    graph: Graph  # nameless: the ids and class names are each visitor's own
    config: Config
    watched: bool
    history: list[Epoch] = field(default_factory=list)  # grows epoch by epoch, if watched
    changes: list[Changes] = field(default_factory=list)
    snapshots: list[Snapshot] = field(default_factory=list)  # of some epochs; a saved run has none
    first_epoch: threading.Event = field(default_factory=threading.Event)
    summary: RunSummary | None = None

    @property
    def key(self) -> tuple[str, Config, bool]:
        return self.graph.fingerprint, self.config, self.watched

    @cached_property
    def cost(self) -> Cost:
        return run_cost(self.graph, self.config)

    @property
    def name(self) -> str:
        return self.config.describe()

    @property
    def error(self) -> str | None:
        return None if self.failure is None else str(self.failure)

    @property
    def interrupted(self) -> bool:
        """The error lies with the machine, and says nothing of the config."""
        return isinstance(self.failure, UnfinishedError)

    @property
    def worth_keeping(self) -> bool:
        return self.run is not None

    def request(self) -> RunRequest:
        watched_slice = _WATCHED_SLICE if self.history else _FIRST_SLICE
        return RunRequest(
            fingerprint=self.graph.fingerprint,
            plugin=self.plugin,
            token=self.token,
            config=self.config,
            watched=self.watched,
            seconds=watched_slice if self.watched else _SWEEP_SLICE,
        )

    def take(self, reply: Reply) -> None:
        known = {it.epoch for it in self.snapshots}
        self.snapshots = self.snapshots + [it for it in reply.snapshots if it.epoch not in known]
        for epoch, changes in reply.epochs:
            if epoch.number > len(self.history):  # a restarted run repeats itself exactly
                self.changes.append(changes)
                self.history.append(epoch)
        if self.history:
            self.first_epoch.set()
        self.summary = reply.value

    @property
    def run(self) -> Run | None:
        """The whole result of a watched job, once it has finished."""
        return self.summary if isinstance(self.summary, Run) else None

    @property
    def nbytes(self) -> int:
        arrays = [part for change in self.changes for part in change]
        arrays += [epoch.gates for epoch in self.history]
        arrays += [snapshot.positions for snapshot in self.snapshots]
        if run := self.run:
            arrays += [run.embeddings, run.probabilities, run.predictions, *run.weights.values()]
        return size_of([*arrays, self.graph.features, self.graph.adjacency])

    def prediction_changes(self, nodes: np.ndarray, epochs: int) -> list[Changes]:
        """For each epoch, the places in `nodes` whose prediction changed, and to what.

        Before the first epoch every prediction counts as class 0.
        """
        place = np.full(self.graph.num_nodes, -1, np.int32)
        place[nodes] = np.arange(len(nodes))
        moved = ((place[changed], classes) for changed, classes in self.changes[:epochs])
        return [(places[places >= 0], classes[places >= 0]) for places, classes in moved]

    @classmethod
    def of(cls, graph: Graph, run: Run) -> Job:
        """A saved run as a finished job. It has its best predictions alone, for every epoch."""
        job = cls(
            graph.nameless, run.config, True, history=list(run.history), started=True, summary=run
        )
        job.changes = [(np.arange(graph.num_nodes), run.predictions)]
        job.finished.set_result(None)
        return job
