"""The gates that networks of different depths learn, and their sum."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import streamlit as st

from drej_core.analysis.path_weights import gate_sum
from drej_core.data.graph import Graph
from drej_core.training.config import Config
from drej_core.training.run import RunSummary
from session.live import live
from views.oversmoothing.parts import GATED, depth_axis, started_sweep, sweep_status
from widgets import colours
from widgets.chart import axis, band, chart, line
from widgets.run_charts import Shown, gates_chart

Gates = Mapping[Config, Sequence[np.ndarray]]  # layers × γ, for each seed that has finished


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
            gates_by_depth(
                key, {it.config: [r.gates for r in it.runs] for it in sweep.cells}, height
            )
        sweep_status(key, sweep)

    live(draw, [sweep])


def gates_by_depth(key: str, gates: Gates, height: int = 380) -> None:
    configs = sorted(gates, key=lambda config: config.layers)
    done = [config for config in configs if len(gates[config])]
    depths = [config.layers for config in configs]

    def panel(name: str, title: str, measure: Callable[[np.ndarray], float], why: str) -> None:
        x, values = [it.layers for it in done], [[*map(measure, gates[it])] for it in done]
        low, mean, high = ([f(it) for it in values] for f in (min, np.mean, max))
        start = {it: measure(np.full((it.layers, 1), it.gate_start)) for it in configs}
        traces = [
            band(x, low, high, GATED),
            line("learned", x, mean, GATED, mode="lines+markers"),
            line("before training", depths, [*start.values()], colours.GREY, "dash", width=1.2),
        ]
        y = axis(title, rangemode="tozero", hoverformat=".2f")
        chart(f"{key}-{name}", traces, x=depth_axis(depths), y=y, height=height)
        if len(done) > 1:
            st.markdown(
                f"**The {title.lower()} is {mean[0]:.2g} at {x[0]} layers and {mean[-1]:.2g} at "
                f"{x[-1]}**, where it started from {start[done[-1]]:.2g}. {why}"
            )

    left, right = st.columns(2)
    with left:
        why = "Only the gap between the lines is learned."
        panel("mean", "Mean gate", lambda table: float(table.mean()), why)
    with right:
        why = "The sum says how much the network mixes in all; with RM off it equals the depth."
        panel("sum", "Sum of the gates", gate_sum, why)


def _one_network(key: str, run: RunSummary, height: int) -> None:
    gates_chart(key, [Shown(run.config, [run.best], run, GATED)], height)
    several = ", with each layer's γ averaged" * (len(run.config.dilations) > 1)
    st.markdown(
        f"**At depth {run.config.layers}, the gates run from {run.gates.min():.2f} to "
        f"{run.gates.max():.2f}** and sum to {gate_sum(run.gates):.2f}{several}."
    )
