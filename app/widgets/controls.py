"""The bar of controls at the top of a page. Every widget derives from a `Setting`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from drej_core.data.graph import Graph
from drej_core.data.named import DATASETS
from drej_core.nn.catalogue import MODELS
from drej_core.sweeps.presets import presets
from drej_core.training.config import SETTINGS
from session import link
from session.visitor import OWN_GRAPH, Visitor, current_visitor
from widgets.messages import plain

MAIN_SETTINGS = ("model", "layers", "dilations", "rejection")
_DEPTHS = (*range(1, 11), 12, 16, 20, 24, 32, 48, 64, 96, 128)


def bound(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Keywords that make a widget show `value` and report a change, whoever else changes it."""
    # An equal value, if written, goes to the browser: over a newer click, and over typed text.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {
        "key": key,
        "on_change": lambda: on_change(st.session_state[key]),
        "persist_state": "session",  # so Streamlit sends the value until the browser reports one
    }


def scene_bar(shown: Sequence[str] = MAIN_SETTINGS, hidden: Sequence[str] = ()) -> Graph:
    """The data set, the `shown` settings, and the rest but `hidden` folded away."""
    visitor = current_visitor()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium", key="scene-bar"):
        _dataset(visitor)
        for name in shown:
            _MAIN_WIDGETS[name](visitor)
        more = st.popover("More", icon=":material/tune:", key="more", on_change="rerun")
        if more.open:
            with more:
                _more(visitor, [name for name in MAIN_SETTINGS if name not in shown], hidden)
    notices = st.container()  # always there, so that what follows keeps its place and its zoom
    try:
        graph = visitor.graph
        if visitor.node_id is not None and visitor.node is None:
            visitor.notices.append(f"This graph has no node “{visitor.node_id[:40]}”.")
            visitor.node_id = None
    finally:
        link.write()
        _show_notices(visitor, notices)
    return graph


def _show_notices(visitor: Visitor, place: Any) -> None:
    """A notice stays until the scene changes, so that a run's end does not wipe it unread."""
    scene = (visitor.dataset, visitor.config)
    if visitor.notices:
        st.session_state.notices, visitor.notices = (scene, visitor.notices), []
    about, notices = st.session_state.get("notices", (None, []))
    if about != scene:
        st.session_state.pop("notices", None)
    elif notices:
        place.warning(plain("\n".join(notices)))


def _setting(visitor: Visitor, name: str, prefix: str = "bar") -> dict[str, Any]:
    value, spec = getattr(visitor.config, name), SETTINGS[name]
    value = list(value) if isinstance(value, tuple) else value

    def change(new: Any) -> None:
        if new != [] and (new is not None or spec.default is None):
            visitor.change(**{name: new})

    keywords = {
        "label": spec.label,
        "help": plain(spec.help),
        "disabled": not visitor.config.reads(name),
    }
    return keywords | bound(f"{prefix}-{name}", value, change)


def _dataset(visitor: Visitor) -> None:
    names = {name: name.capitalize() for name in DATASETS}
    if visitor.own_graph is not None:
        names[OWN_GRAPH] = f"Yours: {visitor.own_graph.name}"
    st.selectbox(
        "Data set",
        names,
        format_func=names.__getitem__,
        help=DATASETS.get(visitor.dataset, "The graph from the page “Your graph”."),
        width=160,
        **bound("bar-dataset", visitor.dataset, visitor.choose_dataset),
    )


def _model(visitor: Visitor) -> None:
    entry = MODELS[visitor.config.model]
    keywords = _setting(visitor, "model")
    keywords["help"] = f"{entry.sentence} ({entry.reference})"
    st.selectbox(options=MODELS, format_func=lambda name: MODELS[name].label, width=170, **keywords)


def _layers(visitor: Visitor) -> None:
    depths = sorted({*_DEPTHS, visitor.config.layers})
    st.select_slider(options=depths, width=250, **_setting(visitor, "layers"))


def _dilations(visitor: Visitor) -> None:
    rates = sorted({1, 2, 3, 4, *visitor.config.dilations})
    st.segmented_control(options=rates, selection_mode="multi", **_setting(visitor, "dilations"))


def _rejection(visitor: Visitor) -> None:
    st.toggle(**_setting(visitor, "rejection"))


_MAIN_WIDGETS = {
    "model": _model,
    "layers": _layers,
    "dilations": _dilations,
    "rejection": _rejection,
}


def _more(visitor: Visitor, main_not_shown: Sequence[str], hidden: Sequence[str]) -> None:
    if tuned := {it.config.describe(): it for it in presets(visitor.dataset)}:
        st.selectbox(
            "Tuned settings",
            tuned,
            placeholder="The best found on validation, for each model",
            **bound(
                "preset",
                None,
                lambda name: visitor.use_config(tuned[name].config) if name else None,
            ),
        )
    in_bar = {"model", "rejection"} - set(main_not_shown)
    names = [n for n in SETTINGS if visitor.config.reads(n) and n not in in_bar and n not in hidden]
    with st.container(horizontal=True, width=560):
        for name in names:
            spec, keywords = SETTINGS[name], _setting(visitor, name, "more")
            keywords["width"] = 170
            if spec.kind is str:
                st.selectbox(options=spec.choices, **keywords)
            elif spec.kind is bool:
                st.toggle(**keywords)
            elif spec.kind is tuple:
                st.multiselect(options=range(1, int(spec.high) + 1), **keywords)
            else:
                number = partial(st.number_input, placeholder="default", value=None, **keywords)
                fraction = {"step": 0.01, "format": "%g"} if spec.kind is float else {}
                number(min_value=spec.kind(spec.low), max_value=spec.kind(spec.high), **fraction)
    st.button("Reset all", on_click=visitor.settings.clear)


def node_box(key: str = "node") -> None:
    """A node chosen by its id."""
    visitor = current_visitor()

    def choose(text: str) -> None:
        visitor.node_id = text if text in visitor.graph.index_of else text.strip() or None
        st.rerun()  # the whole page, also from inside a fragment

    st.text_input(
        "Node id",
        placeholder="Node id",
        label_visibility="collapsed",
        width=110,
        **bound(key, visitor.node_id or "", choose),
    )
