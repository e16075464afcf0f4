"""Take a run out of the app."""

from functools import partial

import streamlit as st

from drej_core.data.graph import Graph
from drej_core.export.snippets import command_line, python_script
from drej_core.training.config import Config
from drej_core.training.provenance import named_after
from drej_core.workers.job import Job
from session.tasks import on_demand
from session.visitor import Visitor
from views.playground.nodes import NodesView
from widgets.downloads import download
from widgets.graph_page import graph_page
from widgets.player import forget_paused_frame, paused_frame


def export_menu(visitor: Visitor, job: Job, view: NodesView) -> None:
    graph, run = visitor.graph, job.run
    menu = st.popover("Export", key="export", on_change="rerun", disabled=run is None)
    if not menu.open or run is None:
        forget_paused_frame()
        return
    from drej_core.export import tables, tasks  # pandas would slow the first screen

    with menu, st.container(width=520):
        frame = paused_frame(view.clock) if view.clock and len(view.frames) > 1 else 0
        if frame is None:  # the answer redraws the menu, which would void a download begun by then
            return
        with st.container(horizontal=True, gap="xsmall"):
            predictions, embeddings = tables.predictions_table, tables.embeddings_table
            for label, name, table, encode in (
                ("Predictions (.csv)", "predictions.csv", predictions, tables.as_csv),
                ("Predictions (.xlsx)", "predictions.xlsx", predictions, tables.as_xlsx),
                ("Embeddings", "embeddings.csv", embeddings, tables.as_csv),
            ):
                task = partial(tasks.node_table_task, table, encode, graph, run)
                download(label, name, on_demand(task))
            download("History", "history.csv", lambda: tables.as_csv(tables.history_table(run)))
            _graph_download(graph, run.config, view, frame)
            choices = own.choices if (own := visitor.own_in_use) else None
            named = named_after(run, graph, choices)
            download("Saved run", "run.npz", on_demand(lambda: tasks.saved_run_task(named)))
        st.caption("For a chart as PNG, SVG or CSV, point at it and use the buttons in its corner.")
        st.markdown("**Reproduce this**")
        st.code(command_line(visitor.source, run.config), "bash", wrap_lines=True)
        st.code(python_script(visitor.source, run.config), "python", wrap_lines=True)


def _graph_download(graph: Graph, config: Config, view: NodesView, frame: int) -> None:
    """The frame on screen."""
    label = "Graph view (.html)"
    if frame >= len(view.frames):
        st.button(label, icon=":material/download:", disabled=True)
        return
    title = f"{graph.name}: {config.describe()}. {view.frames[frame]}"
    download(label, "graph.html", lambda: graph_page(graph, view.drawn, view.paint, frame, title))
