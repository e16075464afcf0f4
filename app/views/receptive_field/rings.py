"""A node's rings and its field layer by layer: in place, as circles, and by class."""

from collections.abc import Callable, Sequence

import numpy as np
import streamlit as st

from drej_core.analysis.circles import Circles, circles
from drej_core.analysis.field import beyond_field, field_by_layer, hops_from
from drej_core.analysis.layout import drawing
from drej_core.analysis.picks import class_mix
from drej_core.analysis.reach import holes, reached
from drej_core.data.graph import Graph, counted
from drej_core.settings import as_text
from drej_core.training.config import Config
from views.oversmoothing.parts import bars, blank_axes, dots
from widgets import colours
from widgets.chart import Trace, axis, chart, percent_axis
from widgets.graph_view import graph_view
from widgets.messages import chart_text
from widgets.paint import Paint, Swatch, by_class, by_field
from widgets.player import player

_MOST_CIRCLES = 10
_HOLE = Swatch(colours.GREY, "hole", 1.05)


def rings_section(
    graph: Graph,
    config: Config,
    node: int,
    key: str,
    on_click: Callable[[int], None] | None = None,
    height: int = 390,
) -> None:
    hops, field = hops_from(graph, node), field_by_layer(graph, node, config)
    layers = range(1, min(config.layers, field.max() + 1) + 1)  # past these, nothing changes
    heard = np.array([reached(field, k) for k in layers])
    skipped = np.array([holes(field, hops, k) for k in layers])
    st.markdown(_sentence(graph, config, hops, heard, skipped))
    captions = [
        f"Layer {k}: {counted(inside.sum(), 'node')}, {counted(gaps.sum(), 'hole')}"
        for k, inside, gaps in zip(layers, heard, skipped, strict=True)
    ]
    subject = (graph.fingerprint, config.dilations, config.reads("rejection"))
    player(key, captions, subject=subject, unit="layer", per_second=1, autoplay=False)

    def painted(nodes: np.ndarray) -> Paint:
        paint = by_field(hops[nodes], field[nodes], layers)
        index = np.where(skipped[:, nodes], len(paint.swatches), paint.index)
        return Paint([*paint.swatches, *[_HOLE] * bool(skipped.any())], index)

    radius = int(min(hops[heard[-1]].max() + 1, hops.max(), _MOST_CIRCLES))
    in_place, around, mix = st.columns([5, 4, 4])
    with in_place:
        drawn = drawing(graph, node)
        paint = painted(drawn.nodes)
        graph_view(
            f"{key}-graph",
            graph,
            drawn,
            paint,
            height=height,
            marked=[node],
            clock=key,
            on_click=on_click,
        )
        st.caption(f"Coloured nodes can reach the marked one. {beyond_field(config) or ''}")
    with around:
        placed = circles(graph, hops, radius)
        _circles(graph, placed, painted(placed.nodes), radius, key, on_click, height)
    with mix:
        _class_mix(
            graph, node, [np.flatnonzero(hops == d) for d in range(1, radius + 1)], key, height
        )


def _sentence(
    graph: Graph, config: Config, hops: np.ndarray, heard: np.ndarray, skipped: np.ndarray
) -> str:
    if not config.reads("rejection"):
        return "An MLP passes no messages, so **its field is the node alone** at any depth."
    rates = f"γ={{{as_text(config.dilations)}}}"
    if heard[-1].sum() == 1:
        return f"This node has no ring for {rates}, so **it hears only itself** at any depth."
    said = (
        f"Step through the layers: with {rates}, this node hears "
        f"{counted(heard[0].sum() - 1, 'other node')} in one layer, and its field holds "
        f"**{heard[-1].sum():,} of {graph.num_nodes:,} nodes at depth {config.layers}**, "
        f"out to distance {hops[heard[-1]].max()}."
    )
    if not skipped.any():
        return f"{said} It has no holes."
    first = int(skipped.any(axis=1).argmax())
    distances = ", ".join(map(str, np.unique(hops[skipped[first]])))
    return (
        f"{said} **Layer {first + 1} leaves {counted(skipped[first].sum(), 'hole')}** at distance "
        f"{distances}: nodes that go unheard while farther ones are heard. "
        f"The last layer leaves {counted(skipped[-1].sum(), 'hole')}."
    )


def _circles(
    graph: Graph,
    placed: Circles,
    paint: Paint,
    radius: int,
    key: str,
    on_click: Callable[[int], None] | None,
    height: int,
) -> None:
    nodes, positions, hidden = placed
    traces: list[Trace] = []
    for number in np.unique(paint.index):
        swatch, shown = paint.swatches[number], paint.index == number
        ever = shown.any(axis=0)
        x, y = positions[ever].round(3).T
        frames = np.where(shown[:, ever], x, np.nan)  # a place with no x is not drawn
        size = (9 if len(nodes) < 100 else 5) * swatch.size
        symbol = "circle-open" if swatch is _HOLE else "circle"
        ids = [chart_text(f"Node {graph.node_ids[it]}") for it in nodes[ever]]
        traces.append(
            dots("", frames[-1], y, swatch.colour, size, symbol=symbol)
            | {"customdata": nodes[ever], "text": ids, "hoverinfo": "text"}
            | {"meta": {"frames": {"x": frames}}}
        )
    outline = {"type": "circle", "layer": "below", "line": {"color": colours.FAINT, "width": 1}}
    chart(
        f"{key}-circles",
        traces,
        **blank_axes(radius + 0.3),
        height=height,
        clock=key,
        on_click=on_click,
        showlegend=False,
        shapes=[outline | {"x0": -r, "y0": -r, "x1": r, "y1": r} for r in range(1, radius + 1)],
    )
    st.caption(
        "The same nodes, on one circle for each distance"
        + ", with the holes hollow" * (_HOLE in paint.swatches)
        + "."
        + f" Crowded circles leave out {counted(hidden, 'node')}." * bool(hidden)
    )


def _class_mix(graph: Graph, node: int, rings: Sequence[np.ndarray], key: str, height: int) -> None:
    if not rings:
        st.caption("No other node is connected to this one.")
        return
    counts = np.array([class_mix(graph, ring) for ring in rings])
    shares, distances = counts / counts.sum(axis=1, keepdims=True), np.arange(1, len(rings) + 1)
    swatches = by_class(graph, graph.labels).swatches
    traces = [
        bars(chart_text(swatch.meaning), distances, shares[:, number], swatch.colour)
        for number, swatch in enumerate(swatches)
        if counts[:, number].any()
    ]
    ticks = [f"{d}<br>({len(ring):,})" for d, ring in zip(distances, rings, strict=True)]
    x = axis("Distance (nodes in the ring)", tickvals=distances, ticktext=ticks, tickangle=0)
    y = percent_axis("Classes in the ring", range=[0, 1])
    chart(
        f"{key}-classes",
        traces,
        x=x,
        y=y,
        height=height,
        barmode="stack",
        showlegend=len(traces) <= 12,
    )
    if (own := graph.labels[node]) < 0:
        st.caption("The classes in each ring. The node itself has no label.")
    else:
        far = f" and {shares[-1, own]:.0%} of ring {len(rings)}" * (len(rings) > 1)
        st.caption(f"The node's own class makes up {shares[0, own]:.0%} of ring 1{far}.")
