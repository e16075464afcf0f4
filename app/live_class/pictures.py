"""A revealed picture for the phones. It is built once, however many ask."""

import asyncio
from collections.abc import Callable
from typing import Any

import cachetools

from drej_core.classroom.room import fingerprint
from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.figures.mounting import as_json
from drej_core.figures.scenes import picture
from drej_core.figures.scenes.plain import picture_data
from drej_core.figures.scenes.recorded import stored_or_trained
from drej_core.lesson.scenes import View
from drej_core.workers.pool import shared_pool
from drej_core.workers.task import Task
from live_class.files import Packed

_OWNER = "the class"
# For a while only, so that a failure is tried again.
_built: cachetools.TTLCache = cachetools.TTLCache(maxsize=32, ttl=60)


async def packed_picture(view: View, stop: int | None) -> Packed:
    """With its slider at that stop, or else at its start."""
    key = (fingerprint(view), stop)
    if key not in _built:
        _built[key] = asyncio.ensure_future(asyncio.to_thread(_build, view, stop))
    return await asyncio.shield(_built[key])


def _build(view: View, stop: int | None) -> Packed:
    shown = picture(view, None, stored_or_trained, _computed)
    gate = shown.first_gate
    if stop is not None:
        if stop not in range(len(shown.gates)):
            raise InputError(f"This picture's slider has no stop {stop}.")
        gate = shown.gates[stop]
        shown = picture(view, gate, stored_or_trained, _computed)
    data = picture_data(shown, fingerprint(view)) | {"gate": gate}
    return Packed(as_json(data).encode(), "application/json")


def _computed(function: Callable[..., Any], graph: Graph, *args: Any) -> Any:
    return shared_pool().start(Task.on_graph(function, graph, *args), _OWNER).result()
