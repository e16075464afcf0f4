"""What lies around one node, distance by distance."""

from collections.abc import Mapping

import numpy as np
from plotly.graph_objects import Figure

from drej_core.analysis.circles import Circles
from drej_core.data.graph import Graph
from drej_core.figures import colours
from drej_core.figures.paint import HOLE, MOST_IN_A_LEGEND, Paint, by_class
from drej_core.figures.parts import (
    Trace,
    as_typed,
    axis,
    bars,
    blank_axes,
    count_axis,
    dots,
    figure,
    labelled_figure,
    line,
    percent_axis,
)


def field_on_circles(graph: Graph, placed: Circles, paint: Paint, radius: int) -> Figure:
    """`paint` has a frame for each layer. A point's customdata is its node."""
    nodes, positions, _ = placed
    traces: list[Trace] = []
    for number in np.unique(paint.index):
        swatch, shown = paint.swatches[number], paint.index == number
        ever = shown.any(axis=0)
        x, y = positions[ever].round(3).T
        frames = np.where(shown[:, ever], x, np.nan)  # a place with no x is not drawn
        size = (9 if len(nodes) < 100 else 5) * swatch.size
        symbol = "circle-open" if swatch is HOLE else "circle"
        ids = [as_typed(f"Node {graph.node_ids[it]}") for it in nodes[ever]]
        traces.append(
            dots("", frames[-1], y, swatch.colour, size, symbol=symbol)
            | {"customdata": nodes[ever], "text": ids, "hoverinfo": "text"}
            | {"meta": {"frames": {"x": frames}}}
        )
    outline = {"type": "circle", "layer": "below", "line": {"color": colours.FAINT, "width": 1}}
    shapes = [outline | {"x0": -r, "y0": -r, "x1": r, "y1": r} for r in range(1, radius + 1)]
    told = f"The nodes around the chosen one, on a circle for each distance from 1 to {radius}."
    return figure(traces, *blank_axes(radius + 0.3), told, showlegend=False, shapes=shapes)


def classes_by_distance(graph: Graph, counts: np.ndarray) -> Figure:
    """`counts` has a `class_mix` for each ring, from distance 1."""
    sizes, distances = counts.sum(axis=1), np.arange(1, len(counts) + 1)
    traces = [
        bars(as_typed(swatch.meaning), distances, counts[:, number] / sizes, swatch.colour)
        for number, swatch in enumerate(by_class(graph, graph.labels).swatches)
        if counts[:, number].any()
    ]
    ticks = [f"{distance}<br>({size:,})" for distance, size in zip(distances, sizes, strict=True)]
    x = axis("Distance (nodes in the ring)", tickvals=distances, ticktext=ticks, tickangle=0)
    y = percent_axis("Classes in the ring", range=[0, 1])
    names = [*graph.class_names, "no label"]
    told = "The commonest class in each ring: " + "; ".join(
        f"distance {distance}, {names[ring.argmax()]}, {ring.max() / ring.sum():.0%}"
        for distance, ring in zip(distances, counts, strict=True)
    )
    legend = {"font": {"size": 11}, "traceorder": "normal"}
    shown = len(traces) <= MOST_IN_A_LEGEND
    return figure(traces, x, y, f"{told}.", barmode="stack", showlegend=shown, legend=legend)


def influence_by_distance(spread: Mapping[str, np.ndarray], walk: np.ndarray) -> Figure:
    """`spread` has the shares of one or two networks by name: with RM on, and then off."""
    looks = ((colours.RM_ON, "solid"), (colours.RM_OFF, "dash"))
    traces = [
        line(as_typed(name), np.arange(len(shares)), shares, *look, mode="lines+markers")
        for (name, shares), look in zip(spread.items(), looks, strict=False)
    ]
    traces.append(line("endless walk", np.arange(len(walk)), walk, colours.GREY, "dot"))
    farthest = max(np.flatnonzero(it > 1e-3).max(initial=1) for it in (*spread.values(), walk))
    x = count_axis("Distance", 0, int(farthest))
    y = percent_axis("Share of the influence", rangemode="tozero")
    return labelled_figure(traces, x, y, "The share of the influence at each distance.")
