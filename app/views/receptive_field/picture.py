"""The graph around the chosen node, as the page's sections draw it."""

from collections.abc import Callable

import numpy as np

from drej_core.data.graph import Graph
from drej_core.figures.paint import Paint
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
