"""A random graph from sliders."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import streamlit as st

from drej_core.data.graph import Graph
from drej_core.workers.loading import generating_task
from drej_core.workers.task import Task
from session.belongings import OwnGraph
from session.tasks import on_demand, result_of
from session.visitor import current_visitor
from widgets.bound import bound
from widgets.downloads import download

_SIZES = (50, 100, 200, 400, 600, 1_000, 2_000, 5_000, 20_000)
_FIRST = {"nodes": 600, "classes": 4, "degree": 10, "within": 0.75, "noise": 1.0, "seed": 0}
_FIRST |= {"bridges": 0}


@lru_cache(4)
def _generated(**sliders: Any) -> Graph:
    return result_of(generating_task(**sliders), "Generating…")


def generator_panel() -> OwnGraph:
    kept = current_visitor().belongings.choices
    sliders: dict[str, Any] = {name: kept.get(name, first) for name, first in _FIRST.items()}

    def control(widget: Callable[..., Any], label: str, name: str, **keywords: Any) -> None:
        change = partial(kept.__setitem__, name)
        bound(widget, label, key=f"make-{name}", value=sliders[name], on_change=change, **keywords)

    st.caption(
        "What makes smoothing faster? Try a higher degree. Or keep all edges within a class, join "
        "the classes with a few bridges, and then add more."
    )
    control(st.select_slider, "Nodes", "nodes", options=_SIZES)
    control(st.slider, "Classes", "classes", min_value=2, max_value=10)
    control(st.slider, "Mean degree", "degree", min_value=1, max_value=30)
    control(
        st.slider,
        "Share of edges within a class",
        "within",
        min_value=0.0,
        max_value=1.0,
        step=0.05,
    )
    hint = "More edges, each from one class to the next."
    control(st.slider, "Bridges", "bridges", min_value=0, max_value=40, help=hint)
    control(st.slider, "Feature noise", "noise", min_value=0.1, max_value=4.0, step=0.1)
    control(st.number_input, "Seed", "seed", min_value=0, max_value=9999)
    graph = _generated(**sliders)

    def table(which: int) -> Task[bytes]:
        from drej_core.export.tasks import graph_table_task  # loads pandas

        return graph_table_task(graph, which)

    source = {"edges": "generated-edges.csv", "nodes": "generated-nodes.csv"}
    with st.container(horizontal=True):
        download("Edges", source["edges"], on_demand(lambda: table(0)))
        download("Nodes", source["nodes"], on_demand(lambda: table(1)))
    return OwnGraph(graph, source, sliders)
