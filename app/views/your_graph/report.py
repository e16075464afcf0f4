"""What a graph holds, and what was changed on the way in."""

import streamlit as st

from drej_core.data.graph import Graph
from drej_core.data.splits import describe_own_split
from drej_core.figures.paint import by_class
from widgets.graph_view import drawn_around, graph_view
from widgets.messages import plain

_CLASSES_LISTED = 30


def report(graph: Graph, heading: str) -> None:
    st.markdown(f"**{heading}: {plain(graph.name)}**")
    with st.container(horizontal=True, gap="medium", key="counts"):
        for name, count in graph.counts.items():
            st.metric(name.capitalize(), f"{count:,}", width="content")
    sizes = [
        f"{name} ({size:,})"
        for name, size in zip(graph.class_names, graph.class_sizes, strict=True)
    ]
    if sizes:
        more = ", …" if len(sizes) > _CLASSES_LISTED else ""
        st.caption(plain(f"Classes: {', '.join(sizes[:_CLASSES_LISTED])}{more}"))
    if split := describe_own_split(graph):
        st.caption(split)
    if graph.notes:
        st.info("\n".join(f"- {plain(note)}" for note in graph.notes))
    else:
        st.caption("Nothing was merged, dropped, filled in or ignored.")
    drawn = drawn_around(graph)
    graph_view("own", graph, drawn, by_class(graph, graph.labels[drawn.nodes]), height=400)
