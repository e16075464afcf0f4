"""A bounded memory of what was derived from a graph."""

import inspect
import threading
from collections.abc import Callable
from typing import Any

import cachetools
from scipy import sparse

_BUDGET_BYTES = 512 * 2**20


def size_of(value: Any) -> int:
    if sparse.issparse(value):
        return int(value.data.nbytes + value.indices.nbytes + value.indptr.nbytes)
    if isinstance(value, tuple | list):
        return sum(map(size_of, value))
    return int(getattr(value, "nbytes", 0)) + 256


_cache: cachetools.LRUCache = cachetools.LRUCache(_BUDGET_BYTES, getsizeof=size_of)
_lock = threading.Lock()


def per_graph[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Remember `function(graph, ...)` by the graph's content. Never change the result."""

    signature = inspect.signature(function)

    def key(*args: Any, **kwargs: Any) -> tuple:
        call = signature.bind(*args, **kwargs)
        call.apply_defaults()  # so that every way to spell a call shares one entry
        graph, *others = call.arguments.values()
        return function, graph.fingerprint, *others

    return cachetools.cached(_cache, key, _lock)(function)
