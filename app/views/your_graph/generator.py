"""A random graph from sliders."""

from functools import lru_cache
from typing import Any

import streamlit as st

from drej_core.data.generate import generate_graph
from drej_core.data.graph import Graph
from drej_core.export.snippets import Source
from widgets.downloads import download

_SIZES = (50, 100, 200, 400, 600, 1_000, 2_000, 5_000, 20_000)
_generated = lru_cache(4)(generate_graph)


def generator_panel() -> tuple[Graph, Source]:
    def kept(name: str) -> dict[str, Any]:
        return {"key": f"generate-{name}", "persist_state": "session"}

    st.caption(
        "What makes smoothing faster? Try a higher degree, or fewer edges within a class, and "
        "compare the page “Over-smoothing”."
    )
    graph = _generated(
        nodes=st.select_slider("Nodes", _SIZES, 600, **kept("nodes")),
        classes=st.slider("Classes", 2, 10, 4, **kept("classes")),
        degree=st.slider("Mean degree", 1, 30, 10, **kept("degree")),
        within=st.slider("Share of edges within a class", 0.0, 1.0, 0.75, 0.05, **kept("within")),
        noise=st.slider("Feature noise", 0.1, 4.0, 1.0, 0.1, **kept("noise")),
        seed=st.number_input("Seed", 0, 9999, 0, **kept("seed")),
    )

    def table(which: int) -> bytes:
        from drej_core.export.tables import as_csv, graph_tables  # loads pandas

        return as_csv(graph_tables(graph)[which])

    source = {"edges": "generated-edges.csv", "nodes": "generated-nodes.csv"}
    with st.container(horizontal=True):
        download("Edges", source["edges"], lambda: table(0))
        download("Nodes", source["nodes"], lambda: table(1))
    return graph, source
