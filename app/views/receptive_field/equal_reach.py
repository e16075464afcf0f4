"""Three networks that all see six hops, and weigh them differently (Table 5)."""

import numpy as np
import streamlit as st

from drej_core.analysis.field import field_by_layer, hops_from
from drej_core.analysis.path_weights import path_weights
from drej_core.analysis.walks import by_distance, mean_distance, source_weights
from drej_core.data.graph import Graph, counted
from drej_core.figures.untrained import weight_by_distance
from drej_core.settings import as_text
from drej_core.sweeps.cells import Verdict
from drej_core.sweeps.sweep import Sweep
from drej_core.training.config import Config
from drej_core.training.scoring import guessing_warning
from session.live import live
from session.tasks import computed
from views.oversmoothing.parts import (
    gate_slider,
    started_sweep,
    sweep_status,
)
from widgets.chart import chart

REACH = 6
SHAPES = ((6, (1,)), (3, (1, 2)), (2, (1, 2, 3)))
_SEEDS = 3


def equal_reach_section(graph: Graph, base: Config, node: int, key: str) -> None:
    configs = [
        base.but(model="graphdrej", rejection=True, layers=layers, dilations=rates)
        for layers, rates in SHAPES
    ]
    gate, hops = gate_slider(f"{key}-gate", 0.5), computed(hops_from, graph, node)
    weights = (computed(source_weights, graph, node, it, gate) for it in configs)
    here = [by_distance(hops, it)[: REACH + 1] for it in weights]
    chain = [path_weights(np.full((k, len(rates)), gate), rates, True) for k, rates in SHAPES]
    means, own = (
        ", ".join(f"{measure(it):{form}}" for it in here)
        for measure, form in ((mean_distance, ".2f"), (lambda shares: shares[0], ".0%"))
    )
    st.markdown(
        f"All three can see {REACH} hops, but compare where the weight lies before training: from "
        f"left to right **the node keeps {own} for itself**, and the mean distance is {means}."
    )
    highest = max(map(max, here + chain))
    for column, config, shares, along in zip(st.columns(3), configs, here, chain, strict=True):
        with column:
            size = int((computed(field_by_layer, graph, node, config) >= 0).sum())
            st.caption(f"**{_name(config)}:** a field of {counted(size, 'node')}")
            chart(f"{key}-{config.layers}", weight_by_distance(shares, along, highest), 280)
    if sweep := started_sweep(key, graph, configs, _SEEDS):
        live(lambda: _results(key, sweep), [sweep])


def _results(key: str, sweep: Sweep) -> None:
    for column, cell in zip(st.columns(3), sweep.cells, strict=True):
        if cell.test_score is not None:
            column.markdown(
                f"Trained: validation {cell.val_score:.1%}, **test {cell.test_score:.1%}**"
            )
    if verdict := sweep.verdict():
        st.markdown(f"Over {_SEEDS} seeds, {_standing(verdict)}.")
        if warning := guessing_warning(sweep.graph, verdict.winner.runs):
            st.warning(warning)
    st.caption(f"The scores are {sweep.scoring.name}, on {sweep.split_name}.")
    sweep_status(key, sweep)


def _standing(verdict: Verdict) -> str:
    leaders = " and ".join(_name(cell.config) for cell in (verdict.winner, *verdict.tied))
    if verdict.tied:
        return f"{leaders} tie on validation"
    if verdict.clear:
        return f"{leaders} leads on validation, clearly"
    return f"{leaders} leads on validation, but by too little to call it better than the rest"


def _name(config: Config) -> str:
    return f"{config.layers} layers × γ={{{as_text(config.dilations)}}}"
