"""The controls that only the Over-smoothing page has."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from drej_core.errors import InputError
from drej_core.nn.catalogue import MODELS
from drej_core.nn.recipes import RECIPES
from drej_core.training.config import SETTINGS, Config
from session.visitor import Visitor, current_visitor
from views.oversmoothing.depth import DEPTHS, depth_configs
from widgets.bound import bound
from widgets.controls import rates_control
from widgets.messages import plain

_DEEP_GCN = Config(model="gcn", layers=32)
_EXAMPLES = {
    "Deep GCN on Communities": ("communities", _DEEP_GCN),
    "The same with RM": ("communities", _DEEP_GCN.but(rejection=True)),
    "Deep GCN on Cora, paper recipe": ("cora", _DEEP_GCN.but(recipe="paper")),
}


def graph_buttons(traits: Mapping[str, str]) -> None:
    """For each data set's name, what it is worth seeing for."""
    visitor = current_visitor()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Compare:", width="content")
        for name, trait in traits.items():
            st.button(
                f"{name.capitalize()} {trait}",
                on_click=visitor.choose_dataset,
                args=(name,),
                disabled=name == visitor.dataset,
            )


def example_buttons(visitor: Visitor) -> None:
    def load(dataset: str, config: Config) -> None:
        if dataset != visitor.dataset:
            visitor.choose_dataset(dataset)
        visitor.use_config(config)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Examples:", width="content")
        for title, scene in _EXAMPLES.items():
            st.button(
                title,
                on_click=load,
                args=scene,
                disabled=scene == (visitor.dataset, visitor.config),
            )


def _depth_rates(visitor: Visitor) -> tuple:
    """Apart from the scene's, so that the plot starts from plain neighbours."""
    spec, rates = SETTINGS["dilations"], st.session_state.get("depth-rates", (1,))

    def change(new: Any) -> None:
        try:
            st.session_state["depth-rates"] = spec.check("dilations", new)
        except InputError as error:
            visitor.notices.append(str(error))

    rates_control(spec.label, value=rates, on_change=change, help=plain(spec.help), key="depth-set")
    return rates


def depth_controls(visitor: Visitor) -> tuple[list[Config], int]:
    """The configs to compare, and the number of seeds."""
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        models = st.multiselect(
            "Models, each with RM on and off",
            [name for name, entry in MODELS.items() if entry.passes_messages],
            ["graphdrej"],
            format_func=lambda name: MODELS[name].label,
            max_selections=4,
            key="depth-models",
            persist_state="session",
            width=400,
        )
        rates = _depth_rates(visitor)
        bound(
            st.segmented_control,
            "Recipe",
            options=RECIPES,
            required=True,
            help=plain(SETTINGS["recipe"].help),
            key="depth-recipe",
            value=visitor.config.recipe,
            on_change=lambda name: visitor.change(recipe=name),
        )
        deepest = st.selectbox(
            "Deepest", DEPTHS[:1:-1], key="depth-deepest", persist_state="session", width=100
        )
        seeds = st.number_input(
            "Seeds", 1, 10, 3, key="depth-seeds", persist_state="session", width=130
        )
    configs = depth_configs(visitor.config, models, [depth for depth in DEPTHS if depth <= deepest])
    return [config.but(dilations=rates) for config in configs], seeds
