"""Apply a saved run to the uploaded files, or to the graph in use."""

from functools import partial

import streamlit as st

from drej_core.data.graph import Graph
from drej_core.readers.inputs import Upload
from drej_core.training.budget import run_cost
from drej_core.training.predict import Prediction, predict
from drej_core.training.run import Run
from drej_core.workers.task import Task
from session.tasks import on_demand, result_of
from views.your_graph.upload import uploaded_reading
from widgets.downloads import download
from widgets.messages import plain

_ROWS_SHOWN = 100


def prediction_panel(file: Upload, run: Run, in_use: Graph) -> None:
    st.header("Predict with this run", anchor=False)
    st.caption(
        "For new nodes or another graph, give its files under “Upload” and come back. It needs "
        "the run's feature columns; labels are optional."
    )
    reading, graphs = uploaded_reading(), {f"{in_use.name}, in use now": in_use}
    if reading.error is not None:
        st.warning("Your files cannot be read yet: see “Upload”.")
    elif reading.graph is not None and reading.graph is not in_use:
        graphs = {f"{reading.graph.name}, as uploaded": reading.graph} | graphs
    with st.container(horizontal=True):
        asked = [it for name, it in graphs.items() if st.button(plain(f"Predict for {name}"))]
    for graph in asked:
        st.session_state.pop("prediction", None)
        task = Task.private(predict, run, graph, cost=run_cost(graph, run.config))
        st.session_state.prediction = file, graph, result_of(task, "Predicting…")
    if kept := st.session_state.get("prediction"):
        made_from, graph, found = kept
        if made_from is file and graph in graphs.values():
            _show(graph, found)


def _show(graph: Graph, found: Prediction) -> None:
    from drej_core.export import tasks  # pandas would slow the page's first look

    sizes = ", ".join(f"{name} ({size:,})" for name, size in found.class_sizes.items())
    st.success(plain(f"Predicted for {graph.name}: {sizes}"))
    if found.notes:
        st.info("\n".join(f"- {plain(note)}" for note in found.notes))
    with st.container(horizontal=True):
        for kind in ("csv", "xlsx"):
            name = f"predictions.{kind}"
            make = on_demand(partial(tasks.new_predictions_task, graph, found, name))
            download(f"Predictions (.{kind})", name, make)
    shown = range(min(graph.num_nodes, _ROWS_SHOWN))
    st.dataframe(
        {
            "id": [graph.node_ids[node] for node in shown],
            "prediction": [found.class_names[found.predictions[node]] for node in shown],
            "probability": found.probabilities[shown].max(axis=1),
        },
        height=220,
        row_height=26,
    )
    if graph.num_nodes > _ROWS_SHOWN:
        st.caption(
            f"The first {_ROWS_SHOWN} of {graph.num_nodes:,} nodes. The files hold them all."
        )
