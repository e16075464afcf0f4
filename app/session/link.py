"""The URL holds the scene: the data set, the settings and the chosen node."""

import time

import streamlit as st

from drej_core.data.named import DATASETS
from drej_core.errors import InputError
from drej_core.settings import as_text
from drej_core.training.config import SETTINGS, Config
from session.visitor import OWN_GRAPH, Visitor, current_visitor

_ALWAYS_SHOWN = ("model", "layers", "dilations", "rejection", "seed")
_NAMES = ("dataset", *SETTINGS, "node")
_ECHO_SECONDS = 1.0


def follow() -> None:
    """Take the scene from the URL if a link, or back or forward, has changed it."""
    found = _in_url()
    written, replaced, when = st.session_state.get("link", (None, None, 0.0))
    # A quick second click reaches the server with the URL from before the first.
    echo = found == replaced and time.monotonic() - when < _ECHO_SECONDS
    visitor = current_visitor()
    untouched = written is None or written == _params(visitor)
    if found and found != written and untouched and not echo:
        _adopt(visitor, found)
        st.session_state.link = (_params(visitor), None, 0.0)


def write() -> None:
    found, wanted = _in_url(), _params(current_visitor())
    if found != wanted:
        others = {name: it for name, it in st.query_params.items() if name not in _NAMES}
        st.query_params.from_dict(wanted | others)
        st.session_state.link = (wanted, found, time.monotonic())


def _in_url() -> dict[str, str]:
    return {name: value for name, value in st.query_params.items() if name in _NAMES}


def _params(visitor: Visitor) -> dict[str, str]:
    config = visitor.config
    names = dict.fromkeys([*filter(config.reads, _ALWAYS_SHOWN), *config.changes()])
    params = {"dataset": visitor.dataset} | {name: as_text(getattr(config, name)) for name in names}
    return params if visitor.node_id is None else params | {"node": visitor.node_id}


def _adopt(visitor: Visitor, params: dict[str, str]) -> None:
    dataset = params.get("dataset", "cora").lower()
    if dataset == OWN_GRAPH and visitor.own_graph is None:
        visitor.notices.append("This link was made on an uploaded graph, which it does not carry.")
        dataset = "cora"
    elif dataset != OWN_GRAPH and dataset not in DATASETS:
        visitor.notices.append(
            f"The link names no known data set (“{dataset[:40]}”), so this is Cora."
        )
        dataset = "cora"
    visitor.dataset, visitor.node_id, visitor.settings = dataset, params.get("node"), {}
    for name in filter(params.__contains__, SETTINGS):
        try:
            settings = visitor.settings | {name: SETTINGS[name].check(name, params[name])}
            Config(**settings)
        except InputError as error:
            visitor.notices.append(f"In the link, {error} The default is used instead.")
        else:
            visitor.settings = settings
