"""One trained network, layer by layer: its states in 2-D, and how alike they are."""

import numpy as np
import streamlit as st

from drej_core.analysis.profile import Profile
from drej_core.data.graph import Graph
from drej_core.figures.layers import madgap_name, measures_by_layer, state_cloud
from drej_core.training.config import Config
from session.live import finished
from session.visitor import current_visitor
from views.oversmoothing.measured import profile_of
from views.oversmoothing.parts import change
from widgets.chart import chart
from widgets.player import player

_COLLAPSED_MAD = 0.02


def inside_section(graph: Graph, config: Config, key: str) -> None:
    job = current_visitor().watch(key, graph, config)
    if not finished(job):
        return
    profile, layers = profile_of(job), range(1, config.layers + 1)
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


def _cloud_sentence(graph: Graph, profile: Profile) -> str:
    shown = len(profile.projected_nodes)
    sample = f" (a sample of {shown:,})" if shown < graph.num_nodes else ""
    dot = f"Each dot is a node's state{sample}"
    if profile.mad is None or len(profile.mad) == 1:
        return f"{dot}, and dots that lie together look alike to the classifier."
    if (collapsed := profile.mad < _COLLAPSED_MAD)[-1]:
        since = np.flatnonzero(~collapsed).max(initial=-1) + 2
        where = " in each component" if graph.components.max() else ""
        return f"{dot}: **from layer {since} on, they all point almost the same way{where}.**"
    kept = profile.mad[-1] / max(profile.mad[0], _COLLAPSED_MAD)
    return (
        f"{dot}: **the cloud {'shrinks, but does not collapse' if kept < 0.5 else 'stays open'}**, "
        f"with {kept:.0%} of the first layer's MAD at the last."
    )


def _measures(profile: Profile, key: str) -> None:
    sentences = {
        "energy": "**Dirichlet energy** is 0 when neighbours are alike. "
        f"Here it {change(profile.energy)}.",
        "mad": _mad_sentence(profile),
        "rank": f"**Effective rank** counts the directions in use, and {change(profile.rank)}. "
        f"With the mean that all nodes share taken out, it {change(profile.centred_rank)}.",
    }
    for measure, sentence in sentences.items():
        picture, words = st.columns([2, 1], vertical_alignment="center")
        with picture:
            figure = measures_by_layer(profile, measure, cursors=True)
            chart(f"{key}-{measure}", figure, 185, clock=key)
        words.caption(sentence)


def _mad_sentence(profile: Profile) -> str:
    if profile.mad is None:
        return "**MAD** and **MADGap** need edges, and this graph has none."
    mad = f"**MAD**, the mean distance between nodes of a component, {change(profile.mad)}."
    if profile.madgap is None:
        return f"{mad} **MADGap** needs nodes 8 hops apart, and none were found."
    return f"{mad} **{madgap_name(profile)}**, far pairs less near pairs, {change(profile.madgap)}."
