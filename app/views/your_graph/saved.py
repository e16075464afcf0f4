"""Reopen a saved run."""

import streamlit as st

from drej_core.data.builtin import BUILT_IN
from drej_core.data.named import load_named
from drej_core.errors import InputError
from drej_core.training.storage import load_run
from drej_core.workers.job import Job
from session.visitor import OWN_GRAPH, Visitor
from widgets.messages import plain


def saved_run_panel(visitor: Visitor) -> None:
    file = st.file_uploader("A saved run", help="From “Export” in the Playground.", key="run-file")
    if file is None:
        st.caption("A saved run holds no graph. If it was trained on yours, load that first.")
        return
    run = load_run(file.getvalue())
    graphs = {name: load_named(name) for name in BUILT_IN} | {visitor.dataset: visitor.graph}
    if visitor.own_graph is not None:
        graphs[OWN_GRAPH] = visitor.own_graph
    matching = [
        name for name, graph in graphs.items() if graph.data_fingerprint == run.graph_fingerprint
    ]
    if not matching:
        raise InputError("This run was trained on another graph. Load or choose that graph first.")
    st.success(f"{plain(run.config.describe())}: test accuracy {run.test_accuracy:.1%}")
    if st.button("Open in the Playground", type="primary"):
        visitor.choose_dataset(matching[0])
        visitor.use_config(run.config)
        visitor.drop("current")
        visitor.jobs["current"] = Job.of(graphs[matching[0]], run)
        st.switch_page("views/playground/page.py")
