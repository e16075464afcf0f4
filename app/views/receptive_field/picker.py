"""Choose the node: by its id or by its kind. A click on a picture chooses it too."""

import numpy as np
import streamlit as st

from drej_core.analysis import picks
from drej_core.analysis.layout import hub
from drej_core.data.graph import Graph, counted
from session.live import finished
from session.visitor import Visitor
from widgets.controls import node_box
from widgets.messages import plain


def node_picker(visitor: Visitor, graph: Graph) -> int:
    """The chosen node, or else the largest hub. Pressing a kind again gives the next of it."""

    def choose_next(nodes: np.ndarray) -> None:
        places = np.flatnonzero(nodes == (hub(graph) if visitor.node is None else visitor.node))
        visitor.choose_node(int(nodes[(places[0] + 1) % len(nodes) if len(places) else 0]))

    node = hub(graph) if visitor.node is None else visitor.node
    again = "Press again for the next."
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        node_box()
        st.button(
            "Hub",
            help=f"A node with many neighbours. {again}",
            on_click=lambda: choose_next(picks.hubs(graph)),
        )
        st.button(
            "Leaf",
            help=f"A node with the fewest neighbours. {again}",
            on_click=lambda: choose_next(picks.leaves(graph)),
        )
        if st.button("Misclassified", help=f"A validation node that the run gets wrong. {again}"):
            st.session_state["wants-mistake"] = visitor.current_job()
        st.markdown(_describe(visitor, graph, node), width="content")

    with st.container():
        job = st.session_state.get("wants-mistake")
        if job is not None and (
            job.key[:2] != (graph.fingerprint, visitor.config) or job.cancelled
        ):
            del st.session_state["wants-mistake"]
        elif job is not None and finished(job):
            del st.session_state["wants-mistake"]
            if len(mistakes := picks.misclassified(graph, job.run)):
                choose_next(mistakes)
                st.rerun()
            st.info("This run gets every validation node right.")
    return node


def _describe(visitor: Visitor, graph: Graph, node: int) -> str:
    label = graph.labels[node]
    facts = [
        f"class {graph.class_names[label]}" if label >= 0 else "no label",
        counted(graph.degrees[node], "neighbour"),
    ]
    job = visitor.jobs.get("current")
    if job and job.run and job.key[:2] == (graph.fingerprint, visitor.config):
        facts.append(f"predicted {graph.class_names[job.run.predictions[node]]}")
    return plain(f"Node {graph.node_ids[node]}: {', '.join(facts)}")
