"""Smoothed, or never trained? The verdict, and the evidence for it."""

import streamlit as st

from drej_core.analysis.diagnosis import (
    SEEDS,
    Evidence,
    controls_for,
    evidence_from,
    fit_words,
)
from drej_core.analysis.profile import Profile
from drej_core.data.graph import Graph
from drej_core.figures.layers import (
    fit_beside_controls,
    madgap_name,
    measure_beside_controls,
    measures_by_layer,
)
from drej_core.training.config import Config
from drej_core.training.scoring import Scoring
from session.live import finished, live
from session.visitor import current_visitor
from views.oversmoothing.measured import profile_of
from views.oversmoothing.parts import change, started_sweep, sweep_status
from widgets.chart import chart

_BANNERS = {
    "healthy": st.success,
    "mild loss": st.warning,
    "smoothed": st.error,
    "never trained": st.error,
    "unclear": st.info,
}
_HEIGHT = 260


def verdict_section(graph: Graph, config: Config) -> None:
    job = current_visitor().watch("verdict-0", graph, config)
    if not finished(job):
        return
    verdict = st.container(gap="xsmall")
    _likeness(profile_of(job))
    with verdict:  # filled later, as it takes more runs
        if not (evidence := _gathered_evidence(graph, config)):
            return
        _BANNERS[evidence.verdict](f"**{evidence.verdict.capitalize()}.** {evidence.reason}")
    _training(graph, config, evidence)


def _gathered_evidence(graph: Graph, config: Config) -> Evidence | None:
    """Until it is there, shows the runs' progress."""
    configs = (config, *controls_for(config))
    # The first seed's networks are measured inside. Of the later ones, the scores are enough.
    later = [it.but(seed=it.seed + 1) for it in configs]
    sweep = started_sweep("verdict", graph, later, SEEDS - 1)
    if sweep is None:
        return None
    visitor = current_visitor()
    jobs = [visitor.watch(f"verdict-{place}", graph, it) for place, it in enumerate(configs)]
    complete = sweep.complete
    if not complete or any(cell.error for cell in sweep.cells):
        st.caption(f"The verdict compares this network with three controls, on {SEEDS} seeds.")
        live(lambda: sweep_status("verdict", sweep), [sweep])
        if sweep.complete and not complete:  # it ended before the polling began
            st.rerun()
        return None
    if not finished(*jobs):
        return None
    runs = [[job.run, *sweep.cell(it).runs] for job, it in zip(jobs, later, strict=True) if job.run]
    return evidence_from(graph, runs, [*map(profile_of, jobs[:3])])


def _likeness(profile: Profile) -> None:
    st.header("Did the nodes grow alike?", anchor=False)
    sentences = {
        "energy": "**Dirichlet energy** is 0 when neighbours are alike. "
        f"Here it {change(profile.centred_energy)}.",
        "mad": _mad_sentence(profile),
        "rank": "**Effective rank** counts the directions in which the nodes differ, and "
        f"{change(profile.centred_rank)}.",
    }
    for column, (measure, sentence) in zip(st.columns(3), sentences.items(), strict=True):
        with column:
            chart(f"verdict-{measure}", measures_by_layer(profile, measure), _HEIGHT)
            st.caption(sentence)


def _mad_sentence(profile: Profile) -> str:
    if profile.centred_mad is None:
        return "**MAD** and **MADGap** need edges, and this graph has none."
    mad = f"**MAD**, the mean distance between nodes of a component, {change(profile.centred_mad)}."
    if profile.centred_madgap is None:
        return f"{mad} **MADGap** needs nodes 8 hops apart, and none were found."
    gap = f"**{madgap_name(profile)}**, far pairs less near pairs"
    return f"{mad} {gap}, {change(profile.centred_madgap)}."


def _training(graph: Graph, config: Config, evidence: Evidence) -> None:
    st.header("Did it train?", anchor=False)
    if config.entry.weightless_layers:
        st.caption(
            f"The layers of {config.entry.label} have no weights, so depth cannot stop its "
            "training, and there are no signs of that to look for."
        )
        return
    scoring = Scoring.of(graph, config)
    _, _, fit, gradient, activation, dead = evidence
    first, second = st.columns(2)
    third, fourth = st.columns(2)
    with first:
        chart("verdict-fit", fit_beside_controls(fit, scoring), _HEIGHT)
        st.caption(
            f"On the first seed, at best this network {fit_words(scoring, max(fit['own']))}, and "
            f"an MLP as deep {max(fit['mlp']):.0%}. The MLP has no edges, so smoothing cannot "
            "hold it back."
        )
    with second:
        chart("verdict-gradient", measure_beside_controls(gradient, "gradient"), _HEIGHT)
        st.caption(_gradient_sentence(gradient["own"]))
    with third:
        chart("verdict-activation", measure_beside_controls(activation, "activation"), _HEIGHT)
        st.caption(
            f"The length of a typical state {change(activation['own'])}, and its least is "
            f"{min(activation['own']):.2g}. States that fade or blow up are hard to learn from."
        )
    with fourth:
        chart("verdict-dead", measure_beside_controls(dead, "dead"), _HEIGHT)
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
