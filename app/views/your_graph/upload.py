"""Files in: preview them, and let the user correct the guessed columns."""

from collections.abc import Callable, Hashable
from dataclasses import asdict, replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.export.snippets import Source
from drej_core.paths import assets_folder
from drej_core.readers.inputs import NO_LABELS, Columns, Upload
from drej_core.readers.loading import load_graph
from widgets.controls import bound
from widgets.downloads import download
from widgets.messages import plain

if TYPE_CHECKING:
    from drej_core.readers.preview import Preview

T = TypeVar("T")
_PREVIEW_COLUMNS, _CHOOSABLE_FEATURES = 30, 60
_GRAPH_FILES = {".graphml", ".gexf", ".gml", ".npz"}


def upload_panel() -> tuple[Graph, Source] | None:
    left, right = st.columns(2)
    edges = left.file_uploader(
        "Edge table, or a graph file",
        help="A row for each edge (CSV, TSV, spaces, xlsx). Or GraphML, GEXF, GML or .npz.",
        key="edge-file",
    )
    nodes = right.file_uploader(
        "Node table",
        help="A row for each node: its id, its label (some may be empty) and any features.",
        key="node-file",
    )
    if edges is None:
        st.caption("No other visitor sees your files. To see the layout, start from these:")
        with st.container(horizontal=True):
            for name in ("edges.csv", "nodes.csv"):
                download(name, name, (assets_folder() / "templates" / name).read_bytes)
        return None

    from drej_core.readers.preview import preview  # pandas would slow the page's first look

    whole = _GRAPH_FILES & set(PurePath(edges.name.lower()).suffixes)
    uploads = {"source" if whole else "edges": edges} | ({"nodes": nodes} if nodes else {})
    files: dict[str, Any] = {role: Upload(it.name, it.getvalue()) for role, it in uploads.items()}
    identity = tuple(it.file_id for it in uploads.values())
    if st.session_state.get("columns", (None,))[0] != identity:
        st.session_state.columns = (identity, Columns())
    chosen: Columns = st.session_state.columns[1]

    seen = _remembered(
        "preview", (identity, chosen), lambda: preview(**files, chosen=chosen, rows=4)
    )
    _column_choices(
        seen, lambda **roles: st.session_state.update(columns=(identity, replace(chosen, **roles)))
    )
    keywords: dict[str, Any] = {
        "feature_columns" if role == "features" else f"{role}_column": name
        for role, name in asdict(chosen).items()
        if name is not None
    }
    graph = _remembered("upload", (identity, chosen), lambda: load_graph(**files, **keywords))
    return graph, {role: file.name for role, file in files.items()} | keywords


def _remembered(slot: str, key: Hashable, compute: Callable[[], T]) -> T:
    """The last result or refusal, kept in this tab: Streamlit's caches are shared by all."""
    if st.session_state.get(slot, (None,))[0] != key:
        try:
            with st.spinner("Reading…"):
                st.session_state[slot] = (key, compute(), None)
        except InputError as error:
            st.session_state[slot] = (key, None, str(error))
    _, result, refusal = st.session_state[slot]
    if refusal is not None:
        raise InputError(refusal)
    return result


def _column_choices(seen: "Preview", correct: Callable[..., None]) -> None:
    def choose(label: str, role: str, options: list[str]) -> None:
        value = getattr(seen.columns, role)
        st.selectbox(
            label,
            dict.fromkeys([*options, *([] if value is None else [value])]),
            format_func=lambda name: name or "(none)",
            **bound(f"column-{role}", value, lambda name: correct(**{role: name})),
        )

    for table in (seen.edges, seen.nodes):
        if table is None:
            continue
        names = list(table.head.columns)
        st.caption(plain(f"{table.name}: {table.num_rows:,} rows, {len(names):,} columns"))
        st.dataframe(
            table.head.iloc[:, :_PREVIEW_COLUMNS].map(lambda cell: str(cell)[:80]), row_height=26
        )
        with st.container(horizontal=True):
            if table is seen.edges:
                if not seen.ids_are_fixed:
                    choose("From", "source", names)
                    choose("To", "target", names)
                continue
            if not seen.ids_are_fixed:
                choose("Id", "id", names)
            choose("Label", "label", [*names, NO_LABELS])
        if table is seen.nodes:
            _feature_choice(seen, names, correct)


def _feature_choice(seen: "Preview", names: list[str], correct: Callable[..., None]) -> None:
    free = [name for name in names if name not in (seen.columns.id, seen.columns.label)]
    used = [name for name in seen.columns.features or () if name in free]
    if len(free) <= _CHOOSABLE_FEATURES:
        keywords = bound("column-features", used, lambda new: correct(features=tuple(new)))
        st.multiselect("Features", free, placeholder="None: the structure alone", **keywords)
        return

    def all_but(left_out: list[str]) -> None:
        correct(features=tuple(name for name in free if name not in left_out))

    unused = sorted(set(free) - set(used))
    label = f"Features: {len(used):,} columns, which is all but"
    st.multiselect(label, free, **bound("column-unused", unused, all_but))
