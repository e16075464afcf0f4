"""A graph drawn with pyvis's vis-network, at fixed positions."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from drej_core.analysis.layout import MAX_DRAWN_NODES, Drawing, drawing_by
from drej_core.data.graph import Graph
from drej_core.figures.mounting import graph_data
from drej_core.figures.paint import Paint
from session.tasks import computed
from widgets import browser


def drawn_around(graph: Graph, centre: int | None = None) -> Drawing:
    return drawing_by(partial(computed, doing="Laying out the graph…"), graph, centre)


def graph_view(
    key: str,
    graph: Graph,
    drawn: Drawing,
    paint: Paint,
    *,
    height: int = 480,
    marked: Sequence[int] = (),
    clock: str | None = None,
    on_click: Callable[[int], None] | None = None,
    description: str = "",
) -> None:
    """`paint` is for the drawn nodes; `marked` and `on_click` use the graph's node numbers.

    A screen reader hears `description`, and then how many nodes have each colour.
    """
    data = graph_data(key, graph, drawn, paint, description, marked)
    data |= {"clock": clock, "clickable": on_click is not None}

    def clicked(node_id: str) -> None:
        if on_click is not None and node_id in graph.index_of:
            on_click(graph.index_of[node_id])

    browser.mount("graph", data, key, height, clicked)
    notes = []
    if graph.num_nodes > MAX_DRAWN_NODES:
        notes.append(
            f"This graph has {graph.num_nodes:,} nodes, too many to draw. "
            f"These are the {len(drawn.nodes):,} nearest to the chosen one."
        )
    if drawn.hidden_edges:
        notes.append(f"A random {drawn.hidden_edges:,} of the edges are not drawn.")
    if notes:
        st.caption(" ".join(notes))
