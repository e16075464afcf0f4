"""Find a good γ set, and see whether its lead is more than noise."""

import streamlit as st

from drej_core.analysis.distances import distance_profile
from drej_core.figures.tuning import gamma_map, score_for_cost
from drej_core.sweeps.cells import Cell, Verdict
from session.live import live, stop_or_resume, sweep_progress
from session.tasks import computed
from session.visitor import current_visitor
from views.tune.detail import detail_panel
from views.tune.plan import plan_controls
from views.tune.profile import profile_panel
from views.tune.verdict import verdict_text
from widgets.chart import chart
from widgets.controls import scene_bar
from widgets.downloads import download

visitor = current_visitor()
data, cells = st.columns([1, 3.2], vertical_alignment="top")
with data:
    graph = scene_bar(shown=(), hidden=("layers", "dilations", "rejection"))
seed, split = visitor.config.seed, visitor.config.split
profile = computed(distance_profile, graph, seed, split, doing="Surveying the distances…")
with cells:
    plan = plan_controls(visitor, graph, profile)
if not (plan.sets and plan.depths):
    if earlier := visitor.sweeps.pop("tune", None):
        earlier.cancel()
    st.info("Choose at least one γ set and one depth.")
    st.stop()
configs = plan.configs(visitor.config)
if not visitor.config.reads("dilations"):
    st.caption("The chosen model has no γ, so this page tunes GraphDRej.")
sweep = visitor.sweep("tune", graph, configs, plan.seeds, race=True)
chosen_slot = f"chosen-cell-{graph.fingerprint}"


def choose(number: int) -> None:
    st.session_state[chosen_slot] = sweep.cells[number].config


def table(by: str) -> bytes:
    from drej_core.export.tables import as_csv  # loads pandas

    return as_csv(sweep.to_frame(by, every_test_score=False))


def cell_in_view(verdict: Verdict | None) -> Cell | None:
    if (clicked := st.session_state.get(chosen_slot)) in configs:
        return sweep.cell(clicked)
    if verdict is None:
        return None
    return verdict.recommended if sweep.complete else verdict.winner


def results() -> None:
    verdict = sweep.standing()
    cell = cell_in_view(verdict)
    before, after = st.columns([1, 2.3], gap="large")
    with before:
        profile_panel(profile)
    with after:
        with st.container(horizontal=True, vertical_alignment="center", height=52, border=False):
            with st.container(width="stretch"):
                sweep_progress(sweep)
            stop_or_resume("tune", sweep)
            if sweep.complete:
                download("Table", "sweep.csv", lambda: table("cell"))
                download("By seed", "sweep-seeds.csv", lambda: table("seed"))
                download("LaTeX", "sweep.tex", lambda: sweep.to_latex(every_test_score=False))
        chart("map", gamma_map(sweep, verdict, cell), on_click=choose)
        verdict_text(sweep, verdict)
        st.caption(
            f"Mean validation {sweep.scoring.name} in %, on {sweep.split_name}. All cells share "
            "their seeds; one in brackets has had fewer than ★. Click a cell to look inside."
        )

    if verdict is not None and cell is not None:
        detail_panel(visitor, sweep, cell, verdict.winner)
        st.markdown("**What a rate costs:** the best buys are at the top left.")
        chart("cost", score_for_cost(sweep), 260, on_click=choose)


live(results, [sweep], every=0.7)
