"""Files in. They and the user's choices live in one `Request`, which the widgets show and edit."""

from dataclasses import replace
from typing import Any

import streamlit as st

from drej_core.errors import InputError
from drej_core.paths import assets_folder
from drej_core.readers.options import COLUMN_OPTIONS, Options
from drej_core.readers.questions import AmbiguousInputError
from drej_core.readers.request import Reading, Request
from drej_core.workers.loading import reading_task
from session.belongings import OwnGraph
from session.tasks import result_of
from session.visitor import current_visitor
from views.your_graph.choices import column_choices, reading_options
from widgets.downloads import download
from widgets.messages import plain
from widgets.uploader import uploader


def upload_panel() -> Reading:
    """An empty Reading until there is a file."""
    request = _request()
    left, right = st.columns(2)
    with left:
        uploader(
            "Edge table, or a graph file",
            help="A row for each edge (CSV, TSV, spaces, xlsx, Parquet), or Matrix Market. Or a "
            "whole graph: GraphML, GEXF, GML, node-link JSON, .npz or .mat.",
            key="edges",
            file=request.edges,
            on_change=lambda file: _keep(Request(file, _request().nodes)),
        )
    with right:
        uploader(
            "Node table",
            help="A row for each node: its id, its label (some may be empty) and any features.",
            key="nodes",
            file=request.nodes,
            on_change=lambda file: _keep(Request(_request().edges, file)),
        )
    if request.edges is None:
        st.caption("No other visitor sees your files. To see the layout, start from these:")
        with st.container(horizontal=True):
            for name in ("edges.csv", "nodes.csv"):
                download(name, name, (assets_folder() / "templates" / name).read_bytes)
        return Reading()

    reading = _reading(request)
    with st.container(horizontal=True):
        with st.popover("Reading options", icon=":material/tune:"):
            reading_options(request.options, _choose)
            if problem := st.session_state.pop("bad-option", None):
                st.error(plain(problem))
        st.button(
            "Undo my choices",
            on_click=lambda: _keep(replace(request, options=Options())),
            disabled=not request.options.given,
        )
        st.button("Start again", on_click=_keep, args=(Request(),))
    column_choices(reading, _choose)
    return reading


def uploaded_reading() -> Reading:
    """Of the files that were given under “Upload”, for the page's other parts."""
    return Reading() if _request().edges is None else _reading(_request())


def uploaded_graph(reading: Reading) -> OwnGraph | None:
    if reading.graph is None:
        return None
    guessed = {COLUMN_OPTIONS[role]: it for role, it in vars(reading.columns).items() if it}
    return OwnGraph(reading.graph, reading.keywords, reading.keywords | guessed)


def refusal(error: InputError) -> None:
    """Where the files have two readings, a question with a button for each."""
    if not isinstance(error, AmbiguousInputError):
        st.error(plain(str(error)))
        return
    st.warning(plain(error.question), icon=":material/help:")
    for meaning, value in error.answers.items():
        st.button(plain(meaning), on_click=_choose, kwargs={error.option: value})


def _request() -> Request:
    """This tab's. A new tab starts with the browser's last."""
    return st.session_state.setdefault("request", current_visitor().belongings.files)


def _keep(request: Request) -> None:
    st.session_state.request = current_visitor().belongings.files = request
    st.session_state.pop("reading", None)


def _reading(request: Request) -> Reading:
    """Kept in this tab: Streamlit's caches are shared by all."""
    if "reading" not in st.session_state:
        task = reading_task(request, current_visitor().owner)
        st.session_state.reading = result_of(task, "Reading…")
    return st.session_state.reading


def _choose(**keywords: Any) -> None:
    try:
        _keep(_request().choosing(**keywords))
    except InputError as error:
        st.session_state["bad-option"] = str(error)
