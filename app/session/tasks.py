"""Heavy work for a page. The pool does it, and drops it when the page stops waiting."""

import threading
from collections.abc import Callable, Hashable, Iterator
from concurrent import futures
from contextlib import contextmanager

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from drej_core.data.graph import Graph
from drej_core.errors import UnfinishedError
from drej_core.workers.pool import shared_pool
from drej_core.workers.task import Task
from session.visitor import current_visitor

_LOOK_SECONDS = 0.1
_LINGER_SECONDS = 0.5  # for a rerun of the page to ask for the same task again


def computed[T](
    function: Callable[..., T], graph: Graph, *args: Hashable, doing: str = "Computing…"
) -> T:
    """`function(graph, *args)`, from a worker or from memory. See `Task.on_graph`."""
    return result_of(Task.on_graph(function, graph, *args), doing)


def result_of[T](task: Task[T], doing: str = "Computing…") -> T:
    with _asking(task, current_visitor().owner) as asked:
        if not _ends_soon(asked):
            with st.spinner(doing):
                while not _ends_soon(asked):
                    st.session_state.get("visitor")  # any read ends a script that is outdated
        return asked.result()


def on_demand[T](make_task: Callable[[], Task[T]]) -> Callable[[], T]:
    """For a download button, which calls it on a click and outside the page's script."""
    owner, context = current_visitor().owner, get_script_run_ctx()

    def wait() -> T:
        with _asking(make_task(), owner) as asked:
            while not _ends_soon(asked):
                if context and not runtime.get_instance().is_active_session(context.session_id):
                    raise UnfinishedError("The tab was closed before its download was ready.")
            return asked.result()

    return wait


@contextmanager
def _asking[T](task: Task[T], owner: Hashable) -> Iterator[Task[T]]:
    pool = shared_pool()
    asked = pool.start(task, owner)
    try:
        yield asked
    finally:
        if not asked.done:
            delay = _LINGER_SECONDS if asked.started else 0
            leaving = threading.Timer(delay, pool.release, (asked, owner))
            leaving.daemon = True
            leaving.start()


def _ends_soon(task: Task) -> bool:
    return bool(futures.wait([task.finished], _LOOK_SECONDS).done)
