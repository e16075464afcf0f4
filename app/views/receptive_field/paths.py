"""Eq. 8, live: sliders for the gates, and the weight of each path length on a chain."""

from functools import partial

import numpy as np
import streamlit as st

from drej_core.analysis.path_weights import path_weights
from drej_core.analysis.walks import mean_distance
from drej_core.data.graph import Graph
from drej_core.figures.untrained import weights_along_chain
from drej_core.nn.recipes import RECIPES
from drej_core.training.config import Config
from session.live import finished
from session.visitor import current_visitor
from widgets.bound import bound
from widgets.chart import chart

_MOST_SLIDERS = 12
_MOST_TERMS = 7


def paths_section(config: Config, key: str, graph: Graph | None = None, height: int = 380) -> None:
    """For the config's depth and γ set. With a graph, a button loads the gates learned on it."""
    rates, shape = config.dilations, (config.layers, config.dilations)
    if st.session_state.get(f"{key}-shape") != shape:
        st.session_state[f"{key}-shape"] = shape
        st.session_state[f"{key}-gates"] = np.full((config.layers, len(rates)), 0.5)
        st.session_state[f"{key}-scaled"] = config.layers > 6  # raw weights grow like 2ᴷ
    gates = st.session_state[f"{key}-gates"]

    controls, picture = st.columns([1, 2], gap="large")
    with controls:
        if graph is not None:
            _load_button(graph, config, key, gates)
        scaled = st.session_state[f"{key}-scaled"]
        bound(
            st.toggle,
            "Divide each layer by 1 + gate",
            help="As the stable recipe does. The weights then sum to 1.",
            key=f"{key}-scale",
            value=scaled,
            on_change=lambda on: st.session_state.update({f"{key}-scaled": on}),
        )
        _sliders(key, gates, rates)
    weights, plain = (path_weights(it, rates, scaled) for it in (gates, np.ones_like(gates)))
    with picture:
        st.markdown(_sentence(weights, plain))
        chart(f"{key}-weights", weights_along_chain(weights, plain), height)
        st.latex(_equation(config.layers, weights))


def _load_button(graph: Graph, config: Config, key: str, gates: np.ndarray) -> None:
    asked, wanted = f"{key}-loading", (graph.fingerprint, config)
    if st.button("Load the trained run's gates", key=f"{key}-load"):
        st.session_state[asked] = wanted
    with st.container():
        if st.session_state.get(asked) == wanted:
            job = current_visitor().watch(key, graph, config)
            if finished(job) and job.run is not None:
                gates[:] = job.run.gates
                st.session_state[f"{key}-scaled"] = RECIPES[config.recipe].holds_scale
                del st.session_state[asked]


def _sliders(key: str, gates: np.ndarray, rates: tuple[int, ...]) -> None:
    """One for each gate or, if those are too many, one for each γ that sets all its layers."""
    rows = {f"Layer {k + 1}": slice(k, k + 1) for k in range(len(gates))}
    if gates.size > _MOST_SLIDERS:
        rows = {"All layers": slice(None)}
    for name, layers in rows.items():
        for place, column in enumerate(st.columns(len(rates))):
            part = gates[layers, place]
            bound(
                column.slider,
                name if rates == (1,) else f"{name}, γ={rates[place]}",
                min_value=0.0,
                max_value=1.0,
                step=0.01,
                key=f"{key}-{name}-{place}",
                value=round(float(part.mean()), 2),
                on_change=partial(np.copyto, part),
            )


def _sentence(weights: np.ndarray, plain: np.ndarray) -> str:
    farthest, heaviest = len(weights) - 1, int(weights.argmax())
    most = "the node itself" if heaviest == 0 else f"the node {heaviest} back"
    said = (
        f"Drag a gate and watch the far end: every path multiplies the gates on its way, so the "
        f"node {farthest} back weighs **{weights[-1]:.3g}**, against {plain[-1]:.3g} with RM off. "
        f"The most weight is on {most}, and the mean distance is **{mean_distance(weights):.1f}**, "
        f"against {mean_distance(plain):.1f}."
    )
    gaps = np.flatnonzero(plain == 0)
    if not len(gaps):
        return said
    end = "…" if len(gaps) > 4 else "."
    return f"{said} No path at all has length {', '.join(map(str, gaps[:4]))}{end}"


def _equation(layers: int, weights: np.ndarray) -> str:
    def term(back: int) -> str:
        digits, _, power = f"{weights[back]:.3g}".partition("e")
        number = digits + (rf" \cdot 10^{{{int(power)}}}" if power else "")
        node = f"v-{back}" if back else "v"
        return rf"{number}\,x_{{{node}}}"

    backs = np.flatnonzero(weights).tolist()
    terms = [*map(term, backs)]
    if len(terms) > _MOST_TERMS:
        terms = [*terms[:3], r"\dots", terms[-1]]
    return f"h_v^{{({layers})}} = {' + '.join(terms)}"
