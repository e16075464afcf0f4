"""Before any training: what each distance offers and costs."""

import math

import streamlit as st

from drej_core.analysis.distances import Distance, distance_profile
from drej_core.data.graph import Graph
from drej_core.figures.tuning import label_agreement
from drej_core.training.config import Config
from session.tasks import computed
from widgets.chart import chart


def profile_panel(graph: Graph, config: Config) -> None:
    doing = "Surveying the distances…"
    profile = computed(distance_profile, graph, config.seed, config.split, doing=doing)
    bars, table = st.columns(2, gap="large")
    with bars:
        _agreement(profile)
    with table:
        _ring_table(profile)


def _agreement(profile: list[Distance]) -> None:
    unknown = [str(it.distance) for it in profile if math.isnan(it.agreement)]
    if len(unknown) < len(profile):
        chart("agreement", label_agreement(profile), 230)
        st.caption(
            "How often two training nodes at that distance share a label, with a 95% margin. "
            "Validation and test labels are not read."
        )
    if unknown:
        st.info(
            f"No two training nodes were found at distance {', '.join(unknown)}, "
            "so there are no labels to compare."
        )


def _ring_table(profile: list[Distance]) -> None:
    rows = ["| γ | Ring size | Empty | Time | Memory |", "|--:|--:|--:|--:|--:|"]
    for it in profile:
        size = f"{it.ring_size:,.1f}" if it.ring_size < 100 else f"{it.ring_size:,.0f}"
        if it.estimated:
            size = f"≈ {size}"
        memory = f"{math.ceil(it.megabytes):,} MB" if it.within_budget else "too large whole"
        rows.append(
            f"| {it.distance} | {size} | {it.empty_share:.0%} "
            f"| {it.relative_time:,.1f}× | {memory} |"
        )
    st.markdown("\n".join(rows))
    st.caption(
        "Time and memory are estimates for one kernel on whole rings. A node whose ring is empty "
        "hears nothing there."
    )
