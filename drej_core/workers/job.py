"""One run in the pool, as those who wait for it see it."""

import threading
import time
import uuid
from concurrent.futures import Future
from dataclasses import dataclass, field

import numpy as np

from drej_core.data.graph import Graph
from drej_core.data.memo import size_of
from drej_core.nn.plugins import PackedPlugin
from drej_core.training.config import Config
from drej_core.training.run import Epoch, Run, RunSummary
from drej_core.workers.worker import Changes


@dataclass(eq=False)
class Job:
    """Shared by everyone who asked for this run, so only the pool writes to it."""

    graph: Graph  # nameless: the ids and class names are each visitor's own
    config: Config
    watched: bool
    plugin: PackedPlugin | None = None
    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    history: list[Epoch] = field(default_factory=list)  # grows epoch by epoch, if watched
    changes: list[Changes] = field(default_factory=list)
    began: float = field(default_factory=time.monotonic)
    first_epoch: threading.Event = field(default_factory=threading.Event)
    started: bool = False
    cancelled: bool = False
    summary: RunSummary | None = None
    error: str | None = None
    interrupted: bool = False  # as in `Reply`
    finished: Future[None] = field(default_factory=Future)

    @property
    def key(self) -> tuple[str, Config, bool]:
        return self.graph.fingerprint, self.config, self.watched

    @property
    def done(self) -> bool:
        return self.finished.done()

    @property
    def run(self) -> Run | None:
        """The whole result of a watched job, once it has finished."""
        return self.summary if isinstance(self.summary, Run) else None

    @property
    def nbytes(self) -> int:
        arrays = [part for change in self.changes for part in change]
        arrays += [epoch.gates for epoch in self.history]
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

    def wait(self, timeout: float | None = None) -> None:
        self.finished.result(timeout)

    @classmethod
    def of(cls, graph: Graph, run: Run) -> "Job":
        """A saved run as a finished job. It has its best predictions alone, for every epoch."""
        job = cls(
            graph.nameless, run.config, True, history=list(run.history), started=True, summary=run
        )
        job.changes = [(np.arange(graph.num_nodes), run.predictions)]
        job.finished.set_result(None)
        return job
