"""Two nodes: how their fields, and the weights within them, overlap as depth grows."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from drej_core.analysis.field import field_by_layer, hops_from
from drej_core.analysis.picks import partner
from drej_core.analysis.reach import field_overlap
from drej_core.analysis.walks import weight_overlap
from drej_core.data.graph import Graph, counted
from drej_core.figures.paint import Paint, by_two_fields
from drej_core.figures.untrained import overlap_by_depth
from drej_core.training.config import Config
from session.tasks import computed
from views.oversmoothing.parts import gate_slider
from views.receptive_field.picture import HEIGHT, graph_around
from widgets.bound import bound
from widgets.chart import chart
from widgets.messages import plain
from widgets.player import player

_LAYERS = 32


def overlap_section(graph: Graph, config: Config, first: int) -> None:
    """With the config's γ set. The visitor chooses the second node."""
    config, hops = config.but(layers=_LAYERS), computed(hops_from, graph, first)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        second, choose = _second_node(graph, first, hops)
        gate = gate_slider("overlap-gate", 0.1)
        with st.container(width="stretch"):
            captions = [f"After {counted(depth, 'layer')}" for depth in range(_LAYERS + 1)]
            subject = (graph.fingerprint, first, second)
            player("overlap", captions, subject=subject, unit="layer", per_second=1.5, start=1)

    fields = [computed(field_by_layer, graph, node, config) for node in (first, second)]
    sets = field_overlap(fields[0], fields[1], _LAYERS)
    off, on = (
        computed(weight_overlap, graph, first, second, config, value) for value in (1.0, gate)
    )
    st.markdown(_sentence(sets, off[-1], on[-1], gate))

    def painted(nodes: np.ndarray) -> Paint:
        names = [graph.node_ids[first], graph.node_ids[second]]
        return by_two_fields(names, [field[nodes] for field in fields], _LAYERS)

    left, right = st.columns(2, gap="medium")
    with left:
        said = "Which of the two marked nodes each node can reach."
        graph_around("overlap-graph", graph, [first, second], painted, said, "overlap", choose)
        st.caption(f"{said} A click moves the second.")
    with right:
        chart("overlap-chart", overlap_by_depth(sets, off, on, gate), HEIGHT, clock="overlap")
        st.caption(
            "With nothing trained, a node's state is a weighted mean over its field. "
            "When two nodes share all their weight, their states are equal."
        )


def _second_node(graph: Graph, first: int, hops: np.ndarray) -> tuple[int, Callable[[int], None]]:
    slot = f"overlap-second-{graph.fingerprint}"

    def choose(node: int) -> None:
        st.session_state[slot] = node

    def choose_id(text: str) -> None:
        if (node := graph.index_of.get(text, graph.index_of.get(text.strip()))) is None:
            st.toast(plain(f"This graph has no node “{text[:40]}”."))
        else:
            choose(node)

    second = st.session_state.get(slot, first)
    if second == first:
        second = partner(graph, first, hops)
    bound(
        st.text_input,
        "Second node",
        width=120,
        key="overlap-id",
        value=graph.node_ids[second],
        on_change=choose_id,
    )
    return second, choose


def _sentence(sets: np.ndarray, off: float, on: float, gate: float) -> str:
    layers = len(sets) - 1
    if not sets.any():
        return f"The fields **do not meet** in {layers} layers, so they share nothing."
    meet, same = int((sets > 0).argmax()), int((sets == 1).argmax())
    end = f"are the same from layer {same}" if same else f"overlap by {sets[-1]:.0%} in the end"
    return (
        f"The two fields **meet at layer {meet} and {end}**. "
        f"After {layers} layers the nodes share **{off:.0%}** of their weight with RM off, and "
        f"**{on:.0%}** with a gate of {gate:g}."
    )
