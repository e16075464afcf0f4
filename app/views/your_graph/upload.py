"""Files in. They and the user's choices live in one `Request`, which the widgets show and edit."""

from dataclasses import replace
from typing import Any

import streamlit as st

from drej_core.errors import InputError
from drej_core.paths import assets_folder
from drej_core.readers.inputs import Upload
from drej_core.readers.options import Options
from drej_core.readers.questions import AmbiguousInputError
from drej_core.readers.request import Reading, Request, read
from views.your_graph.choices import column_choices, reading_options
from widgets.downloads import download
from widgets.messages import plain


def upload_panel() -> Reading:
    """An empty Reading until there is a file."""
    request = _request()
    left, right = st.columns(2)
    left.file_uploader(
        "Edge table, or a graph file",
        help="A row for each edge (CSV, TSV, spaces, xlsx, Parquet), or Matrix Market. Or a whole "
        "graph: GraphML, GEXF, GML, node-link JSON, .npz or .mat.",
        key=_uploader_key("edges"),
        on_change=_take_edges,
    )
    right.file_uploader(
        "Node table",
        help="A row for each node: its id, its label (some may be empty) and any features.",
        key=_uploader_key("nodes"),
        on_change=lambda: _keep(Request(_request().edges, _uploaded("nodes"))),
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
        st.button("Start again", on_click=_forget)
    column_choices(reading, _choose)
    return reading


def refusal(error: InputError) -> None:
    """Where the files have two readings, a question with a button for each."""
    if not isinstance(error, AmbiguousInputError):
        st.error(plain(str(error)))
        return
    st.warning(plain(error.question), icon=":material/help:")
    for meaning, value in error.answers.items():
        st.button(plain(meaning), on_click=_choose, kwargs={error.option: value})


def _request() -> Request:
    return st.session_state.get("request", Request())


def _keep(request: Request) -> None:
    st.session_state.request = request
    st.session_state.pop("reading", None)


def _reading(request: Request) -> Reading:
    """Kept in this tab: Streamlit's caches are shared by all."""
    if "reading" not in st.session_state:
        with st.spinner("Reading…"):
            st.session_state.reading = read(request)
    return st.session_state.reading


def _choose(**keywords: Any) -> None:
    try:
        _keep(_request().choosing(**keywords))
    except InputError as error:
        st.session_state["bad-option"] = str(error)


def _uploader_key(part: str) -> str:
    """Only a new key empties an uploader."""
    return f"{part}-file-{st.session_state.get('fresh-starts', 0)}"


def _uploaded(part: str) -> Upload | None:
    file = st.session_state.get(_uploader_key(part))
    return None if file is None else Upload(file.name, file.getvalue())


def _take_edges() -> None:
    """A node table that its uploader no longer shows belonged to the edges before."""
    _keep(Request(_uploaded("edges"), _uploaded("nodes")))


def _forget() -> None:
    _keep(Request())
    st.session_state["fresh-starts"] = st.session_state.get("fresh-starts", 0) + 1
