"""The graph around the chosen node, as the page's sections draw it."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from drej_core.analysis.layout import MAX_DRAWN_NODES, drawing_of_pieces, in_pieces_of
from drej_core.data.graph import Graph, counted
from drej_core.figures.paint import Paint
from session.tasks import computed
from session.visitor import current_visitor
from widgets.graph_view import drawn_around, graph_view

HEIGHT = 360


def graph_around(
    key: str,
    graph: Graph,
    marked: list[int],
    painted: Callable[[np.ndarray], Paint],
    description: str,
    clock: str | None = None,
    on_click: Callable[[int], None] | None = None,
) -> None:
    """`painted` gets the drawn nodes. By default a click chooses the page's node."""
    # A field never leaves its piece, and a small piece would be lost among the rest.
    alone = 10 * len(in_pieces_of(graph, marked)) <= graph.num_nodes <= MAX_DRAWN_NODES
    if alone:
        drawn = computed(drawing_of_pieces, graph, tuple(marked))
    else:
        drawn = drawn_around(graph, marked[0])
    graph_view(
        key,
        graph,
        drawn,
        painted(drawn.nodes),
        height=HEIGHT,
        marked=marked,
        clock=clock,
        on_click=on_click or current_visitor().choose_node,
        description=description,
    )
    if alone:
        left_out = counted(graph.num_nodes - len(drawn.nodes), "node")
        st.caption(f"Not drawn: {left_out} with no path to these.")
