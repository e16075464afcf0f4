"""One trained network, layer by layer: its states in 2-D, and how alike they are."""

import numpy as np
import streamlit as st

from drej_core.analysis.profile import Profile
from drej_core.data.graph import Graph
from drej_core.training.config import Config
from session.live import finished
from session.visitor import current_visitor
from views.oversmoothing.measured import profile_of
from views.oversmoothing.parts import blank_axes, change, count_axis, cursor, dots, log_axis
from widgets import colours
from widgets.chart import Trace, axis, chart, line
from widgets.messages import chart_text
from widgets.paint import by_class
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
        _cloud(graph, profile, key)
    with right:
        _measures(profile, key)


def _cloud_sentence(graph: Graph, profile: Profile) -> str:
    shown = len(profile.projected_nodes)
    dot = "Each dot is a node's state" + f" (a sample of {shown:,})" * (shown < graph.num_nodes)
    if profile.mad is None or len(profile.mad) == 1:
        return f"{dot}, and dots that lie together look alike to the classifier."
    if (collapsed := profile.mad < _COLLAPSED_MAD)[-1]:
        since = np.flatnonzero(~collapsed).max(initial=-1) + 2
        where = " in each component" * bool(graph.components.max())
        return f"{dot}: **from layer {since} on, they all point almost the same way{where}.**"
    kept = profile.mad[-1] / max(profile.mad[0], _COLLAPSED_MAD)
    return (
        f"{dot}: **the cloud {'shrinks, but does not collapse' if kept < 0.5 else 'stays open'}**, "
        f"with {kept:.0%} of the first layer's MAD at the last."
    )


def _cloud(graph: Graph, profile: Profile, key: str) -> None:
    paint = by_class(graph, graph.labels[profile.projected_nodes])
    frames = profile.projections.astype(float).round(3)
    size = 9 if graph.num_nodes < 200 else 5
    traces = []
    for number, swatch in enumerate(paint.swatches):
        x, y = np.moveaxis(frames[:, paint.index == number], 2, 0)
        trace = dots(chart_text(swatch.meaning), x[-1], y[-1], swatch.colour, size, opacity=0.75)
        traces.append(trace | {"hoverinfo": "name", "meta": {"frames": {"x": x, "y": y}}})
    axes = blank_axes(1.05 * max(np.abs(frames).max(), 0.5))
    chart(f"{key}-cloud", traces, **axes, height=420, clock=key, showlegend=len(traces) <= 12)


def _measures(profile: Profile, key: str) -> None:
    layers = list(range(1, len(profile.energy) + 1))

    def panel(name: str, y: dict, sentence: str, series: dict[str, np.ndarray | None]) -> None:
        traces: list[Trace] = []
        for (label, values), colour in zip(series.items(), colours.CATEGORIES, strict=False):
            if values is not None:
                traces += [line(label, layers, values, colour), cursor(layers, values, colour)]
        picture, words = st.columns([2, 1], vertical_alignment="center")
        with picture:
            x = count_axis("Layer", 1, len(layers))
            chart(
                f"{key}-{name}", traces, x=x, y=y, height=185, clock=key, showlegend=len(series) > 1
            )
        words.caption(sentence)

    # Three decades at least, so that a small change does not fill the axis and pass for a collapse.
    floor = np.log10(profile.energy[profile.energy > 0].min(initial=2e-3) / 2)
    panel(
        "energy",
        log_axis("Energy") | {"range": [floor, 0.3]},
        f"**Dirichlet energy** is 0 when neighbours are alike. Here it {change(profile.energy)}.",
        {"energy": profile.energy},
    )
    gap = "MADGap (sampled)" if profile.madgap_sampled else "MADGap"
    panel(
        "mad",
        axis("Cosine distance", rangemode="tozero", hoverformat=".3f"),
        _mad_sentence(profile, gap),
        {"MAD": profile.mad, gap: profile.madgap},
    )
    panel(
        "rank",
        axis("Effective rank", rangemode="tozero", hoverformat=".1f"),
        f"**Effective rank** counts the directions in use, and {change(profile.rank)}. With the "
        f"mean that all nodes share taken out, it {change(profile.centred_rank)}.",
        {"as it is": profile.rank, "centred": profile.centred_rank},
    )


def _mad_sentence(profile: Profile, gap: str) -> str:
    if profile.mad is None:
        return "**MAD** and **MADGap** need edges, and this graph has none."
    mad = f"**MAD**, the mean distance between nodes of a component, {change(profile.mad)}."
    if profile.madgap is None:
        return f"{mad} **MADGap** needs nodes 8 hops apart, and none were found."
    return f"{mad} **{gap}**, far pairs less near pairs, {change(profile.madgap)}."
