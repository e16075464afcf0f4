"""A persistent pool of workers that shares its time fairly among those who use it.

Runs advance in short slices, and each slice goes to the owner who has had the least time. So a
long run or a sweep delays nobody by more than a slice, and a dropped run frees its worker at once.
"""

import threading
import time
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

import cachetools

from drej_core.data.graph import Graph
from drej_core.nn.plugins import PackedPlugin
from drej_core.training.config import Config
from drej_core.workers.job import Job
from drej_core.workers.lanes import Lane, WorkerLostError, cluster_lanes, local_lanes
from drej_core.workers.worker import Reply, Request

_FIRST_SLICE, _WATCHED_SLICE, _SWEEP_SLICE = 0.02, 0.08, 0.15  # seconds
_REMEMBERED_BYTES = 128 * 2**20
_MOST_LOSSES = 3


@dataclass(eq=False)
class _Open:
    job: Job
    owners: list[Hashable] = field(default_factory=list)  # once for each time they asked
    lane: Lane | None = None
    losses: int = 0


class Pool:
    def __init__(self, workers: int | None = None, cluster: str | None = None) -> None:
        self._lanes = cluster_lanes(cluster) if cluster else local_lanes(workers)
        self._changed = threading.Condition()
        self._open: dict[Hashable, _Open] = {}
        self._served: dict[Hashable, float] = {}
        self._abandoned: dict[Lane, list[str]] = {lane: [] for lane in self._lanes}
        self._finished: cachetools.LRUCache[Hashable, Job] = cachetools.LRUCache(
            _REMEMBERED_BYTES, getsizeof=lambda job: min(job.nbytes, _REMEMBERED_BYTES)
        )
        self._stopped: str | None = None
        for lane in self._lanes:
            threading.Thread(target=self._serve, args=(lane,), daemon=True).start()

    @property
    def size(self) -> int:
        return len(self._lanes)

    @property
    def open_jobs(self) -> int:
        return len(self._open)

    def submit(self, graph: Graph, config: Config, owner: Hashable, watched: bool = False) -> Job:
        """Ask for a run. One that is under way, or was watched lately, is not computed again."""
        job = Job(graph.nameless, config.but(), watched, PackedPlugin.of(config.model))
        key = job.key
        with self._changed:
            if key in self._finished:
                return self._finished[key]
            entry = self._open.setdefault(key, _Open(job))
            entry.owners.append(owner)
            self._served.setdefault(owner, min(self._served.values(), default=0.0) - 1e-3)
            if self._stopped:
                self._finish(entry, Reply(error=self._stopped, interrupted=True))
            self._changed.notify_all()
            return entry.job

    def release(self, job: Job, owner: Hashable) -> None:
        """Take back one `submit`. A run that nobody waits for is dropped."""
        with self._changed:
            entry = self._open.get(job.key)
            if entry is None or entry.job is not job or owner not in entry.owners:
                return
            entry.owners.remove(owner)
            if not entry.owners:
                if entry.lane is not None:
                    self._abandoned[entry.lane].append(job.token)
                job.cancelled = True
                self._finish(entry, Reply(error="The run was cancelled.", interrupted=True))

    def close(self) -> None:
        self._stop("The workers were shut down.")
        for lane in self._lanes:
            lane.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _serve(self, lane: Lane) -> None:
        # Loading torch everywhere at once would hold up the first run on a small machine.
        with self._changed:
            self._changed.wait_for(
                lambda: (
                    lane is self._lanes[0] or len(self._open) > 1 or self._finished or self._stopped
                )
            )
        if self._stopped or not self._connect(lane):
            return
        while entry := self._next(lane):
            began = time.perf_counter()
            try:
                reply = self._advance(lane, entry.job)
            except WorkerLostError:
                self._requeue(lane, entry)
                if self._stopped or not self._connect(lane):
                    return
            except Exception as error:  # if this thread ended, its runs would wait for ever
                reason = f"The run could not be passed to a worker or back: {error!r}."
                self._record(entry, Reply(error=reason, interrupted=True), 0.0)
            else:
                self._record(entry, reply, time.perf_counter() - began)

    def _next(self, lane: Lane) -> _Open | None:
        def turn(entry: _Open) -> tuple[float, bool, bool]:
            served = min(self._served[owner] for owner in entry.owners)
            return served, not entry.job.watched, entry.lane is None

        with self._changed:
            while not self._stopped:
                if mine := [it for it in self._open.values() if it.lane in (lane, None)]:
                    entry = min(mine, key=turn)
                    entry.lane = lane
                    return entry
                self._changed.wait()
        return None

    def _advance(self, lane: Lane, job: Job) -> Reply:
        with self._changed:
            abandoned, self._abandoned[lane] = tuple(self._abandoned[lane]), []
        watched_slice = _WATCHED_SLICE if job.history else _FIRST_SLICE
        seconds = watched_slice if job.watched else _SWEEP_SLICE
        request = Request(
            job.token,
            job.graph.fingerprint,
            job.config,
            job.watched,
            seconds,
            abandoned,
            job.plugin,
        )
        job.started = True
        reply = lane.call(request)
        return lane.call(replace(request, graph=job.graph)) if reply.needs_graph else reply

    def _record(self, entry: _Open, reply: Reply, seconds: float) -> None:
        job = entry.job
        with self._changed:
            if job.done:
                return
            for owner in entry.owners:
                self._served[owner] += seconds / len(entry.owners)
            for epoch, changes in reply.epochs:
                if epoch.number > len(job.history):  # a restarted run repeats itself exactly
                    job.changes.append(changes)
                    job.history.append(epoch)
            if job.history:
                job.first_epoch.set()
            if reply.run or reply.error:
                self._finish(entry, reply)

    def _finish(self, entry: _Open, reply: Reply) -> None:
        job = entry.job
        job.summary, job.error, job.interrupted = reply.run, reply.error, reply.interrupted
        del self._open[job.key]
        if job.run is not None:
            self._finished[job.key] = job
        waiting = {owner for other in self._open.values() for owner in other.owners}
        self._served = {owner: self._served[owner] for owner in waiting}
        job.finished.set_result(None)
        self._changed.notify_all()

    def _requeue(self, lane: Lane, running: _Open) -> None:
        with self._changed:
            running.losses += 1
            if running.losses >= _MOST_LOSSES and not running.job.done:
                error = (
                    f"A worker died three times on “{running.job.config.describe()}”, "
                    "most likely for lack of memory."
                )
                self._finish(running, Reply(error=error, interrupted=True))
            for entry in self._open.values():
                if entry.lane is lane:
                    entry.lane = None
            self._changed.notify_all()

    def _connect(self, lane: Lane) -> bool:
        with suppress(Exception):  # no new process can start, or the scheduler is gone
            if lane.connect():
                return True
        with self._changed:
            self._lanes = [other for other in self._lanes if other is not lane]
            if not self._lanes:
                self._stop("Every worker is gone or out of reach.")
            self._changed.notify_all()
        return False

    def _stop(self, reason: str) -> None:
        with self._changed:
            self._stopped = reason
            for entry in list(self._open.values()):
                self._finish(entry, Reply(error=reason, interrupted=True))
            self._changed.notify_all()


@cachetools.cached({}, lock=(_starting := threading.Condition()), condition=_starting)
def shared_pool() -> Pool:
    """The process's own pool, started on first use and kept warm."""
    return Pool()
