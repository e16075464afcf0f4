"""Smoothed, or never trained? The verdict, and the evidence for it."""

import numpy as np
import streamlit as st

from drej_core.analysis.diagnosis import best_fit, controls_for, judge
from drej_core.analysis.profile import Profile
from drej_core.data.graph import Graph
from drej_core.data.splits import largest_class_share
from drej_core.training.config import Config
from drej_core.training.run import RunSummary
from ui import colours
from ui.chart import chart, level, line, percent_axis
from ui.live import finished
from ui.smoothing.inside import change
from ui.smoothing.measured import profile_of
from ui.smoothing.parts import count_axis, log_axis
from ui.visitor import visitor

_BANNERS = {"healthy": st.success, "smoothed": st.error, "never trained": st.warning}
_HEIGHT = 330


def verdict_section(graph: Graph, config: Config, key: str) -> None:
    configs = (config, *controls_for(config))
    jobs = [visitor().watch(f"{key}-{place}", graph, it) for place, it in enumerate(configs)]
    if not finished(*jobs):
        return
    run, shallow, mlp, shallow_mlp = (job.run for job in jobs if job.run)
    own, shallow_profile, control = map(profile_of, jobs[:3])
    verdict, reason = judge(graph, run, shallow, mlp, shallow_mlp, own, shallow_profile)
    _BANNERS.get(verdict, st.info)(f"**{verdict.capitalize()}.** {reason}")

    fit, gradient, activation, dead = st.columns([4, 3, 3, 3])
    with fit:
        _fit_chart(f"{key}-fit", graph, run, shallow, mlp)
    with gradient:
        _pair(f"{key}-gradient", own.gradient, control.gradient, log_axis("Gradient norm"))
        st.caption(_gradient_sentence(own))
    with activation:
        y = log_axis("Activation norm")
        _pair(f"{key}-activation", own.activation, control.activation, y)
        st.caption(
            f"The length of a typical state {change(own.activation)}. States that fade away, or "
            "blow up, are hard to learn from."
        )
    with dead:
        _pair(
            f"{key}-dead", own.dead, control.dead, percent_axis("Dead units", range=[-0.03, 1.03])
        )
        st.caption(
            f"A dead unit is 0 for every node. The worst layer here has {own.dead.max():.0%} "
            f"of them, and the MLP's has {control.dead.max():.0%}."
        )


def _fit_chart(
    key: str, graph: Graph, run: RunSummary, shallow: RunSummary, mlp: RunSummary
) -> None:
    shown = [("this network", run, colours.BLUE), ("MLP", mlp, colours.GREY)]
    if shallow.config != run.config:
        shown.append((f"{shallow.config.layers} layers", shallow, colours.GREEN))
    traces = [
        line(name, np.arange(1, it.epochs + 1), [e.train_accuracy for e in it.history], colour)
        for name, it, colour in shown
    ]
    span = (1, max(it.epochs for _, it, _ in shown))
    traces.append(level("largest class", span, largest_class_share(graph)))
    chart(
        key, traces, x="Epoch", y=percent_axis("Training accuracy", range=[0, 1.03]), height=_HEIGHT
    )
    st.caption(
        f"This network fits up to {best_fit(run):.0%} of its training nodes, and an MLP as deep "
        f"{best_fit(mlp):.0%}. The MLP has no edges, so smoothing cannot be what holds it back."
    )


def _pair(key: str, own: np.ndarray, control: np.ndarray, y: dict) -> None:
    layers = np.arange(1, len(own) + 1)
    mode = {"mode": "lines+markers", "marker": {"size": 4}}
    traces = [
        line("this network", layers, own, colours.BLUE) | mode,
        line("MLP", layers, control, colours.GREY) | mode,
    ]
    drawn = np.log10([it for it in (*own, *control) if it > 0] or [1])
    if y.get("type") == "log":  # with room around it, so that a small change looks small
        y = y | {"range": [drawn.min() - 1, drawn.max() + 1]}
    chart(key, traces, x=count_axis("Layer", 1, len(own)), y=y, height=_HEIGHT)


def _gradient_sentence(profile: Profile) -> str:
    first, last = profile.gradient[[0, -1]]
    if first == 0:
        cut = np.flatnonzero(profile.gradient == 0).max() + 1
        return f"No gradient at all reaches layer {cut} or below, so those layers cannot learn."
    return (
        f"Read from the right: the gradient is {last:.2g} at the last layer and {first:.2g} at "
        "the first. A layer that it barely reaches barely learns."
    )
