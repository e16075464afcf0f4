"""Before any training: what each distance offers and costs."""

import math

import streamlit as st

from drej_core.analysis.distances import Distance, suggested_sets
from drej_core.settings import as_text
from widgets import colours
from widgets.chart import axis, chart, level, percent_axis


def set_name(rates: tuple[int, ...]) -> str:
    return f"{{{as_text(rates)}}}"


def agreement_chart(key: str, profile: list[Distance], height: int) -> None:
    bars = {
        "type": "bar",
        "name": "same label",
        "showlegend": False,
        "x": [it.distance for it in profile],
        "y": [it.agreement for it in profile],
        "marker": {"color": [colours.ring_colour(it.distance) for it in profile]},
        "error_y": {"array": [it.margin for it in profile], "color": colours.INK, "thickness": 1},
    }
    chance = level("by chance", [0.5, len(profile) + 0.5], profile[0].chance)
    y = percent_axis("Same label", range=[0, 1.03])
    chart(key, [bars, chance], x=axis("Distance γ", dtick=1), y=y, height=height)


def profile_panel(profile: list[Distance]) -> None:
    st.markdown(
        "**Before training:** do labels agree at distance γ?",
        help="How often two training nodes at that distance share a label, with a 95% margin. "
        "Validation and test labels are not read.",
    )
    agreement_chart("agreement", profile, 230)
    rows = ["| γ | Ring size | Empty | Time | Memory |", "|--:|--:|--:|--:|--:|"]
    for it in profile:
        size = f"{'≈ ' * it.estimated}{it.ring_size:,.{int(it.ring_size < 100)}f}"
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
