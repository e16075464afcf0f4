"""Parts of a page that refresh while work goes on."""

import time
import uuid
from collections.abc import Callable, Sequence
from typing import Protocol

import streamlit as st

from drej_core.data.graph import counted
from drej_core.sweeps.sweep import Sweep
from drej_core.workers.job import Job
from drej_core.workers.pool import shared_pool
from session.visitor import current_visitor
from widgets.messages import plain, reporting_errors


class Work(Protocol):
    began: float

    @property
    def done(self) -> bool: ...


def live(
    render: Callable[[], None],
    work: Sequence[Work],
    every: float = 0.6,
    buffered: Callable[[], bool] = lambda: False,
) -> None:
    """Call `render` now and then until all the work is done, and then rerun the page once.

    `buffered` says that a player has enough frames to last through a longer pause.
    """
    busy = not all(it.done for it in work)
    pause, first_call = _pause(work, every, buffered()), True

    def refresh() -> None:
        nonlocal first_call
        if busy and not first_call:
            outdated = not 0.3 < _pause(work, every, buffered()) / pause < 3
            if outdated or all(it.done for it in work):
                st.rerun()  # the only way to change a fragment's timer
        first_call = False
        with reporting_errors():
            render()
        if busy:
            notice_the_end()  # or "Done" could stand beside charts that lack the last run

    def notice_the_end() -> None:
        if all(it.done for it in work):
            st.rerun()

    # A fragment within the timer's, so that a click in it still counts after a rerun.
    _repeat(st.fragment(refresh), pause if busy else None)
    if busy and pause > 3 * every and shared_pool().open_jobs <= shared_pool().size:
        _repeat(notice_the_end, every)  # draws nothing, so it can look often


def _repeat(action: Callable[[], None], seconds: float | None) -> None:
    """Call `action` at once, and then at this interval until the page reruns.

    A tick that arrives just as a rerun ends makes Streamlit drop the rest of that rerun's output,
    with the next timer, and the page freezes. It ignores the tick if the fragment has a new name.
    """

    def tick() -> None:
        action()

    tick.__qualname__ += uuid.uuid4().hex
    st.fragment(tick, run_every=seconds)()


def _pause(work: Sequence[Work], shortest: float, buffered: bool) -> float:
    """Longer for long work and on a crowded server, whose time is better spent on training."""
    age = time.monotonic() - max(it.began for it in work)
    relaxed = 0.8 if buffered or age > 1 else 0.0
    return min(max(shortest, relaxed, 0.1 * shared_pool().open_jobs), 4.0)


def job_status(job: Job) -> str:
    if job.history:
        return f"Training: epoch {len(job.history)}"
    others = shared_pool().open_jobs - 1
    if job.started or others < 1:
        return "Starting…"
    return f"Waiting for a worker, with {counted(others, 'other run')}…"


def finished(*jobs: Job) -> bool:
    """True once all the runs have a result. Until then, shows their progress or their failure."""
    if failed := [job for job in jobs if job.error]:
        st.error(plain(f"{failed[0].config.describe()}: {failed[0].error}"))
        return False
    if waiting := [job for job in jobs if not job.done]:

        def status() -> None:
            st.info(job_status(next((job for job in waiting if not job.done), waiting[0])))

        live(status, waiting, every=0.2)
        if all(job.done for job in waiting):  # they ended before the polling began
            st.rerun()
    return not waiting


def sweep_progress(sweep: Sweep) -> None:
    counts = f"{counted(sweep.trained, 'run')} trained, {sweep.reused} from earlier"
    if not sweep.done:
        left, total = sweep.seconds_left, sweep.total_runs
        eta = "waiting for the first" if left is None else f"up to about {duration(left)} left"
        st.progress(
            sweep.finished_runs / max(total, 1), f"{sweep.finished_runs} of {total} runs, {eta}"
        )
    elif sweep.problem:  # one line, as some pages give this a fixed height
        st.markdown(
            f":red[**Unfinished:** {sweep.finished_runs} of {sweep.total_runs} runs.]",
            help=plain(sweep.problem),
        )
    elif not sweep.complete:
        st.caption(f"Stopped: {counts}.")
    elif all(cell.error for cell in sweep.cells):
        st.markdown(":red[**Failed:** no setting could be trained.]")
    else:
        st.caption(f"Done: {counts}.")
    if sweep.store.problem:
        st.caption("The result store cannot be written, so these runs will not be kept.")


def stop_or_resume(slot: str, sweep: Sweep) -> None:
    def resume() -> None:  # a callback, as a click's value is lost if the page reruns just then
        current_visitor().keep_running(slot, sweep.again(), restart=True)
        st.rerun()

    if not sweep.done:
        st.button("Stop", key=f"{slot}-stop", on_click=sweep.cancel)
    elif not sweep.complete:
        st.button("Resume", key=f"{slot}-resume", on_click=resume)


def duration(seconds: float) -> str:
    return f"{max(seconds, 1):.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"
