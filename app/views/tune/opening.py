"""A cell's visit to the Playground, from which the tuner comes back as it was."""

import streamlit as st

from drej_core.sweeps.tuner.search import SHORTENED, base_config
from drej_core.training.config import Config
from session.visitor import Visitor

_SLOT = "set-by-the-tuner"


def open_in_playground(visitor: Visitor, cell: Config) -> None:
    own = base_config(visitor.graph, visitor.config, full_runs=True)
    visitor.belongings.choices[_SLOT] = {
        name: (getattr(cell, name), getattr(own, name))
        for name in (*SHORTENED, "kernel_weights", "rejection")
    }
    visitor.use_config(cell)
    st.switch_page("views/playground/page.py")


def restore_own_settings(visitor: Visitor) -> None:
    """Or what the tuner chose for that cell would count as the visitor's choice for every cell."""
    lent, config = visitor.belongings.choices.pop(_SLOT, {}), visitor.config
    if own := {
        name: was for name, (its, was) in lent.items() if getattr(config, name) == its != was
    }:
        visitor.change(**own)
        st.rerun()  # so that the link follows
