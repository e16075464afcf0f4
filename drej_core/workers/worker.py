"""What runs inside a worker, local or on a cluster: a slice of one run at a time."""

import os
import signal
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import cachetools
import numpy as np
import psutil

from drej_core.data.graph import Graph
from drej_core.errors import InputError, UnfinishedError, explaining_lack_of_memory
from drej_core.nn.plugins import PackedPlugin
from drej_core.training.allocator import reuse_freed_memory
from drej_core.training.config import Config
from drej_core.training.run import Epoch, RunSummary

if TYPE_CHECKING:
    from drej_core.training.trainer import Trainer

Changes = tuple[np.ndarray, np.ndarray]  # the nodes whose prediction changed, and to what


@dataclass(frozen=True)
class Request:
    token: str
    fingerprint: str
    config: Config
    watched: bool  # report every epoch, and return the whole Run
    seconds: float
    abandoned: tuple[str, ...] = ()  # tokens of runs to forget
    plugin: PackedPlugin | None = None
    graph: Graph | None = None  # sent only when the worker asks


@dataclass
class Reply:
    needs_graph: bool = False
    epochs: list[tuple[Epoch, Changes]] = field(default_factory=list)
    run: RunSummary | None = None
    error: str | None = None
    interrupted: bool = False  # the error lies with the machine, and says nothing of the config


_graphs: cachetools.LRUCache[str, Graph] = cachetools.LRUCache(8)
_trainers: dict[str, "Trainer"] = {}


def prepare(parent_id: int) -> None:
    """Load torch ahead of the first run, and leave when the parent does, even if it is killed."""

    def leave_with_parent() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=leave_with_parent, daemon=True).start()
    reuse_freed_memory()
    import drej_core.training.trainer  # noqa: F401


def advance(request: Request) -> Reply:
    for token in request.abandoned:
        _trainers.pop(token, None)
    if request.graph is not None:
        _graphs[request.fingerprint] = request.graph
    if request.token not in _trainers and request.fingerprint not in _graphs:
        return Reply(needs_graph=True)

    reply = Reply()
    try:
        with explaining_lack_of_memory():
            _train(request, reply)
    except InputError as error:
        reply.error, reply.interrupted = str(error), isinstance(error, UnfinishedError)
    except Exception as error:  # one run's failure must not end the others
        reply.error = f"The run failed with {type(error).__name__}: {error}"
    if reply.run or reply.error:
        _trainers.pop(request.token, None)
    return reply


def _train(request: Request, reply: Reply) -> None:
    from drej_core.training.trainer import Trainer  # the parent imports this file without torch

    deadline = time.perf_counter() + request.seconds
    if request.token not in _trainers:
        if request.plugin is not None:
            request.plugin.install()
        _trainers[request.token] = Trainer(_graphs[request.fingerprint], request.config)
    trainer = _trainers[request.token]
    before = trainer.predictions
    while not trainer.done:
        if (epoch := trainer.advance()) is not None and request.watched:
            changed = np.flatnonzero(trainer.predictions != before).astype(np.int32)
            before = trainer.predictions
            reply.epochs.append((epoch, (changed, before[changed])))
        if time.perf_counter() > deadline:
            break
    if trainer.done:
        run = trainer.result()
        reply.run = run if request.watched else run.summary()
