"""Small parts that the sections of both explaining pages share."""

from collections.abc import Mapping, Sequence

import numpy as np
import streamlit as st

from drej_core.data.graph import Graph
from drej_core.nn.catalogue import MODELS
from drej_core.sweeps.sweep import Sweep
from drej_core.training.config import Config
from session.live import stop_or_resume, sweep_progress
from session.visitor import current_visitor
from widgets.bound import bound
from widgets.messages import plain

_UNASKED_SWEEP_EDGES = 20_000


def section_choice(key: str, titles: Mapping[str, str]) -> str:
    """The section on screen, which the URL names and a return to the page remembers."""
    place = current_visitor().place
    section = next(it for it in (place.get("section"), *titles) if it and it in titles)
    bound(
        st.segmented_control,
        "Section",
        options=titles,
        format_func=titles.__getitem__,
        required=True,
        wrap=True,
        label_visibility="collapsed",
        key=key,
        value=section,
        on_change=lambda chosen: place.update(section=chosen),
    )
    return section


def gate_slider(key: str, value: float) -> float:
    hint = "The weight of the neighbours' message, where a node's own state has weight 1."
    return st.slider(
        "Gate", 0.0, 1.0, value, 0.01, key=key, help=hint, width=260, persist_state="session"
    )


def with_gates(config: Config) -> Config:
    """The nearest config that has gates. The page says so if that is another one."""
    gated = config.but(rejection=True)
    if not gated.rejection:
        gated = config.but(model="graphdrej", dilations=(1,))
    if gated != config:
        st.caption(
            f"The chosen model has no gates, so this is {MODELS[gated.model].label} with RM on."
        )
    return gated


def started_sweep(key: str, graph: Graph, configs: Sequence[Config], seeds: int) -> Sweep | None:
    """Starts at once on a small graph, and at a click on a large one."""
    if graph.num_edges > _UNASKED_SWEEP_EDGES and (
        st.session_state.get(f"{key}-allowed") != graph.fingerprint
    ):
        st.button(
            f"Train {len(configs) * seeds} runs",
            key=f"{key}-start",
            type="primary",
            help="On a graph of this size they take a while, so they wait for your click.",
            on_click=st.session_state.update,
            args=({f"{key}-allowed": graph.fingerprint},),
        )
        return None
    return current_visitor().sweep(key, graph, configs, seeds)


def sweep_status(key: str, sweep: Sweep) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width="stretch"):
            sweep_progress(sweep)
        stop_or_resume(key, sweep)
    if sweep.problem:
        st.error(plain(sweep.problem))
    if failed := [cell for cell in sweep.cells if cell.error]:
        more = f" {len(failed) - 1} other settings failed too." if len(failed) > 1 else ""
        st.warning(plain(f"{failed[0].config.describe()}: {failed[0].error}{more}"))


def change(values: Sequence[float] | np.ndarray) -> str:
    if len(values) == 1:
        return f"is {values[0]:.2g}"
    return f"goes from {values[0]:.2g} to {values[-1]:.2g}"
