"""The bar of controls at the top of a page. Every widget derives from a `Setting`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from drej_core.data.graph import Graph
from drej_core.data.loading import DATASETS
from drej_core.experiments.presets import presets
from drej_core.models.catalogue import MODELS
from drej_core.training.config import SETTINGS
from ui import link
from ui.messages import plain
from ui.visitor import OWN_GRAPH, Visitor, visitor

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
    me = visitor()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium", key="scene-bar"):
        _dataset(me)
        for name in shown:
            _MAIN_WIDGETS[name](me)
        more = st.popover("More", icon=":material/tune:", key="more", on_change="rerun")
        if more.open:
            with more:
                _more(me, [name for name in MAIN_SETTINGS if name not in shown], hidden)
    notices = st.container()  # always there, so that what follows keeps its place and its zoom
    try:
        graph = me.graph
        if me.node_id is not None and me.node is None:
            me.notices.append(f"This graph has no node “{me.node_id[:40]}”.")
            me.node_id = None
    finally:
        link.write()
        _show_notices(me, notices)
    return graph


def _show_notices(me: Visitor, place: Any) -> None:
    """A notice stays until the scene changes, so that a run's end does not wipe it unread."""
    scene = (me.dataset, me.config)
    if me.notices:
        st.session_state.notices, me.notices = (scene, me.notices), []
    about, notices = st.session_state.get("notices", (None, []))
    if about != scene:
        st.session_state.pop("notices", None)
    elif notices:
        place.warning(plain("\n".join(notices)))


def _setting(me: Visitor, name: str, prefix: str = "bar") -> dict[str, Any]:
    value, spec = getattr(me.config, name), SETTINGS[name]
    value = list(value) if isinstance(value, tuple) else value

    def change(new: Any) -> None:
        if new != [] and (new is not None or spec.default is None):
            me.change(**{name: new})

    keywords = {
        "label": spec.label,
        "help": plain(spec.help),
        "disabled": not me.config.reads(name),
    }
    return keywords | bound(f"{prefix}-{name}", value, change)


def _dataset(me: Visitor) -> None:
    names = {name: name.capitalize() for name in DATASETS}
    if me.own_graph is not None:
        names[OWN_GRAPH] = f"Yours: {me.own_graph.name}"
    st.selectbox(
        "Data set",
        names,
        format_func=names.__getitem__,
        help=DATASETS.get(me.dataset, "The graph from the page “Your graph”."),
        width=160,
        **bound("bar-dataset", me.dataset, me.choose_dataset),
    )


def _model(me: Visitor) -> None:
    entry = MODELS[me.config.model]
    keywords = _setting(me, "model")
    keywords["help"] = f"{entry.sentence} ({entry.reference})"
    st.selectbox(options=MODELS, format_func=lambda name: MODELS[name].label, width=170, **keywords)


def _layers(me: Visitor) -> None:
    depths = sorted({*_DEPTHS, me.config.layers})
    st.select_slider(options=depths, width=250, **_setting(me, "layers"))


def _dilations(me: Visitor) -> None:
    rates = sorted({1, 2, 3, 4, *me.config.dilations})
    st.segmented_control(options=rates, selection_mode="multi", **_setting(me, "dilations"))


def _rejection(me: Visitor) -> None:
    st.toggle(**_setting(me, "rejection"))


_MAIN_WIDGETS = {
    "model": _model,
    "layers": _layers,
    "dilations": _dilations,
    "rejection": _rejection,
}


def _more(me: Visitor, main_not_shown: Sequence[str], hidden: Sequence[str]) -> None:
    if tuned := {it.config.describe(): it for it in presets(me.dataset)}:
        st.selectbox(
            "Tuned settings",
            tuned,
            placeholder="The best found on validation, for each model",
            **bound(
                "preset", None, lambda name: me.use_config(tuned[name].config) if name else None
            ),
        )
    in_bar = {"model", "rejection"} - set(main_not_shown)
    names = [n for n in SETTINGS if me.config.reads(n) and n not in in_bar and n not in hidden]
    with st.container(horizontal=True, width=560):
        for name in names:
            spec, keywords = SETTINGS[name], _setting(me, name, "more")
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
    st.button("Reset all", on_click=me.settings.clear)


def node_box(key: str = "node") -> None:
    """A node chosen by its id."""
    me = visitor()

    def choose(text: str) -> None:
        me.node_id = text if text in me.graph.index_of else text.strip() or None
        st.rerun()  # the whole page, also from inside a fragment

    st.text_input(
        "Node id",
        placeholder="Node id",
        label_visibility="collapsed",
        width=110,
        **bound(key, me.node_id or "", choose),
    )
