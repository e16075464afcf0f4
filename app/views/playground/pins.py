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
from widgets.messages import plain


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
    return f"{letter}: {difference(pin, current) or 'this run'}"


def pin_colour(letter: str, current: Config) -> str:
    """The letter's own, unless the current run's curves or gates have it."""
    taken = [colours.model_colour(current.model), *map(colours.ring_colour, current.rates)]
    return colours.apart([*taken, *colours.PINS])[len(taken) + PIN_LETTERS.index(letter)]


def pin_buttons(visitor: Visitor) -> None:
    def pin(flip: bool) -> None:
        config = visitor.config
        free = [letter for letter in PIN_LETTERS if letter not in visitor.pins]
        if free and config not in visitor.pinned.values():
            visitor.pins[free[0]] = config.changes()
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
        help=f"Keep this run in the charts and the link, to compare (up to {len(PIN_LETTERS)}).",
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


def pin_list(visitor: Visitor, jobs: dict[str, Job]) -> None:
    """Each letter has its own column, so that no other pin moves under a double click."""

    def unpin(letter: str) -> None:
        visitor.pins.pop(letter, None)

    if not visitor.pins:
        return
    columns = dict(zip(PIN_LETTERS, st.columns(len(PIN_LETTERS), gap="xsmall"), strict=True))
    for letter, config in visitor.pinned.items():
        job = jobs.get(letter)
        columns[letter].button(
            plain(f"{pin_name(letter, config, visitor.config)} · {_result(job)}"),
            key=f"unpin-{letter}",
            icon=":material/close:",
            help=plain(job.error if job and job.error else f"Unpin {config.describe()}"),
            on_click=unpin,
            args=(letter,),
            wrap=True,
        )


def _result(job: Job | None) -> str:
    if job is None:
        return "too large for this graph"
    if job.error:
        return "failed"
    if (run := job.summary) is None:
        return "training…"
    guesses = "" if beats_guessing(job.graph, [run]) else ", no better than guessing"
    return f"test {METRICS[run.metric]} {run.test_score:.1%} ({run.split_kind} split){guesses}"
