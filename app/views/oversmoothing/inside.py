"""One trained network, layer by layer: its states in 2-D, and how alike they are."""

import streamlit as st

from drej_core.analysis.profile import Profile
from drej_core.data.graph import Graph
from drej_core.figures.layers import madgap_name, measures_by_layer, state_cloud
from drej_core.training.config import Config
from session.live import finished
from session.visitor import current_visitor
from views.oversmoothing.measured import profile_of
from views.oversmoothing.parts import change
from views.oversmoothing.verdict import gathered_evidence, verdict_banner
from widgets.chart import chart
from widgets.player import player


def inside_section(graph: Graph, config: Config, key: str) -> None:
    job = current_visitor().watch(key, graph, config)
    if not finished(job):
        return
    profile, layers = profile_of(job), range(1, config.layers + 1)
    verdict = st.container(gap="xsmall")
    left, right = st.columns([9, 11], gap="medium")
    with left:
        st.markdown(_cloud_sentence(graph, profile))
        captions = [f"Layer {k} of {config.layers}" for k in layers]
        player(
            key, captions, subject=hash(job.key), unit="layer", per_second=max(1, len(layers) / 6)
        )
        chart(f"{key}-cloud", state_cloud(graph, profile), 420, clock=key)
    with right:
        _measures(profile, key)
    with verdict:  # filled last, as it takes more runs
        if evidence := gathered_evidence(graph, config):
            verdict_banner(evidence)


def _cloud_sentence(graph: Graph, profile: Profile) -> str:
    shown = len(profile.projected_nodes)
    sample = f" (a sample of {shown:,})" if shown < graph.num_nodes else ""
    return (
        f"Each dot is a node's state{sample}, and dots that lie together are alike. All is "
        "**centred**: what the nodes share is taken out, and the first layer sets the scale."
    )


def _measures(profile: Profile, key: str) -> None:
    sentences = {
        "energy": "**Dirichlet energy** is 0 when neighbours are alike. "
        f"Here it {change(profile.centred_energy)}.",
        "mad": _mad_sentence(profile),
        "rank": "**Effective rank** counts the directions in which the nodes differ, and "
        f"{change(profile.centred_rank)}.",
    }
    for measure, sentence in sentences.items():
        picture, words = st.columns([2, 1], vertical_alignment="center")
        with picture:
            figure = measures_by_layer(profile, measure, cursors=True)
            chart(f"{key}-{measure}", figure, 185, clock=key)
        words.caption(sentence)


def _mad_sentence(profile: Profile) -> str:
    if profile.centred_mad is None:
        return "**MAD** and **MADGap** need edges, and this graph has none."
    mad = f"**MAD**, the mean distance between nodes of a component, {change(profile.centred_mad)}."
    if profile.centred_madgap is None:
        return f"{mad} **MADGap** needs nodes 8 hops apart, and none were found."
    gap = f"**{madgap_name(profile)}**, far pairs less near pairs"
    return f"{mad} {gap}, {change(profile.centred_madgap)}."
