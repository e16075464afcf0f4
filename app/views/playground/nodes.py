"""The Playground's graph, and the choice of what colours it."""

from typing import NamedTuple

import numpy as np
import streamlit as st

from drej_core.analysis.field import beyond_field, field_by_layer, hops_from
from drej_core.analysis.layout import Drawing, hub
from drej_core.data.graph import Graph
from drej_core.figures import colours
from drej_core.figures.captions import field_captions, field_pace
from drej_core.figures.paint import Paint, Swatch, by_class, by_field, by_prediction, by_value
from drej_core.workers.job import Job
from session.tasks import computed
from session.visitor import Visitor
from views.playground.classes import cell_paint, selection
from views.playground.network import CLOCK
from widgets.bound import bound
from widgets.controls import node_box
from widgets.graph_view import drawn_around, graph_view
from widgets.player import player

_LAYER_CLOCK = "field-layer"
_HEIGHT = 280


class NodesView(NamedTuple):
    drawn: Drawing
    paint: Paint
    clock: str | None  # that of the player which the view follows
    frames: list[str]  # what each frame shows


def colour_choice(visitor: Visitor) -> str:
    config = visitor.config
    modes = ["Class", "Prediction", "Error", "Confusion", "Field"]
    if config.entry.has_node_gates(config):
        modes.append("Gate")
    if config.entry.has_layer_choice(config):
        modes.append("Layer")
    if (
        st.session_state.get("coloured-node") != visitor.node_id
    ):  # a newly chosen node shows its field
        st.session_state["coloured-node"] = visitor.node_id
        st.session_state.colouring = "Prediction" if visitor.node_id is None else "Field"
    mode = st.session_state.get("colouring")
    mode = mode if mode in modes else "Prediction"
    bound(
        st.segmented_control,
        "Colour the nodes by",
        options=modes,
        required=True,
        label_visibility="collapsed",
        key="colour-by",
        value=mode,
        on_change=lambda new: st.session_state.update(colouring=new),
    )
    return mode


def nodes_panel(visitor: Visitor, job: Job, mode: str) -> NodesView:
    graph = visitor.graph
    node = hub(graph) if visitor.node is None and mode == "Field" else visitor.node
    drawn = drawn_around(graph, node)
    view, below = st.container(), st.container(gap="xsmall")
    clock: str | None
    with below:
        if mode == "Field":
            assert node is not None
            (paint, frames), clock = _field(job, drawn, node), _LAYER_CLOCK
        elif mode == "Confusion" and job.run is not None:
            paint, title = cell_paint(selection(graph, job.run), drawn)
            frames, clock = [title], None
        elif mode in ("Gate", "Layer") and job.run is not None:
            (paint, frames), clock = _per_node(job, drawn), _LAYER_CLOCK
        else:
            has_player = mode != "Confusion" and not job.config.entry.reads_labels
            paint, clock = _classes(graph, job, drawn, mode), CLOCK if has_player else None
            frames = _epoch_frames(job, mode)
            if len(job.changes) < len(job.history):
                st.caption("A saved run holds the predictions of its chosen epoch alone.")
    with st.container(horizontal=True, vertical_alignment="center"):
        node_box()
        st.caption("Or click a node, to see which others reach it.")

    def choose(clicked: int) -> None:
        visitor.choose_node(clicked)
        st.session_state.colouring = "Field"
        st.rerun()  # the URL and the controls outside this fragment change too

    with view:
        marked = [] if node is None else [node]
        graph_view(
            "nodes",
            graph,
            drawn,
            paint,
            height=_HEIGHT,
            marked=marked,
            clock=clock,
            on_click=choose,
            description=f"The graph, coloured by {mode.lower()}.",
        )
    return NodesView(drawn, paint, clock, frames)


def _classes(graph: Graph, job: Job, drawn: Drawing, mode: str) -> Paint:
    labels = graph.labels[drawn.nodes]
    changes = job.prediction_changes(drawn.nodes, len(job.history))
    if mode == "Class":
        return by_class(graph, labels)
    if not changes:
        return Paint([Swatch(colours.GREY, "no prediction yet")], np.zeros_like(labels))
    if mode != "Error":
        return by_prediction(graph, len(labels), changes)

    def outcome(places: np.ndarray | slice, classes: np.ndarray | int) -> np.ndarray:
        return np.where(labels[places] < 0, 2, labels[places] != classes)

    swatches = [Swatch(colours.GREY, "right", 0.8), Swatch(colours.WORSE, "wrong", 1.2)]
    if (labels < 0).any():
        swatches.append(Swatch(colours.FAINT, "no label", 0.7))
    outcomes = [(places, outcome(places, classes)) for places, classes in changes]
    return Paint(swatches, outcome(slice(None), 0), changes=outcomes)


def _epoch_frames(job: Job, mode: str) -> list[str]:
    if mode == "Class":
        return ["The true classes"]
    shown = "Errors" if mode == "Error" else "Predictions"
    if job.config.entry.reads_labels:
        return [shown]
    frames = [f"{shown} at epoch {number}" for number in range(1, len(job.history) + 1)]
    if job.summary is None:
        return frames
    chosen = job.summary.best_epoch - 1
    frames[chosen] += " (chosen)"
    return frames if len(job.changes) == len(frames) else [frames[chosen]]  # a saved run has one


def _field(job: Job, drawn: Drawing, node: int) -> tuple[Paint, list[str]]:
    graph, config = job.graph, job.config
    first = computed(field_by_layer, graph, node, config)
    layers = range(1, config.layers + 1)
    captions, pace = field_captions(first, config.layers), field_pace(config.layers)
    player(_LAYER_CLOCK, captions, subject=(hash(job.key), node), unit="layer", per_second=pace)
    if caveat := beyond_field(config):
        st.caption(caveat)
    paint = by_field(computed(hops_from, graph, node)[drawn.nodes], first[drawn.nodes], layers)
    return paint, [f"The field at layer {k}" for k in layers]


def _per_node(job: Job, drawn: Drawing) -> tuple[Paint, list[str]]:
    run, config = job.run, job.config
    assert run is not None
    if run.layer_choice is not None:
        about = "The layer from which JK takes most of each node's embedding"
        st.caption(f"{about}.")
        favourite = run.layer_choice[drawn.nodes].argmax(axis=1)
        shades = colours.ramp(config.layers)
        swatches = [Swatch(it, f"layer {k + 1}") for k, it in enumerate(shades)]
        return Paint(swatches, favourite), [about]
    assert run.node_gates is not None
    gated = range(config.layers - len(run.node_gates) + 1, config.layers + 1)
    captions = [f"Layer {k}, γ = {rate}" for k in gated for rate in config.schedule[k - 1]]
    player(
        _LAYER_CLOCK, captions, subject=hash(job.key), unit="layer", per_second=1, autoplay=False
    )
    gates = run.node_gates[:, :, drawn.nodes]
    gates = gates[~np.isnan(gates[:, :, 0])]  # a schedule leaves some kernels out
    return by_value(gates, 0, 1, "gate"), [f"{it}: each node's gate" for it in captions]
