"""Take a run out of the app."""

from functools import partial

import streamlit as st

from drej_core.analysis.layout import Drawing
from drej_core.export.snippets import command_line, python_script
from drej_core.figures.paint import Paint
from drej_core.training.storage import encode_run
from drej_core.workers.job import Job
from session.visitor import Visitor
from widgets.downloads import download
from widgets.graph_page import graph_page


def export_menu(visitor: Visitor, job: Job, drawn: Drawing, paint: Paint) -> None:
    graph, run = visitor.graph, job.run
    menu = st.popover("Export", key="export", on_change="rerun", disabled=run is None)
    if not menu.open or run is None:
        return
    from drej_core.export import tables  # pandas would slow the first screen

    with menu, st.container(width=520):
        with st.container(horizontal=True, gap="xsmall"):
            predictions = partial(tables.predictions_table, graph, run)
            download("Predictions (.csv)", "predictions.csv", lambda: tables.as_csv(predictions()))
            download(
                "Predictions (.xlsx)", "predictions.xlsx", lambda: tables.as_xlsx(predictions())
            )
            download(
                "Embeddings",
                "embeddings.csv",
                lambda: tables.as_csv(tables.embeddings_table(graph, run)),
            )
            download("History", "history.csv", lambda: tables.as_csv(tables.history_table(run)))
            download("Graph view (.html)", "graph.html", lambda: graph_page(graph, drawn, paint))
            download("Saved run", "run.npz", lambda: encode_run(run))
        st.caption("For a chart as PNG or SVG, point at it and use the buttons in its corner.")
        st.markdown("**Reproduce this**")
        st.code(command_line(visitor.source, run.config), "bash", wrap_lines=True)
        st.code(python_script(visitor.source, run.config), "python", wrap_lines=True)
