"""What survives a layer? Its response as a filter, the classes' spectrum, the slowest patterns."""

import streamlit as st

from drej_core.analysis.filtering import Signal, class_signal
from drej_core.analysis.layout import MAX_DRAWN_NODES
from drej_core.data.graph import Graph
from drej_core.figures import spectra
from drej_core.structure.spectrum import halving_depth, halving_words, slowest_patterns
from session.tasks import computed
from views.oversmoothing.controls import graph_buttons
from views.oversmoothing.parts import gate_slider
from widgets.chart import chart
from widgets.graph_view import drawn_around, graph_view
from widgets.player import player

_DEPTHS = (*range(1, 9), 10, 12, 16, 20, 24, 32, 48, 64, 96, 128)
_PLACES = ("Smoothest", "Second", "Third")
_HEIGHT = 340


def filter_section(graph: Graph) -> None:
    signal = computed(class_signal, graph, doing="Finding the classes in the spectrum…")
    if signal is None:
        st.info("The largest component does not hold two classes, so there is nothing to filter.")
        return
    st.markdown(
        "Values on a graph are a sum of patterns (eigenvectors), from smooth to jagged. A layer "
        f"is a **low-pass filter**: it keeps the smooth ones. {_sentence(signal)}"
    )
    _filter(graph, signal)
    if graph.directed or graph.components.max() > 0:
        st.caption("All this is on the largest component, with its edges in both directions.")
    graph_buttons({"communities": "has smooth classes", "opposites": "has jagged ones"})


@st.fragment
def _filter(graph: Graph, signal: Signal) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        gate = gate_slider("filter-gate", 0.25)
        with st.container(width="stretch"):
            captions = [spectra.energy_left(signal, depth, gate) for depth in _DEPTHS]
            player(
                "filter", captions, subject="", unit="layer", autoplay=False, start=1, per_second=2
            )
    drawable = graph.num_nodes <= MAX_DRAWN_NODES
    first, second, *last = st.columns(3 if drawable else 2)
    with first:
        st.caption("**The filter:** what GCN's layers leave of each pattern")
        figure = spectra.filter_response(signal, _DEPTHS, gate)
        chart("filter-response", figure, _HEIGHT, clock="filter")
    with second:
        rough = "" if signal.exact else " (approximate, on so large a graph)"
        st.caption(f"**The classes:** which patterns they are made of{rough}")
        figure = spectra.signal_by_frequency(signal, _DEPTHS, gate)
        chart("filter-signal", figure, _HEIGHT, clock="filter")
    if drawable:
        with last[0]:
            _pattern(graph)
    else:
        st.caption("This graph is too large to paint its smoothest patterns on.")


def _sentence(signal: Signal) -> str:
    if signal.mean_frequency < 0.8 * signal.noise_frequency:
        return "These classes are smoother than noise, so the noise fades first."
    if signal.mean_frequency > 1.2 * signal.noise_frequency:
        return (
            "These classes are more jagged than noise: neighbours tend to differ. Past frequency "
            "1, a layer with RM off flips a pattern's sign, and a gated one damps it."
        )
    return "These classes are about as jagged as noise, so averaging does little to part the two."


def _pattern(graph: Graph) -> None:
    patterns = computed(slowest_patterns, graph, doing="Finding the smoothest patterns…")
    heading = st.empty()
    picture = st.container()
    number = st.segmented_control(
        "Pattern",
        range(len(patterns.values)),
        default=0,
        format_func=_PLACES.__getitem__,
        required=True,
        label_visibility="collapsed",
        key=f"filter-pattern-{len(patterns.values)}",
    )
    value, about = patterns.values[number], "" if patterns.exact else "about "
    facts = f"frequency {about}{1 - value:.2g}, halves in {halving_words(halving_depth(value))}"
    heading.caption(f"**A smooth pattern:** {facts}")
    drawn = drawn_around(graph)
    paint = spectra.pattern_paint(graph, patterns, number, drawn.nodes)
    description = f"An eigenvector on the largest component: {facts}."
    with picture:
        graph_view(
            "filter-pattern", graph, drawn, paint, height=_HEIGHT - 45, description=description
        )
