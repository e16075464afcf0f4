"""A persistent pool of workers that shares its time and memory fairly among those who use it.

Runs advance in short turns, and a task takes one. `Schedule` says whose turn it is; here a thread
for each worker carries that out, and one more watches for turns that overrun.
"""

import atexit
import math
import threading
import time
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from typing import Self, cast

import cachetools
import psutil

from drej_core.data.graph import Graph
from drej_core.errors import InputError, UnfinishedError
from drej_core.nn.plugins import PackedPlugin
from drej_core.training.budget import check_size
from drej_core.training.config import Config
from drej_core.workers.job import Job
from drej_core.workers.lanes import (
    LOAD_TORCH,
    ProcessLane,
    WorkerLostError,
    cluster_lanes,
    local_lanes,
)
from drej_core.workers.schedule import Entry, Schedule, Seat
from drej_core.workers.work import Work
from drej_core.workers.worker import Reply, Request, RunRequest

_REMEMBERED_BYTES = 192 * 2**20
_MOST_LOSSES = 3
_MOST_EXTRAS = 4
_EXTRA_IDLE_SECONDS = 30
_WATCH_SECONDS = 0.1


class Pool:
    def __init__(
        self,
        workers: int | None = None,
        cluster: str | None = None,
        *,
        visitors: bool = False,
        memory: float | None = None,
    ) -> None:
        """For `visitors`, it adds a worker for light work, and extras while others overrun.

        The work under way may take `memory` bytes: by default half of this machine's.
        """
        lanes = cluster_lanes(cluster) if cluster else local_lanes(workers)
        seats, self._local = [Seat(lane) for lane in lanes], not cluster
        if visitors:
            seats.append(Seat(ProcessLane(loads_torch=False), express=True))
        memory = memory or (math.inf if cluster else psutil.virtual_memory().total / 2)
        self._schedule = Schedule(seats, memory, _MOST_EXTRAS if visitors else 0)
        self._open = self._schedule.entries
        self._changed = threading.Condition()
        self._finished: cachetools.LRUCache[Hashable, Work] = cachetools.LRUCache(
            _REMEMBERED_BYTES, getsizeof=lambda work: min(work.nbytes, _REMEMBERED_BYTES)
        )
        self._stopped: str | None = None
        # Loading torch everywhere at once would hold up the first run on a small machine.
        self._past_first_run = False
        atexit.register(self.close)
        for seat in list(seats):
            at_once = seat is seats[0] or seat.express
            threading.Thread(target=self._serve, args=(seat, at_once), daemon=True).start()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def size(self) -> int:
        return sum(not (seat.express or seat.extra) for seat in self._schedule.seats)

    @property
    def open_jobs(self) -> int:
        with self._changed:
            return sum(isinstance(entry.work, Job) for entry in self._open.values())

    def submit(self, graph: Graph, config: Config, owner: Hashable, watched: bool = False) -> Job:
        """Ask for a run. One that is under way, or was watched lately, is not computed again."""
        job = Job(graph.nameless, config.but(), watched, plugin=PackedPlugin.of(config.model))
        try:
            check_size(graph, config)
        except InputError as error:  # it must not queue for memory that it will never get
            job.failure = error
            job.finished.set_result(None)
            return job
        return self.start(job, owner)

    def start[W: Work](self, work: W, owner: Hashable) -> W:
        """Returns this work, or equal work that was asked for before."""
        key, _ = work.key, work.cost  # both may take a while, so not under the lock
        with self._changed:
            if key in self._finished:
                return cast(W, self._finished[key])
            entry = self._open.setdefault(key, Entry(work))
            entry.owners.append(owner)
            self._past_first_run |= self.open_jobs > 1
            if self._stopped:
                self._finish(entry, UnfinishedError(self._stopped))
            self._changed.notify_all()
            return cast(W, entry.work)

    def release(self, work: Work, owner: Hashable) -> None:
        """Take back one `submit` or `start`. Work that nobody waits for is dropped."""
        with self._changed:
            entry = self._open.get(work.key)
            if entry is None or entry.work is not work or owner not in entry.owners:
                return
            entry.owners.remove(owner)
            if not entry.owners:
                if entry.seat is not None and not work.single_turn:
                    entry.seat.abandoned.append(work)
                work.cancelled, entry.dropped = True, time.monotonic()
                self._finish(entry, UnfinishedError("The run was cancelled."))

    def close(self) -> None:
        atexit.unregister(self.close)
        self._stop("The workers were shut down.")
        for seat in list(self._schedule.seats):
            seat.lane.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _watch(self) -> None:
        schedule = self._schedule
        while not self._stopped:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._open or self._stopped or any(it.turn for it in schedule.seats)
                )
                now = time.monotonic()
                for seat in schedule.to_kill(now):
                    seat.killed = seat.lane.interrupt()
                if schedule.needs_extra(now):
                    schedule.seats.append(extra := Seat(ProcessLane(), extra=True))
                    threading.Thread(target=self._serve, args=(extra, True), daemon=True).start()
                if any(it.overrun(now) for it in schedule.seats):
                    self._past_first_run = True
                    self._changed.notify_all()
            time.sleep(_WATCH_SECONDS)

    def _serve(self, seat: Seat, at_once: bool) -> None:
        with self._changed:
            self._changed.wait_for(lambda: at_once or self._past_first_run or self._stopped)
        while not self._stopped and self._connect(seat):
            try:
                while request := self._next(seat):
                    self._record(seat, self._call(seat, request))
                break
            except WorkerLostError:
                self._requeue(seat)
        self._retire(seat)

    def _connect(self, seat: Seat) -> bool:
        with suppress(Exception):  # no new process can start, or the scheduler is gone
            seat.ready = seat.lane.connect()
        seat.has_torch, seat.since = not seat.express, time.monotonic()
        return seat.ready

    def _next(self, seat: Seat) -> Request | None:
        """Wait for the worker's next turn or chore. None if it is to leave."""
        with self._changed:
            while not self._stopped:
                now = time.monotonic()
                if entry := self._schedule.next_for(seat, now):
                    if entry.seat and entry.seat is not seat:
                        entry.seat.abandoned.append(entry.work)
                    entry.seat, entry.work.started, seat.turn, seat.since = seat, True, entry, now
                    request = entry.work.request()
                    if isinstance(request, RunRequest) and self._has_spare_cores():
                        request = replace(request, spare_core=True)
                elif any(not work.cost.light for work in seat.abandoned):
                    request = Request()  # their memory counts as free already
                elif not seat.has_torch and self._past_first_run:
                    request, seat.has_torch = LOAD_TORCH, True
                elif seat.extra and now - seat.since > _EXTRA_IDLE_SECONDS:
                    return None
                else:
                    self._changed.wait(_EXTRA_IDLE_SECONDS if seat.extra else None)
                    continue
                abandoned, seat.abandoned = seat.abandoned, []
                return replace(request, abandoned=tuple(work.token for work in abandoned))
        return None

    def _has_spare_cores(self) -> bool:
        """Whether an idle worker's core is left for each piece of work. A cluster's are far off."""
        return self._local and 2 * len(self._open) <= self.size

    def _call(self, seat: Seat, request: Request) -> Reply:
        try:
            reply = seat.lane.call(request)
            if reply.needs_graph and seat.turn:
                return seat.lane.call(replace(request, graph=seat.turn.work.graph))
            return reply
        except WorkerLostError:
            raise
        except Exception as error:  # if this thread ended, its runs would wait for ever
            reason = f"The work could not be passed to a worker or back: {error!r}."
            return Reply(error=UnfinishedError(reason))

    def _record(self, seat: Seat, reply: Reply) -> None:
        with self._changed:
            if seat.killed:  # just as its turn ended
                raise WorkerLostError
            entry, now = seat.turn, time.monotonic()
            if entry is not None and not entry.work.done:
                self._schedule.charge(entry, now - seat.since, now)
                entry.work.take(reply)
                if reply.done or reply.error:
                    self._past_first_run |= not entry.work.single_turn
                    self._finish(entry, reply.error)
            seat.turn, seat.since = None, now
            if entry is not None and entry.dropped is not None:
                self._changed.notify_all()  # its memory is free only now

    def _finish(self, entry: Entry, failure: InputError | None) -> None:
        work = entry.work
        work.failure = failure
        del self._open[work.key]
        if work.worth_keeping:
            self._finished[work.key] = work
        work.finished.set_result(None)
        self._changed.notify_all()

    def _requeue(self, seat: Seat) -> None:
        with self._changed:
            if (entry := seat.turn) and not entry.work.done:
                entry.losses += 1
                if entry.losses >= _MOST_LOSSES:
                    reason = (
                        f"A worker died three times on “{entry.work.name}”, "
                        "most likely for lack of memory."
                    )
                    self._finish(entry, UnfinishedError(reason))
            for held in self._schedule.held_by(seat):
                held.seat = None
            seat.turn, seat.abandoned, seat.ready, seat.killed = None, [], False, False
            self._changed.notify_all()

    def _retire(self, seat: Seat) -> None:
        if seat.extra:
            seat.lane.close()
        with self._changed:
            if self._stopped:
                return
            self._schedule.seats.remove(seat)
            if not self.size:
                self._stop("Every worker is gone or out of reach.")
            self._past_first_run = True
            self._changed.notify_all()

    def _stop(self, reason: str) -> None:
        with self._changed:
            self._stopped = reason
            for entry in list(self._open.values()):
                self._finish(entry, UnfinishedError(reason))
            self._changed.notify_all()


@cachetools.cached({}, lock=(_starting := threading.Condition()), condition=_starting)
def shared_pool() -> Pool:
    """The process's own pool, started on first use and kept warm."""
    return Pool(visitors=True)
