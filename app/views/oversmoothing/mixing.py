"""Colours mix along the edges, with nothing trained: plain averaging beside a gate."""

from itertools import islice

import numpy as np
import streamlit as st

from drej_core.analysis.layout import drawing
from drej_core.analysis.mixing import MOST_HALVING_LAYERS, contrast, layers_to_halve, mix
from drej_core.data.graph import Graph, counted
from drej_core.figures import colours
from drej_core.figures.paint import by_rgb
from drej_core.figures.untrained import contrast_by_depth
from views.oversmoothing.parts import gate_slider
from widgets.chart import chart
from widgets.graph_view import graph_view
from widgets.player import player

DEPTHS = (*range(9), 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512)


def mixing_section(graph: Graph, key: str, gate: float = 0.1, height: int = 350) -> None:
    """`gate` is where the slider starts."""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        gate = gate_slider(f"{key}-gate", gate)
        with st.container(width="stretch"):
            captions = [f"After {counted(depth, 'layer')}" for depth in DEPTHS]
            player(key, captions, subject=graph.fingerprint, unit="layer", per_second=2)

    palette = [*map(colours.class_colour, range(graph.num_classes)), colours.GREY]
    start = np.array([*map(colours.rgb, palette)])[graph.labels]
    st.markdown(_sentence(graph, start, gate))
    drawn, left = drawing(graph), {}
    sides = (("plain", "Plain averaging", 1.0), ("gated", f"Gate {gate:g}", gate))
    *columns, last = st.columns(3)
    for column, (side, title, value) in zip(columns, sides, strict=True):
        with column:
            st.caption(f"**{title}:** new = (own + {value:g} × neighbours' mean) ÷ {1 + value:g}")
            paint = by_rgb(mix(graph, start, value, DEPTHS)[:, drawn.nodes])
            graph_view(f"{key}-{side}", graph, drawn, paint, height=height, clock=key)
        left[side] = np.array([*islice(contrast(graph, start, value), DEPTHS[-1] + 1)])[[*DEPTHS]]
    with last:
        st.caption("**Contrast:** how far the colours still are from their common mixture")
        figure = contrast_by_depth(DEPTHS, left["plain"], left["gated"], gate)
        chart(f"{key}-contrast", figure, height, clock=key)


def _sentence(graph: Graph, start: np.ndarray, gate: float) -> str:
    plain, gated = (layers_to_halve(graph, start, value) for value in (1.0, gate))
    if plain == 0:
        return "No edge joins two colours here, so there is nothing to mix."

    def after(layers: int | None) -> str:
        return (
            f"over {MOST_HALVING_LAYERS:,} layers" if layers is None else counted(layers, "layer")
        )

    fading = (
        f"Watch the class colours fade: plain averaging halves their contrast in {after(plain)}"
    )
    if gate == 0:
        return f"{fading}. **A shut gate keeps them, but then no node hears from any other.**"
    if gate == 1:
        return f"{fading}. **A gate of 1 is plain averaging:** drag it down to slow the mixing."
    end = "one colour" if graph.components.max() == 0 else "one colour in each component"
    return (
        f"{fading}, and a gate of {gate:g} in {after(gated)}. "
        f"**The gate slows the mixing and does not stop it:** both end in {end}."
    )
