"""Smoothed, or never trained? The verdict, and the evidence for it."""

import streamlit as st

from drej_core.analysis.diagnosis import (
    Evidence,
    controls_for,
    evidence_from,
)
from drej_core.data.graph import Graph
from drej_core.data.splits import largest_class_share
from drej_core.figures.layers import fit_beside_controls, measure_beside_controls
from drej_core.training.config import Config
from session.live import finished
from session.visitor import current_visitor
from views.oversmoothing.measured import profile_of
from views.oversmoothing.parts import change
from widgets.chart import chart

_BANNERS = {"healthy": st.success, "smoothed": st.error, "never trained": st.warning}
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
        chart(f"{key}-fit", fit_beside_controls(fit, largest_class_share(graph)), _HEIGHT)
        st.caption(
            f"This network fits up to {max(fit['own']):.0%} of its training nodes, and an MLP as "
            f"deep {max(fit['mlp']):.0%}. The MLP has no edges, so smoothing cannot hold it back."
        )
    with second:
        chart(f"{key}-gradient", measure_beside_controls(gradient, "gradient"), _HEIGHT)
        st.caption(_gradient_sentence(gradient["own"]))
    with third:
        chart(f"{key}-activation", measure_beside_controls(activation, "activation"), _HEIGHT)
        st.caption(
            f"The length of a typical state {change(activation['own'])}, and its least is "
            f"{min(activation['own']):.2g}. States that fade or blow up are hard to learn from."
        )
    with fourth:
        chart(f"{key}-dead", measure_beside_controls(dead, "dead"), _HEIGHT)
        st.caption(
            f"A dead unit is 0 for every node. The worst layer here has {max(dead['own']):.0%} "
            f"of them, and the MLP's has {max(dead['mlp']):.0%}."
        )


def _gradient_sentence(gradient: list[float]) -> str:
    if gradient[0] == 0:
        cut = len(gradient) - gradient[::-1].index(0)
        return f"No gradient at all reaches layer {cut} or below, so those layers cannot learn."
    return (
        f"Read from the right: the gradient is {gradient[-1]:.2g} at the last layer and "
        f"{gradient[0]:.2g} at the first. A layer that it barely reaches barely learns."
    )
