"""Reopen a saved run, or predict with it."""

import streamlit as st

from drej_core.data.builtin import BUILT_IN
from drej_core.data.named import load_named
from drej_core.nn.catalogue import MODELS
from drej_core.training.config import METRICS
from drej_core.training.provenance import another_graph
from drej_core.training.run import Run
from drej_core.workers.loading import opening_task
from session.belongings import OwnGraph
from session.tasks import result_of
from session.visitor import OWN_GRAPH, Visitor
from views.your_graph.prediction import prediction_panel
from widgets.messages import plain
from widgets.uploader import uploader


def saved_run_panel(visitor: Visitor) -> None:
    kept = visitor.belongings
    uploader(
        "A saved run",
        help="From “Export” in the Playground.",
        key="run",
        file=kept.run_file,
        on_change=lambda file: setattr(kept, "run_file", file),
    )
    if kept.run_file is None:
        st.caption(
            "A saved run holds no graph. Load yours too, to reopen the run on it or to predict."
        )
        return
    run = _opened(kept.run_file.data, visitor)
    score = f"test {METRICS[run.metric]} {run.test_score:.1%}, on a {run.split_kind} split"
    st.success(plain(f"{run.config.describe()}: {score}"))
    _offer_to_open(run, visitor)
    prediction_panel(kept.run_file, run, visitor.graph)


def _offer_to_open(run: Run, visitor: Visitor) -> None:
    if (home := _graph_of(run, visitor)) is None:
        st.info(plain(f"{another_graph(run, visitor.graph)} To open the run, load its graph."))
        return
    if run.config.plugin_version != MODELS[run.config.model].version:
        st.warning("Its plug-in has been edited since, so the Playground will train it again.")
    if st.button("Open in the Playground", type="primary"):
        if isinstance(home, OwnGraph):
            visitor.chosen_own, home = home, OWN_GRAPH
        visitor.choose_dataset(home)
        visitor.use_config(run.config)
        visitor.open_run(run)
        st.switch_page("views/playground/page.py")


def _opened(data: bytes, visitor: Visitor) -> Run:
    """Kept in this tab: Streamlit's caches are shared by all."""
    source, run = st.session_state.get("opened-run", (None, None))
    if source is not data or run.config.model not in MODELS:
        run = result_of(opening_task(data, visitor.owner), "Opening…")
        st.session_state["opened-run"] = data, run
    return run


def _graph_of(run: Run, visitor: Visitor) -> str | OwnGraph | None:
    """Among those that need no download."""
    for own in filter(None, (visitor.own, *visitor.belongings.graphs)):
        if own.graph.data_fingerprint == run.graph_fingerprint:
            return own
    for name in (visitor.dataset, *BUILT_IN):
        if name != OWN_GRAPH and load_named(name).data_fingerprint == run.graph_fingerprint:
            return name
    return None
