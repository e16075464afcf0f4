"""The paper's three claims, and what the rerun makes of each."""

from typing import Literal

import streamlit as st

from drej_core.nn.recipes import RECIPES
from drej_core.paper import plan
from drej_core.paper.results import Results, stored_results
from drej_core.paper.verdicts import CLAIMS, Outcome, verdicts
from widgets.messages import plain

_BADGES: dict[Outcome, tuple[Literal["green", "red", "orange", "gray"], str]] = {
    Outcome.HOLDS: ("green", ":material/check:"),
    Outcome.FAILS: ("red", ":material/close:"),
    Outcome.CLOSE: ("orange", ":material/balance:"),
    Outcome.UNMEASURED: ("gray", ":material/remove:"),
}


def verdict_summary(results: Results | None = None) -> None:
    """A card for each claim. By default from the stored results."""
    judged = verdicts(results or stored_results())
    columns = st.columns(len(CLAIMS), border=True)
    for column, (question, claim) in zip(columns, CLAIMS.items(), strict=True):
        with column, st.container(key=f"verdict-{question}", gap="xsmall"):
            st.markdown(f"**{question}. {claim}**")
            for verdict in (it for it in judged if it.question == question):
                colour, icon = _BADGES[verdict.outcome]
                badge = f":{colour}-badge[{icon} {verdict.outcome.capitalize()}]"
                reason = f":small[{plain(verdict.reason)}]"
                st.markdown(f"{badge} under the `{verdict.recipe}` recipe  \n{reason}")
    recipes = " ".join(f"`{name}`: {RECIPES[name].sentence}" for name in plan.RECIPES)
    st.caption(f"A recipe applies to every model alike. {recipes}")
