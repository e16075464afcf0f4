"""Eq. 8, live: sliders for the gates, and the weight of each path length on a chain."""

from functools import partial

import numpy as np
import streamlit as st

from drej_core.analysis.path_weights import equal_gates, mean_gate, path_weights
from drej_core.analysis.walks import mean_distance
from drej_core.data.graph import Graph
from drej_core.figures.untrained import weights_along_chain
from drej_core.nn.recipes import RECIPES
from drej_core.training.config import Config
from session.live import finished
from session.visitor import current_visitor
from views.receptive_field.picture import HEIGHT
from widgets.bound import bound
from widgets.chart import chart
from widgets.messages import plain

_MOST_SLIDERS = 12
_MOST_TERMS = 7


def paths_section(graph: Graph, config: Config) -> None:
    """For the config's depth and γ set. A button loads the gates learned on the graph."""
    rates, shape = config.rates, (config.layers, config.dilations)
    if st.session_state.get("paths-shape") != shape:
        st.session_state["paths-shape"] = shape
        st.session_state["paths-gates"] = equal_gates(config, 0.5)
        st.session_state["paths-scaled"] = config.layers > 6  # raw weights grow like 2ᴷ
    gates = st.session_state["paths-gates"]

    controls, picture = st.columns([1, 2], gap="large")
    with controls:
        _load_button(graph, config, gates)
        scaled = st.session_state["paths-scaled"]
        bound(
            st.toggle,
            "Divide each layer by 1 + gate",
            help="As the stable recipe does. The weights then sum to 1.",
            key="paths-scale",
            value=scaled,
            on_change=lambda on: st.session_state.update({"paths-scaled": on}),
        )
        _sliders(gates, rates)
    weights, ungated = (path_weights(it, rates, scaled) for it in (gates, equal_gates(config, 1)))
    with picture:
        st.markdown(_sentence(weights, ungated))
        chart("paths-weights", weights_along_chain(weights, ungated), HEIGHT)
        st.latex(_equation(config.layers, weights))
        if caveat := _caveat(config):
            st.caption(caveat)


def _caveat(config: Config) -> str | None:
    """What the chosen network does that Eq. 8 leaves out."""
    if not config.reads("dilations"):
        return (
            "Eq. 8 is for layers that add one gated message from the neighbours. Whatever else "
            f"the layers of {plain(config.entry.label)} do is left out here."
        )
    if config.kernel_weights == "own":
        return "With a W for each ring, the network can also rescale or subtract these terms."
    if config.residual:
        return "The residual connections, which add weight to the short paths, are left out here."
    return None


def _load_button(graph: Graph, config: Config, gates: np.ndarray) -> None:
    asked, wanted = "paths-loading", (graph.fingerprint, config)
    if st.button("Load the trained run's gates", key="paths-load"):
        st.session_state[asked] = wanted
    with st.container():
        if st.session_state.get(asked) == wanted:
            job = current_visitor().watch("paths", graph, config)
            if finished(job) and job.run is not None:
                gates[:] = job.run.gates
                st.session_state["paths-scaled"] = RECIPES[config.recipe].holds_scale
                del st.session_state[asked]


def _sliders(gates: np.ndarray, rates: tuple[int, ...]) -> None:
    """One for each gate or, if those are too many, one for each γ that sets all its layers."""
    rows = {f"Layer {k + 1}": slice(k, k + 1) for k in range(len(gates))}
    present = ~np.isnan(gates)  # a schedule gives a layer only some of the rates
    if present.sum() > _MOST_SLIDERS:
        rows = {"All layers": slice(None)}
    for name, layers in rows.items():
        places = np.flatnonzero(present[layers].any(axis=0))
        for place, column in zip(places, st.columns(len(places)), strict=True):
            part = gates[layers, place]
            bound(
                column.slider,
                name if rates == (1,) else f"{name}, γ={rates[place]}",
                min_value=0.0,
                max_value=1.0,
                step=0.01,
                key=f"paths-{name}-{place}",
                value=round(mean_gate(part), 2),
                on_change=partial(np.copyto, part, where=present[layers, place]),
            )


def _sentence(weights: np.ndarray, ungated: np.ndarray) -> str:
    farthest, heaviest = len(weights) - 1, int(weights.argmax())
    most = "the node itself" if heaviest == 0 else f"the node {heaviest} back"
    said = (
        f"Drag a gate and watch the far end: every path multiplies the gates on its way, so the "
        f"node {farthest} back weighs **{weights[-1]:.3g}**, against {ungated[-1]:.3g} with RM "
        f"off. The most weight is on {most}, and the mean distance is "
        f"**{mean_distance(weights):.1f}**, against {mean_distance(ungated):.1f}."
    )
    gaps = np.flatnonzero(ungated == 0)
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
