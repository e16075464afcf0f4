"""What runs inside a worker, local or on a cluster: one task, or a slice of one run, at a time."""

import copy
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import cachetools
import numpy as np
import psutil

from drej_core.analysis.snapshots import Snapshot
from drej_core.data.graph import Graph
from drej_core.data.memo import size_of
from drej_core.errors import InputError, explaining_lack_of_memory
from drej_core.nn.plugins import PackedPlugin
from drej_core.training.allocator import reuse_freed_memory
from drej_core.training.config import Config
from drej_core.training.run import Epoch

if TYPE_CHECKING:
    from drej_core.training.trainer import Trainer

Changes = tuple[np.ndarray, np.ndarray]  # the nodes whose prediction changed, and to what
_KEPT_GRAPH_BYTES = 512 * 2**20


@dataclass(frozen=True, kw_only=True)
class Request:
    """This plain one asks only that the `abandoned` runs be forgotten."""

    abandoned: tuple[str, ...] = ()  # tokens
    fingerprint: str | None = None
    plugin: PackedPlugin | None = None
    graph: Graph | None = None  # sent only when the worker asks


@dataclass(frozen=True, kw_only=True)
class RunRequest(Request):
    token: str
    config: Config
    watched: bool  # report every epoch, and return the whole Run
    seconds: float
    spare_core: bool = False  # for this turn


@dataclass(frozen=True, kw_only=True)
class TaskRequest(Request):
    function: Callable[..., Any]  # given the graph first, if there is a fingerprint
    args: tuple = ()


@dataclass
class Reply:
    needs_graph: bool = False
    epochs: list[tuple[Epoch, Changes]] = field(default_factory=list)
    snapshots: list[Snapshot] = field(default_factory=list)
    done: bool = False
    value: Any = None  # what the task returned, or the run
    error: InputError | None = None  # an UnfinishedError says nothing of the work itself


_graphs: cachetools.LRUCache[str, Graph] = cachetools.LRUCache(
    _KEPT_GRAPH_BYTES,
    getsizeof=lambda it: min(2**22 + size_of([it.features, it.adjacency]), _KEPT_GRAPH_BYTES),
)
_trainers: dict[str, Trainer] = {}


def serve(connection: Any, parent_id: int) -> None:
    """A local worker's life. It leaves when the parent does, even if that is killed."""

    def leave_with_parent() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=leave_with_parent, daemon=True).start()
    reuse_freed_memory()
    with suppress(EOFError, ConnectionError):
        while True:
            connection.send(advance(connection.recv()))


def load_torch() -> None:
    import drej_core.analysis.recorder  # noqa: F401


def advance(request: Request) -> Reply:
    for token in request.abandoned:
        _trainers.pop(token, None)
    if request.graph is not None and request.fingerprint:
        _graphs[request.fingerprint] = request.graph
    under_way = isinstance(request, RunRequest) and request.token in _trainers
    graph = _graphs.get(request.fingerprint or "")
    if request.fingerprint and graph is None and not under_way:
        return Reply(needs_graph=True)

    reply = Reply()
    try:
        with explaining_lack_of_memory():
            if request.plugin is not None and not under_way:
                request.plugin.install()
            if isinstance(request, RunRequest):
                _train(request, graph, reply)
            elif isinstance(request, TaskRequest):
                args = request.args if graph is None else (graph, *request.args)
                reply.value, reply.done = request.function(*args), True
    except InputError as error:
        reply.error = copy.copy(error)  # without the traceback, whose frames hold the arrays
    except Exception as error:  # one failure must not end the others
        what = "run" if isinstance(request, RunRequest) else "computation"
        reply.error = InputError(f"The {what} failed with {type(error).__name__}: {error}")
    if isinstance(request, RunRequest) and (reply.done or reply.error):
        _trainers.pop(request.token, None)
    return reply


def _train(request: RunRequest, graph: Graph | None, reply: Reply) -> None:
    from drej_core.analysis.recorder import Recorder
    from drej_core.training.trainer import Trainer  # the parent imports this file without torch

    deadline = time.perf_counter() + request.seconds
    if request.token not in _trainers:
        assert graph is not None
        _trainers[request.token] = (Recorder if request.watched else Trainer)(graph, request.config)
    trainer = _trainers[request.token]
    trainer.spare_core = request.spare_core
    snapshots = trainer.snapshots if isinstance(trainer, Recorder) else []
    before, sent = trainer.predictions, len(snapshots)
    while not trainer.done:
        if (epoch := trainer.advance()) is not None and request.watched:
            changed = np.flatnonzero(trainer.predictions != before).astype(np.int32)
            before = trainer.predictions
            reply.epochs.append((epoch, (changed, before[changed])))
        if time.perf_counter() > deadline:
            break
    if trainer.done:
        run = trainer.result()
        reply.value, reply.done = run if request.watched else run.summary(), True
    reply.snapshots = snapshots[sent:]
