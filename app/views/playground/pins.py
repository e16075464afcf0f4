"""Runs kept beside the current one. A pin is settings, so it follows a change of data set."""

import streamlit as st

from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.figures import colours
from drej_core.figures.names import difference
from drej_core.training.config import METRICS, Config
from drej_core.training.scoring import beats_guessing
from drej_core.workers.job import Job
from session.visitor import PIN_LETTERS, Visitor


def pinned_jobs(visitor: Visitor, graph: Graph) -> dict[str, Job]:
    jobs = {}
    for letter, config in visitor.pinned.items():
        try:
            jobs[letter] = visitor.watch(f"pin-{letter}", graph, config)
        except InputError:
            continue  # too large for this graph; it returns with a graph that it fits
    for letter in set(PIN_LETTERS) - set(jobs):
        visitor.drop(f"pin-{letter}")
    return jobs


def pin_name(letter: str, pin: Config, current: Config) -> str:
    return f"Pin {letter}: {difference(pin, current) or 'this run'}"


def pin_colour(letter: str) -> str:
    return colours.PINS[PIN_LETTERS.index(letter)]


def pin_buttons(visitor: Visitor) -> None:
    def pin(flip: bool) -> None:
        config = visitor.config
        visitor.pin(config)
        if flip:
            visitor.change(rejection=not config.rejection)
        st.rerun()  # the whole page, not only this fragment

    pinned = visitor.config in visitor.pinned.values()
    full = len(visitor.pins) == len(PIN_LETTERS)
    st.button(
        "Pin",
        icon=":material/keep:",
        on_click=pin,
        args=(False,),
        help=f"Keep this run as another row, to compare (up to {len(PIN_LETTERS)}).",
        disabled=full or pinned,
    )
    st.button(
        "Flip RM",
        icon=":material/compare_arrows:",
        on_click=pin,
        args=(True,),
        help="Pin this run, and run the same settings with RM the other way.",
        disabled=(full and not pinned) or not visitor.config.reads("rejection"),
    )


def pin_result(job: Job | None) -> str:
    if job is None:
        return "too large for this graph"
    if job.error:
        return f"failed: {job.error}"
    if (run := job.summary) is None:
        return "training…"
    guesses = "" if beats_guessing(job.graph, [run]) else ", no better than guessing"
    return f"test {METRICS[run.metric]} {run.test_score:.1%} ({run.split_kind} split){guesses}"
