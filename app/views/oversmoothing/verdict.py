"""Smoothed, or never trained? The verdict, and the evidence for it."""

import numpy as np
import streamlit as st

from drej_core.analysis.diagnosis import (
    SHALLOW_LAYERS,
    Curves,
    Evidence,
    controls_for,
    evidence_from,
)
from drej_core.data.graph import Graph
from drej_core.data.splits import largest_class_share
from drej_core.training.config import Config
from session.live import finished
from session.visitor import current_visitor
from views.oversmoothing.measured import profile_of
from views.oversmoothing.parts import change, count_axis, log_axis
from widgets import colours
from widgets.chart import Trace, chart, level, line, percent_axis

_BANNERS = {"healthy": st.success, "smoothed": st.error, "never trained": st.warning}
_CURVES = {
    "own": ("this network", colours.BLUE),
    "mlp": ("MLP", colours.GREY),
    "shallow": (f"{SHALLOW_LAYERS} layers", colours.GREEN),
}
_HEIGHT = 330


def verdict_section(graph: Graph, config: Config, key: str) -> None:
    configs = (config, *controls_for(config))
    jobs = [
        current_visitor().watch(f"{key}-{place}", graph, it) for place, it in enumerate(configs)
    ]
    if finished(*jobs):
        runs = [job.run for job in jobs if job.run]
        show_evidence(key, graph, evidence_from(graph, runs, [*map(profile_of, jobs[:3])]))


def show_evidence(key: str, graph: Graph, evidence: Evidence) -> None:
    verdict, reason, fit, gradient, activation, dead = evidence
    _BANNERS.get(verdict, st.info)(f"**{verdict.capitalize()}.** {reason}")
    first, second, third, fourth = st.columns([4, 3, 3, 3])
    with first:
        guess = level("largest class", (1, max(map(len, fit.values()))), largest_class_share(graph))
        y = percent_axis("Training accuracy", range=[0, 1.03])
        chart(f"{key}-fit", [*_lines(fit, "lines"), guess], x="Epoch", y=y, height=_HEIGHT)
        st.caption(
            f"This network fits up to {max(fit['own']):.0%} of its training nodes, and an MLP as "
            f"deep {max(fit['mlp']):.0%}. The MLP has no edges, so smoothing cannot hold it back."
        )
    with second:
        _by_layer(f"{key}-gradient", gradient, _roomy_log_axis("Gradient norm", gradient))
        st.caption(_gradient_sentence(gradient["own"]))
    with third:
        _by_layer(f"{key}-activation", activation, _roomy_log_axis("Activation norm", activation))
        st.caption(
            f"The length of a typical state {change(activation['own'])}, and its least is "
            f"{min(activation['own']):.2g}. States that fade or blow up are hard to learn from."
        )
    with fourth:
        _by_layer(f"{key}-dead", dead, percent_axis("Dead units", range=[-0.03, 1.03]))
        st.caption(
            f"A dead unit is 0 for every node. The worst layer here has {max(dead['own']):.0%} "
            f"of them, and the MLP's has {max(dead['mlp']):.0%}."
        )


def _lines(curves: Curves, mode: str) -> list[Trace]:
    return [
        line(label, np.arange(len(values)) + 1, values, colour, mode=mode, marker={"size": 4})
        for name, (label, colour) in _CURVES.items()
        if (values := curves.get(name))
    ]


def _by_layer(key: str, curves: Curves, y: dict) -> None:
    x = count_axis("Layer", 1, len(curves["own"]))
    chart(key, _lines(curves, "lines+markers"), x=x, y=y, height=_HEIGHT)


def _roomy_log_axis(title: str, curves: Curves) -> dict:
    """A decade to spare at each end, so that a small change looks small."""
    drawn = np.log10([it for values in curves.values() for it in values if it > 0] or [1])
    return log_axis(title) | {"range": [drawn.min() - 1, drawn.max() + 1]}


def _gradient_sentence(gradient: list[float]) -> str:
    if gradient[0] == 0:
        cut = len(gradient) - gradient[::-1].index(0)
        return f"No gradient at all reaches layer {cut} or below, so those layers cannot learn."
    return (
        f"Read from the right: the gradient is {gradient[-1]:.2g} at the last layer and "
        f"{gradient[0]:.2g} at the first. A layer that it barely reaches barely learns."
    )
