"""What a graph holds, what was changed on the way in, and how fast layers will smooth it."""

import streamlit as st

from drej_core.analysis.filtering import class_decay, horizon
from drej_core.analysis.layout import MAX_DRAWN_NODES
from drej_core.data.graph import Graph
from drej_core.data.splits import describe_own_split
from drej_core.figures.paint import by_class
from drej_core.figures.spectra import NO_CONTRAST, decay_by_layer
from drej_core.structure.spectrum import describe_spectrum
from session.tasks import computed
from views.oversmoothing.measured import spectrum_of
from widgets.chart import chart
from widgets.graph_view import drawn_around, graph_view
from widgets.messages import plain

_CLASSES_LISTED = 30
_LAYERS = 32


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
    paint = by_class(graph, graph.labels[drawn.nodes])
    graph_view("own", graph, drawn, paint, height=280, description="The nodes by class.")


def smoothing_report(graph: Graph) -> None:
    if graph.num_nodes > MAX_DRAWN_NODES:  # it can take seconds, and would hold up the page
        st.caption("For the spectral gap of so large a graph, see the page “Over-smoothing”.")
        return
    found = spectrum_of(graph)
    st.caption(describe_spectrum(graph, found))
    if found is None:
        return
    layers = min(_LAYERS, horizon(graph, found))
    if (left := computed(class_decay, graph, None, layers)) is None:
        st.caption(NO_CONTRAST)
    else:
        chart("own-decay", decay_by_layer(found, {None: left}, layers), 220)
