"""The bar of controls at the top of a page. Every widget derives from a `Setting`."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from drej_core.data.graph import Graph
from drej_core.data.named import DATASETS
from drej_core.nn.catalogue import MODELS
from drej_core.settings import AUTO, as_text, is_schedule
from drej_core.sweeps.presets import presets
from drej_core.training.config import SETTINGS
from session.notices import show_notices
from session.visitor import OWN_GRAPH, Visitor, current_visitor
from widgets import browser
from widgets.bound import bound, redraw
from widgets.messages import plain

MAIN_SETTINGS = ("model", "layers", "dilations", "rejection")
_FIRST_SCHEDULE = "1/2/4"
_RING_SIZES = ("16", "32", "64")
_DEPTHS = (*range(1, 11), 12, 16, 20, 24, 32, 48, 64, 96, 128)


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
    if visitor.node_id is not None and visitor.node is None:
        visitor.notices.append(f"This graph has no node “{visitor.node_id[:40]}”.")
        visitor.node_id = None
        st.rerun()
    show_notices()
    return visitor.graph


def _setting(visitor: Visitor, name: str, **others: Any) -> dict[str, Any]:
    """The keywords of `bound`."""
    spec = SETTINGS[name]
    return {
        "label": spec.label,
        "help": plain(spec.help),
        "disabled": not visitor.config.reads(name),
        "key": f"bar-{name}",
        "value": getattr(visitor.config, name),
        "on_change": lambda new: visitor.change(**{name: new}),
        **others,
    }


def _dataset(visitor: Visitor) -> None:
    names = {name: name.capitalize() for name in DATASETS}
    if visitor.own is not None:
        names[OWN_GRAPH] = f"Yours: {visitor.own.graph.name}"
    bound(
        st.selectbox,
        "Data set",
        options=names,
        format_func=names.__getitem__,
        help=DATASETS.get(visitor.dataset, "The graph from the page “Your graph”."),
        width=160,
        key="bar-dataset",
        value=visitor.dataset,
        on_change=visitor.choose_dataset,
    )


def _model(visitor: Visitor) -> None:
    labels, entry = {name: it.label for name, it in MODELS.items()}, visitor.config.entry
    keywords = _setting(visitor, "model", help=f"{entry.sentence} ({entry.reference})")
    bound(st.selectbox, options=labels, format_func=labels.get, width=170, **keywords)


def _layers(visitor: Visitor) -> None:
    depths = sorted({*_DEPTHS, visitor.config.layers})
    bound(st.select_slider, options=depths, width=250, **_setting(visitor, "layers"))
    browser.mount("stops", {"label": SETTINGS["layers"].label, "stops": depths}, "depth")


def _dilations(visitor: Visitor) -> None:
    rates_control(**_setting(visitor, "dilations"))


def rates_control(
    label: str, *, value: tuple, on_change: Callable[[Any], None], help: str, **keywords: Any
) -> None:
    """Buttons for a γ set, of which the last starts a schedule. That is then typed."""
    if is_schedule(value):
        hint = f"{help} Type a set, such as 1,2, to get the buttons back."
        keywords |= {"value": as_text(value), "on_change": on_change, "help": hint}
        bound(st.text_input, "γ schedule", width=170, **keywords)
        return
    bound(
        st.segmented_control,
        label,
        options=[*sorted({1, 2, 3, 4, *value}), _FIRST_SCHEDULE],
        selection_mode="multi",
        value=list(value),
        on_change=lambda new: on_change(_FIRST_SCHEDULE if _FIRST_SCHEDULE in new else new),
        help=f"{help} The last button starts one that you can edit.",
        **keywords,
    )


def _rejection(visitor: Visitor) -> None:
    bound(st.toggle, **_setting(visitor, "rejection"))


_MAIN_WIDGETS = {
    "model": _model,
    "layers": _layers,
    "dilations": _dilations,
    "rejection": _rejection,
}


def _more(visitor: Visitor, main_not_shown: Sequence[str], hidden: Sequence[str]) -> None:
    if tuned := {it.config.describe(): it for it in presets(visitor.dataset)}:
        bound(
            st.selectbox,
            "Tuned settings",
            options=tuned,
            placeholder="The best found on validation, for each model",
            key="preset",
            value=None,
            on_change=lambda name: visitor.use_config(tuned[name].config),
        )
    in_bar = {"model", "rejection"} - set(main_not_shown)
    names = [n for n in SETTINGS if visitor.config.reads(n) and n not in in_bar and n not in hidden]
    with st.container(horizontal=True, width=560):
        for name in names:
            _folded_setting(visitor, name)

    def reset() -> None:
        visitor.settings = {}
        for name in names:
            redraw(f"more-{name}")

    st.button("Reset all", on_click=reset)


def _folded_setting(visitor: Visitor, name: str) -> None:
    spec, keywords = SETTINGS[name], _setting(visitor, name, key=f"more-{name}", width=170)
    optional: dict[str, Any] = {"clearable": spec.default is None, "placeholder": "default"}
    if spec.default == AUTO:
        keywords["value"] = as_text(keywords["value"])
        offered = dict.fromkeys([*spec.words, *_RING_SIZES, keywords["value"]])
        bound(st.selectbox, options=list(offered), accept_new_options=True, **keywords)
    elif spec.kind is str:
        bound(st.selectbox, options=list(spec.choices), **optional, **keywords)
    elif spec.kind is bool:
        bound(st.toggle, **keywords)
    elif spec.kind in (int, float):
        keywords |= {"min_value": spec.kind(spec.low), "max_value": spec.kind(spec.high)}
        keywords |= {"step": 0.01, "format": "%g"} if spec.kind is float else {}
        bound(st.number_input, **optional, **keywords)
    else:  # typed as in a link
        keywords["value"] = as_text(keywords["value"])
        bound(st.text_input, **keywords)


def node_box(key: str = "node") -> None:
    """A node chosen by its id."""
    visitor = current_visitor()

    def choose(text: str) -> None:
        visitor.node_id = text if text in visitor.graph.index_of else text.strip() or None
        st.rerun()  # the whole page, also from inside a fragment

    bound(
        st.text_input,
        "Node id",
        placeholder="Node id",
        label_visibility="collapsed",
        width=110,
        key=key,
        value=visitor.node_id or "",
        on_change=choose,
    )
