"""Users' files and generated graphs, as tasks. The pool keeps nothing of them."""

from collections.abc import Hashable
from pathlib import PurePath
from typing import Any

from drej_core import limits
from drej_core.data.generate import generate_graph
from drej_core.data.graph import Graph
from drej_core.nn.catalogue import MODELS
from drej_core.nn.plugins import PackedPlugin
from drej_core.readers.request import Reading, Request, read
from drej_core.training.budget import Cost
from drej_core.training.run import Run
from drej_core.training.storage import load_run
from drej_core.workers.task import Task

# Rough: a parser makes a Python object of each few bytes, and packing hides about ten of those.
_BYTES_PER_BYTE, _PACKING = 40, 10
_PACKED = {".gz", ".npz", ".mat", ".xlsx", ".parquet"}
_LIGHT_NODES = 5_000


def reading_task(request: Request, owner: Hashable) -> Task[Reading]:
    size = sum(
        len(file.data) * (_PACKING if PurePath(file.name.lower()).suffix in _PACKED else 1)
        for file in (request.edges, request.nodes)
        if file
    )
    cost = Cost(min(_BYTES_PER_BYTE * size, limits.MAX_TRAINING_BYTES))
    return Task.private(_read_files, request, cost=cost, key=(owner, id(request)))


def generating_task(**settings: Any) -> Task[Graph]:
    cost = Cost(4096 * settings["nodes"], light=settings["nodes"] <= _LIGHT_NODES)
    return Task.private(_generate, settings, cost=cost, key=tuple(settings.items()))


def opening_task(data: bytes, owner: Hashable) -> Task[Run]:
    """Any plug-in may be the run's own, so the worker gets them all."""
    plugins = [it for model in list(MODELS) if (it := PackedPlugin.of(model))]
    cost = Cost(min(_PACKING * len(data), 2 * limits.MAX_UNPACKED_BYTES))
    return Task.private(_open_run, data, plugins, cost=cost, key=(owner, id(data)))


def _read_files(request: Request) -> Reading:
    reading = read(request)
    if reading.graph is not None:
        _prepare(reading.graph)
    return reading


def _generate(settings: dict[str, Any]) -> Graph:
    return _prepare(generate_graph(**settings))


def _open_run(data: bytes, plugins: list[PackedPlugin]) -> Run:
    for plugin in plugins:
        plugin.install()
    return load_run(data)


def _prepare(graph: Graph) -> Graph:
    """A graph remembers these and takes them along, which spares the server the work."""
    _ = graph.fingerprint, graph.nameless.fingerprint, graph.components
    return graph
