"""Before any training: what each distance offers and costs."""

import math

import streamlit as st

from drej_core.analysis.distances import Distance, suggested_sets
from drej_core.figures.names import set_name
from drej_core.figures.tuning import label_agreement
from widgets.chart import chart


def profile_panel(profile: list[Distance]) -> None:
    st.markdown(
        "**Before training:** do labels agree at distance γ?",
        help="How often two training nodes at that distance share a label, with a 95% margin. "
        "Validation and test labels are not read.",
    )
    chart("agreement", label_agreement(profile), 230)
    rows = ["| γ | Ring size | Empty | Time | Memory |", "|--:|--:|--:|--:|--:|"]
    for it in profile:
        size = f"{it.ring_size:,.1f}" if it.ring_size < 100 else f"{it.ring_size:,.0f}"
        if it.estimated:
            size = f"≈ {size}"
        memory = f"{math.ceil(it.megabytes):,} MB" if it.within_budget else "too large"
        rows.append(
            f"| {it.distance} | {size} | {it.empty_share:.0%} "
            f"| {it.relative_time:,.1f}× | {memory} |"
        )
    st.markdown("\n".join(rows))
    if sets := suggested_sets(profile):
        st.markdown(
            ", then ".join([f"Try **γ = {set_name(sets[0])}** first", *map(set_name, sets[1:])])
        )
    else:
        st.markdown("No distance agrees clearly more than chance, so compare with the MLP too.")
    st.caption(
        "Time is an estimate for one kernel. A node whose ring is empty hears nothing there."
    )
