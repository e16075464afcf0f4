"""Colours mix along the edges, with nothing trained: plain averaging beside a gate."""

import streamlit as st

from drej_core.analysis.mixing import MOST_HALVING_LAYERS, class_mixing
from drej_core.data.graph import Graph, counted
from drej_core.figures import colours
from drej_core.figures.paint import by_rgb
from drej_core.figures.untrained import contrast_by_depth
from session.tasks import computed
from views.oversmoothing.parts import gate_slider
from widgets.chart import chart
from widgets.graph_view import drawn_around, graph_view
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
    start = tuple(tuple(colours.rgb(it)) for it in palette)
    plain, gated = (computed(class_mixing, graph, start, value, DEPTHS) for value in (1.0, gate))
    st.markdown(_sentence(graph, plain.layers_to_halve, gated.layers_to_halve, gate))
    drawn = drawn_around(graph)
    sides = (("plain", "Plain averaging", 1.0, plain), ("gated", f"Gate {gate:g}", gate, gated))
    *columns, last = st.columns(3)
    for column, (side, title, value, mixing) in zip(columns, sides, strict=True):
        with column:
            st.caption(f"**{title}:** new = (own + {value:g} × neighbours' mean) ÷ {1 + value:g}")
            paint = by_rgb(mixing.frames[:, drawn.nodes])
            graph_view(f"{key}-{side}", graph, drawn, paint, height=height, clock=key)
    with last:
        st.caption("**Contrast:** how far the colours still are from their common mixture")
        figure = contrast_by_depth(DEPTHS, plain.contrast, gated.contrast, gate)
        chart(f"{key}-contrast", figure, height, clock=key)


def _sentence(graph: Graph, plain: int | None, gated: int | None, gate: float) -> str:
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
