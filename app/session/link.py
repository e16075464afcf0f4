"""The URL shows the visitor's scene and place. It is read only when someone arrives by it.

At any other time it may be older than the scene: a request carries the URL that it left with.
"""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from drej_core.data.named import DATASETS
from drej_core.errors import InputError
from drej_core.lesson.examples import WORKS
from drej_core.settings import as_text
from drej_core.training.config import SETTINGS, Config
from session.visitor import OWN_GRAPH, PIN_LETTERS, Settings, Visitor

_ALWAYS_SHOWN = ("model", "layers", "dilations", "rejection", "seed")
_PIN_NAMES = [f"{letter}.{name}" for letter in PIN_LETTERS for name in SETTINGS]
_SCENE_NAMES = {"dataset", "graph", "node", *SETTINGS, *_PIN_NAMES}
_PAGES_WITHOUT_SCENE = ("lesson", "by-hand", "paper")


def read(visitor: Visitor, page: str) -> None:
    """Note the page, and follow the URL after a link, a reload, or back or forward."""
    context, is_new = get_script_run_ctx(), visitor.page is None
    if is_new or (context is not None and context.is_history_navigation):
        params = st.query_params.to_dict()
        scene = {name: params.pop(name) for name in _SCENE_NAMES & params.keys()}
        if is_new and page in _PAGES_WITHOUT_SCENE:
            scene = scene or visitor.belongings.last_scene
        if scene:
            _adopt(visitor, scene)
        elif is_new and not page:  # the first screen
            visitor.show(WORKS)
        visitor.places[page] = params
    visitor.page = page


def write(visitor: Visitor) -> None:
    """Always, as only the browser knows its URL. It adds no equal entry to its history."""
    scene = visitor.belongings.last_scene = _params(visitor)
    shown = {} if visitor.page in _PAGES_WITHOUT_SCENE else scene
    st.query_params.from_dict(shown | visitor.place)


def _params(visitor: Visitor) -> dict[str, str]:
    config, params = visitor.config, {"dataset": visitor.dataset}
    if own := visitor.own_in_use:
        params["graph"] = own.tag
    for name in (*filter(config.reads, _ALWAYS_SHOWN), *config.changes()):
        params[name] = as_text(getattr(config, name))
    if visitor.node_id is not None:
        params["node"] = visitor.node_id
    for letter, pin in visitor.pinned.items():
        for name in ("model", *pin.changes()):
            params[f"{letter}.{name}"] = as_text(getattr(pin, name))
    return params


def _adopt(visitor: Visitor, params: dict[str, str]) -> None:
    visitor.choose_dataset(_dataset(visitor, params))
    visitor.node_id = params.get("node")
    visitor.settings, problems = _settings(params)
    visitor.notices += [f"In the link, {it} The default is used instead." for it in problems]
    visitor.pins = {}
    for letter in PIN_LETTERS:
        settings, problems = _settings(params, f"{letter}.")
        if problems:  # with a default in its place, the pin would be another run
            visitor.notices.append(f"In the link's pin {letter}, {problems[0]} It is left out.")
        elif settings:
            visitor.pins[letter] = settings


def _dataset(visitor: Visitor, params: dict[str, str]) -> str:
    dataset = params.get("dataset", "cora").lower()
    if dataset in DATASETS:
        return dataset
    if dataset != OWN_GRAPH:
        problem = f"The link names no known data set (“{dataset[:40]}”)"
    else:
        for own in filter(None, (visitor.own, *visitor.belongings.graphs)):
            if params.get("graph", own.tag) == own.tag:
                visitor.chosen_own = own
                return OWN_GRAPH
        problem = "This link was made on an uploaded graph, which it does not carry"
    visitor.notices.append(f"{problem}, so this is Cora.")
    return "cora"


def _settings(params: dict[str, str], prefix: str = "") -> tuple[Settings, list[str]]:
    """Those that hold, and what is wrong with the others."""
    settings: Settings = {}
    problems = {}
    names = [name for name in SETTINGS if prefix + name in params]
    for name in names * 2:  # one may hold only once a later one is set, as hidden with heads
        try:
            tried = settings | {name: SETTINGS[name].check(name, params[prefix + name])}
            Config(**tried)
        except InputError as error:
            problems[name] = str(error)
        else:
            settings = tried
    return settings, [problem for name, problem in problems.items() if name not in settings]
