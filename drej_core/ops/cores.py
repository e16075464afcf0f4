"""A second thread for a run, whose work is cut so that every sum keeps its order.

torch's own threads would cut sums by their count, and so change a run's numbers.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

import torch


class SpareCore:
    def __init__(self, thread: ThreadPoolExecutor) -> None:
        self._thread = thread
        self._latest: Future | None = None

    def start[T](self, work: Callable[[], T]) -> Future[T]:
        self._latest = self._thread.submit(work)
        return self._latest

    @property
    def idle(self) -> bool:
        return self._latest is None or self._latest.done()


_lent: ContextVar[SpareCore | None] = ContextVar("spare core", default=None)


@contextmanager
def borrowed_core() -> Iterator[SpareCore]:
    """Within `fixed_numerics`, which it shares. Large products use it whenever it idles."""
    with ThreadPoolExecutor(1, initializer=_fix_numerics) as thread:
        token = _lent.set(core := SpareCore(thread))
        try:
            yield core
        finally:
            _lent.reset(token)


def idle_core() -> SpareCore | None:
    core = _lent.get()
    return core if core is not None and core.idle else None


def _fix_numerics() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
