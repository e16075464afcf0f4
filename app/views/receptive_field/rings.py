"""A node's rings and its field layer by layer: in place, as circles, and by class."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from drej_core.analysis.circles import Circles, circles_around
from drej_core.analysis.field import beyond_field, field_by_layer, heard_distances, hops_from
from drej_core.analysis.picks import class_mix
from drej_core.analysis.reach import holes, reached
from drej_core.data.graph import Graph, counted
from drej_core.figures.paint import HOLE, Paint, by_field
from drej_core.figures.surroundings import classes_by_distance, field_on_circles
from drej_core.settings import as_text
from drej_core.training.config import Config
from session.tasks import computed
from session.visitor import current_visitor
from views.receptive_field.picture import HEIGHT, graph_around
from widgets.chart import chart
from widgets.player import player

_MOST_CIRCLES = 10


def rings_section(graph: Graph, config: Config, node: int) -> None:
    hops, field = computed(hops_from, graph, node), computed(field_by_layer, graph, node, config)
    settled = field.max() + len(config.cycle)  # past this depth, nothing changes
    layers = range(1, min(config.layers, settled) + 1)
    heard = np.array([reached(field, k) for k in layers])
    skipped = np.array([holes(field, hops, k) for k in layers])
    st.markdown(_sentence(graph, config, hops, heard, skipped))
    captions = [
        f"Layer {k}: {counted(inside.sum(), 'node')}, {counted(gaps.sum(), 'hole')}"
        for k, inside, gaps in zip(layers, heard, skipped, strict=True)
    ]
    subject = (graph.fingerprint, heard_distances(config))
    player("rings", captions, subject=subject, unit="layer", per_second=1, autoplay=False)

    def painted(nodes: np.ndarray) -> Paint:
        paint = by_field(hops[nodes], field[nodes], layers)
        if not skipped.any():
            return paint
        index = np.where(skipped[:, nodes], len(paint.swatches), paint.index)
        return Paint([*paint.swatches, HOLE], index)

    radius = int(min(hops[heard[-1]].max() + 1, hops.max(), _MOST_CIRCLES))
    in_place, around, mix = st.columns([5, 4, 4])
    with in_place:
        said = "Coloured nodes can reach the marked one."
        graph_around("rings-graph", graph, [node], painted, said, clock="rings")
        st.caption(f"{said} {beyond_field(config) or ''}")
    with around:
        placed = computed(circles_around, graph, node, radius)
        _circles(graph, placed, painted(placed.nodes), radius)
    with mix:
        _class_mix(graph, node, [np.flatnonzero(hops == d) for d in range(1, radius + 1)])


def _sentence(
    graph: Graph, config: Config, hops: np.ndarray, heard: np.ndarray, skipped: np.ndarray
) -> str:
    if not config.entry.passes_messages:
        return "An MLP passes no messages, so **its field is the node alone** at any depth."
    rates = f"γ={{{as_text(heard_distances(config))}}}"
    if heard[-1].sum() == 1:
        return f"This node has no ring for {rates}, so **it hears only itself** at any depth."
    said = (
        f"With {rates}, this node hears {counted(heard[0].sum() - 1, 'other node')} in one layer. "
        f"At depth {config.layers} its field holds **{heard[-1].sum():,} of {graph.num_nodes:,} "
        f"nodes**, out to distance {hops[heard[-1]].max()}."
    )
    if not skipped.any():
        return f"{said} It has no holes."
    first = int(skipped.any(axis=1).argmax())
    distances = ", ".join(map(str, np.unique(hops[skipped[first]])))
    return (
        f"{said} **Layer {first + 1} leaves {counted(skipped[first].sum(), 'hole')}** at distance "
        f"{distances}: nodes that go unheard while farther ones are heard. "
        f"The last layer leaves {counted(skipped[-1].sum(), 'hole')}."
    )


def _circles(graph: Graph, placed: Circles, paint: Paint, radius: int) -> None:
    figure = field_on_circles(graph, placed, paint, radius)
    chart("rings-circles", figure, HEIGHT, clock="rings", on_click=current_visitor().choose_node)
    hollow = ", with the holes hollow" if HOLE in paint.swatches else ""
    said = f"The same nodes, on one circle for each distance{hollow}."
    if placed.hidden:
        said += f" Crowded circles leave out {counted(placed.hidden, 'node')}."
    st.caption(said)


def _class_mix(graph: Graph, node: int, rings: Sequence[np.ndarray]) -> None:
    if not rings:
        st.caption("No other node is connected to this one.")
        return
    counts = np.array([class_mix(graph, ring) for ring in rings])
    chart("rings-classes", classes_by_distance(graph, counts), HEIGHT)
    labelled = counts[:, :-1].sum(axis=1)
    known = np.flatnonzero(labelled)
    if (own := graph.labels[node]) < 0:
        st.caption("The classes in each ring. The node itself has no label.")
    elif not len(known):
        st.caption("No node in these rings has a label.")
    else:
        ends = sorted({known[0], known[-1]})
        shares = " and ".join(f"{counts[k, own] / labelled[k]:.0%} of ring {k + 1}" for k in ends)
        among = ", counting only labelled nodes" if counts[:, -1].any() else ""
        st.caption(f"The node's own class makes up {shares}{among}.")
