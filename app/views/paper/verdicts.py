"""The paper's three claims, and what the rerun makes of each."""

import streamlit as st

from drej_core.nn.recipes import RECIPES
from drej_core.paper.results import Results, stored_results
from drej_core.paper.verdicts import CLAIMS, Outcome, verdicts
from widgets.messages import plain

TOPICS = {"Q1": "Beats the baselines", "Q2": "Rescues depth", "Q3": "Kernels help"}
_ICONS = {
    Outcome.HOLDS: ":material/check:",
    Outcome.FAILS: ":material/close:",
    Outcome.CLOSE: ":material/balance:",
    Outcome.UNMEASURED: ":material/remove:",
}


def verdict_summary(results: Results | None = None) -> None:
    """A card for each claim, with the reasons a click away. By default from the stored results."""
    judged = verdicts(results or stored_results())
    columns = st.columns(len(CLAIMS), border=True)
    for column, (question, claim) in zip(columns, CLAIMS.items(), strict=True):
        with column, st.container(key=f"verdict-{question}", gap="xxsmall"):
            st.markdown(claim)
            for verdict in (it for it in judged if it.question == question):
                outcome = f"**{verdict.outcome.capitalize()}** under the {verdict.recipe} recipe"
                with st.popover(outcome, icon=_ICONS[verdict.outcome], type="tertiary"):
                    st.markdown(plain(verdict.reason))
                    st.caption(f"This recipe: {RECIPES[verdict.recipe].sentence}")
