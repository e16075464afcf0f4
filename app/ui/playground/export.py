"""Take a run out of the app."""

from functools import partial

import streamlit as st

from drej_core.analysis.layout import Drawing
from drej_core.experiments.job import Job
from drej_core.experiments.snippets import command_line, python_script
from drej_core.training.storage import encode_run
from ui.downloads import download
from ui.graph_page import graph_page
from ui.paint import Paint
from ui.visitor import Visitor


def export_menu(me: Visitor, job: Job, drawn: Drawing, paint: Paint) -> None:
    graph, run = me.graph, job.run
    menu = st.popover("Export", key="export", on_change="rerun", disabled=run is None)
    if not menu.open or run is None:
        return
    from drej_core.experiments import exports  # pandas would slow the first screen

    with menu, st.container(width=520):
        with st.container(horizontal=True, gap="xsmall"):
            predictions = partial(exports.predictions_table, graph, run)
            download("Predictions (.csv)", "predictions.csv", lambda: exports.as_csv(predictions()))
            download(
                "Predictions (.xlsx)", "predictions.xlsx", lambda: exports.as_xlsx(predictions())
            )
            download(
                "Embeddings",
                "embeddings.csv",
                lambda: exports.as_csv(exports.embeddings_table(graph, run)),
            )
            download("History", "history.csv", lambda: exports.as_csv(exports.history_table(run)))
            download("Graph view (.html)", "graph.html", lambda: graph_page(graph, drawn, paint))
            download("Saved run", "run.npz", lambda: encode_run(run))
        st.caption("For a chart as PNG or SVG, point at it and use the buttons in its corner.")
        st.markdown("**Reproduce this**")
        st.code(command_line(me.source, run.config), "bash", wrap_lines=True)
        st.code(python_script(me.source, run.config), "python", wrap_lines=True)
