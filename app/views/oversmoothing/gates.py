"""The gates that networks of different depths learn, and their sum."""

from collections.abc import Callable, Sequence

import numpy as np
import streamlit as st

from drej_core.analysis.path_weights import gate_sum, mean_gate
from drej_core.data.graph import Graph
from drej_core.figures.depth import Gates, gates_by_depth, starting_gates
from drej_core.figures.runs import gates_by_layer
from drej_core.training.config import Config
from drej_core.training.run import RunSummary
from session.live import live
from views.oversmoothing.parts import started_sweep, sweep_status
from widgets.chart import chart


def gates_section(
    graph: Graph,
    config: Config,
    key: str,
    depths: Sequence[int] = (2, 4, 8, 16, 32, 64),
    seeds: int = 2,
    height: int = 380,
) -> None:
    """`config` must have RM on. Its own gates are drawn layer by layer."""
    configs = [config, *(config.but(layers=k) for k in depths if k != config.layers)]
    sweep = started_sweep(key, graph, configs, seeds)
    if sweep is None:
        return

    def draw() -> None:
        one, many = st.columns([1, 2])
        with one:
            if runs := sweep.cell(config).runs:
                _one_network(f"{key}-layers", runs[0], height)
        with many:
            gate_panels(key, {it.config: [r.gates for r in it.runs] for it in sweep.cells}, height)
        sweep_status(key, sweep)

    live(draw, [sweep])


def gate_panels(key: str, gates: Gates, height: int = 380) -> None:
    done = sorted((it for it in gates if len(gates[it])), key=lambda config: config.layers)

    def panel(name: str, title: str, measure: Callable[[np.ndarray], float], why: str) -> None:
        chart(f"{key}-{name}", gates_by_depth(gates, title, measure), height)
        if len(done) > 1:
            shallow, deep = done[0], done[-1]
            first, last = (np.mean([*map(measure, gates[it])]) for it in (shallow, deep))
            st.markdown(
                f"**The {title.lower()} is {first:.2g} at {shallow.layers} layers and {last:.2g} "
                f"at {deep.layers}**, where it started from {measure(starting_gates(deep)):.2g}. "
                f"{why}"
            )

    left, right = st.columns(2)
    with left:
        why = "Only the gap between the lines is learned."
        panel("mean", "Mean gate", mean_gate, why)
    with right:
        why = "The sum says how much the network mixes in all; with RM off it equals the depth."
        panel("sum", "Sum of the gates", gate_sum, why)


def _one_network(key: str, run: RunSummary, height: int) -> None:
    chart(key, gates_by_layer(run), height)
    several = ", with each layer's γ averaged" if max(map(len, run.config.cycle)) > 1 else ""
    st.markdown(
        f"**At depth {run.config.layers}, the gates run from {np.nanmin(run.gates):.2f} to "
        f"{np.nanmax(run.gates):.2f}** and sum to {gate_sum(run.gates):.2f}{several}."
    )
