"""What does depth cost? The score by depth, and how deep the gated networks really are."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from drej_core.analysis.depth_cost import depth_cost
from drej_core.analysis.diagnosis import controls_for
from drej_core.analysis.path_weights import effective_depth
from drej_core.data.graph import Graph
from drej_core.figures.depth import (
    Gates,
    Scores,
    depth_figure,
    depth_lines,
    effective_depth_figure,
    scores_of,
)
from drej_core.nn.catalogue import MODELS
from drej_core.training.config import Config
from drej_core.training.scoring import Scoring
from session.live import live
from views.oversmoothing.parts import started_sweep, sweep_status
from widgets.chart import chart
from widgets.messages import plain

DEPTHS = (1, 2, 4, 8, 16, 32, 64)
_HEIGHT = 360


def depth_configs(base: Config, models: Sequence[str], depths: Sequence[int]) -> list[Config]:
    """Each model with RM on and off, and the MLP; shallow ones first, so the chart fills early."""
    kinds = [base.but(model=model, rejection=on) for model in models for on in (True, False)]
    distinct = dict.fromkeys([*kinds, base.but(model="mlp")])  # not every model has RM
    return [kind.but(layers=k) for k in depths for kind in distinct]


def depth_section(graph: Graph, configs: Sequence[Config], seeds: int) -> None:
    """Train the configs, and draw each run as it finishes."""
    sweep = started_sweep("depth", graph, configs, seeds)
    if sweep is None:
        return

    def draw() -> None:
        found = scores_of(sweep)
        validation = {it.config: [run.val_score for run in it.runs] for it in sweep.cells}
        gates = {
            it.config: [run.gates for run in it.runs] for it in sweep.cells if it.config.rejection
        }
        scores, *beside = st.columns([4, 3] if gates else 1, gap="medium")
        with scores:
            chart("depth-chart", depth_figure(found, sweep.scoring), _HEIGHT)
            st.markdown(depth_sentence(sweep.scoring, found, validation))
        if gates:
            with beside[0]:
                chart("depth-effective", effective_depth_figure(gates), _HEIGHT)
                st.markdown(_effective_sentence(gates))
        sweep_status("depth", sweep)

    live(draw, [sweep])
    st.caption(
        f"Lines are means over the seeds, on {sweep.split_name}, and bands span them all. The "
        "grades in brackets are the verdict's, from the validation nodes."
    )


def _effective_sentence(gates: Gates) -> str:
    meaning = "**Effective depth** is the sum of gate ÷ (1 + gate): how many layers really mix."
    if not (done := [config for config in gates if len(gates[config])]):
        return meaning
    deepest = max(done, key=lambda config: config.layers)
    depth = np.mean([*map(effective_depth, gates[deepest])])
    return (
        f"{meaning} With RM on, {plain(deepest.entry.label)} at depth {deepest.layers} mixes "
        f"**{depth:.1f}**. Small gates keep a deep network shallow."
    )


def depth_sentence(scoring: Scoring, test: Scores, validation: Scores) -> str:
    """What each line does between 2 layers and the greatest depth that all of them have."""
    lines = [line for line in depth_lines(test) if line.points]
    shared = sorted(set.intersection(*(set(it.points) for it in lines)) - {1}) if lines else []
    if len(shared) < 2:
        question = f"does depth cost {scoring.name}?"
        return f"Watch the right end of each line as the runs come in: {question}"
    first, last = shared[0], shared[-1]
    changes, fallen, control = [], [], None
    for name, kind, points in lines:
        fall = 100 * (np.mean(points[first]) - np.mean(points[last]))
        shallow, deep = (validation[kind.but(layers=depth)] for depth in (first, last))
        grade = depth_cost(scoring.graph, kind, shallow, deep).grade
        changes.append(
            f"{plain(name)} **{'loses' if fall > 0 else 'gains'} {abs(fall):.1f}** ({grade})"
        )
        if grade == "severe loss":
            fallen.append(kind)
        if not MODELS[kind.model].passes_messages:
            control = grade
    listed = "; ".join(changes)
    said = f"Follow each line from {first} layers to {last}, in points of {scoring.name}: {listed}."
    if control == "severe loss":
        return f"{said} The MLP has no edges and falls too, so a fall is no proof of smoothing."
    if control in ("healthy", "mild loss") and fallen:
        if any(controls_for(kind).mlp.recipe != kind.recipe for kind in fallen):
            return (
                f"{said} The MLP holds up, but a plug-in starts from its own random weights and "
                "may never have trained. “Smoothed, or never trained?” tells which."
            )
        return f"{said} The MLP has no edges and holds up, so the edges cause the severe loss."
    return said
