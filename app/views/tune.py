"""Find a good γ set, and see whether its lead is more than noise."""

import streamlit as st

from drej_core.analysis.distances import distance_profile
from ui.controls import scene_bar
from ui.downloads import download
from ui.live import live, stop_or_resume, sweep_progress
from ui.tune.detail import detail_panel
from ui.tune.heat_map import cost_chart, heat_map, verdict_text
from ui.tune.plan import plan_controls
from ui.tune.profile import profile_panel
from ui.visitor import visitor

me = visitor()
data, cells = st.columns([1, 3.2], vertical_alignment="top")
with data:
    graph = scene_bar(shown=(), hidden=("layers", "dilations", "rejection"))
profile = distance_profile(graph, me.config.seed)
with cells:
    plan = plan_controls(me, graph, profile)
configs = plan.configs(me.config)
if not me.config.reads("dilations"):
    st.caption("The chosen model has no γ, so this page tunes GraphDRej.")
sweep = me.sweep("tune", graph, configs, plan.seeds, race=True)


def choose(number: int) -> None:
    st.session_state["chosen-cell"] = sweep.cells[number].config


def table() -> bytes:
    from drej_core.experiments.exports import as_csv, sweep_table  # loads pandas

    return as_csv(sweep_table(sweep))


def results() -> None:
    verdict = sweep.verdict()
    before, after = st.columns([1, 2.3], gap="large")
    with before:
        profile_panel(profile)
    with after:
        with st.container(horizontal=True, vertical_alignment="center", height=52, border=False):
            with st.container(width="stretch"):
                sweep_progress(sweep)
            stop_or_resume("tune", sweep)
            if sweep.done:
                download("Table", "sweep.csv", table)
        heat_map(sweep, verdict, choose)
        verdict_text(sweep, verdict)
        st.caption(
            "Validation accuracy in %, on shared splits and seeds. Click a cell to look inside."
        )

    if verdict is not None:
        clicked = st.session_state.get("chosen-cell")
        cell = sweep.cell(clicked) if clicked in configs else verdict.recommended
        detail_panel(me, sweep, cell, verdict.winner)
        st.markdown("**What a rate costs:** the best buys are at the top left.")
        cost_chart(sweep, choose)


live(results, [sweep], every=0.7)
