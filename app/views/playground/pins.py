"""Runs kept beside the current one. A pin is a config, so it follows a change of data set."""

import streamlit as st

from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.figures import colours
from drej_core.training.config import Config
from drej_core.workers.job import Job
from session.visitor import MOST_PINS, Visitor
from widgets.messages import plain

_NAMES = "ABCDE"


def pinned_jobs(visitor: Visitor, graph: Graph) -> dict[str, Job]:
    jobs = {}
    for name, config in zip(_NAMES, visitor.pins, strict=False):
        try:
            jobs[name] = visitor.watch(f"pin-{name}", graph, config)
        except InputError:
            continue  # too large for this graph; it returns with a graph that it fits
    for name in set(_NAMES) - set(jobs):
        visitor.drop(f"pin-{name}")
    return jobs


def pin_colours(jobs: dict[str, Job], current: Config) -> dict[str, str]:
    """A pin has its model's colour, unless another curve has taken that."""
    taken, chosen = [colours.model_colour(current.model)], {}
    for name, job in jobs.items():
        wanted = (colours.model_colour(job.config.model), *reversed(colours.CATEGORIES[3:9]))
        chosen[name] = next(colour for colour in (*wanted, colours.GREY) if colour not in taken)
        taken.append(chosen[name])
    return chosen


def pin_buttons(visitor: Visitor) -> None:
    config = visitor.config
    full = config not in visitor.pins and len(visitor.pins) >= MOST_PINS

    def pin(**changes: bool) -> None:
        if config not in visitor.pins and len(visitor.pins) < MOST_PINS:
            visitor.pins.append(config)
        visitor.change(**changes)
        st.rerun()  # the whole page, not only this fragment

    hint = f"Keep this run in the charts, to compare (up to {MOST_PINS})."
    st.button(
        "Pin",
        icon=":material/keep:",
        on_click=pin,
        help=hint,
        disabled=full or config in visitor.pins,
    )
    st.button(
        "Flip RM",
        icon=":material/compare_arrows:",
        on_click=lambda: pin(rejection=not config.rejection),
        help="Pin this run, and run the same settings with RM the other way.",
        disabled=full or not config.reads("rejection"),
    )


def pin_list(visitor: Visitor, jobs: dict[str, Job]) -> None:
    def unpin(config: Config) -> None:
        visitor.pins = [other for other in visitor.pins if other != config]

    with st.container(horizontal=True, gap="xsmall"):
        for name, job in jobs.items():
            result = f"test {job.summary.test_accuracy:.1%}" if job.summary else "training…"
            st.button(
                plain(f"{name}: {job.config.describe()} · {'failed' if job.error else result}"),
                key=f"unpin-{name}",
                icon=":material/close:",
                help=plain(job.error or "Unpin"),
                on_click=unpin,
                args=(job.config,),
            )
