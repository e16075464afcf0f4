"""Find a good γ set, and see whether dilation helps at all."""

import streamlit as st

from drej_core.figures.tuner import estimated_map
from drej_core.sweeps.tuner.search import base_config
from drej_core.sweeps.tuner.tuning import Tuning
from session.live import live, stop_or_resume, sweep_progress
from session.visitor import current_visitor
from views.tune.answer import answer_panel, estimate_caption
from views.tune.folds import folded_panels, table_downloads
from views.tune.opening import restore_own_settings
from views.tune.plan import full_runs_switch, hand_controls, plan_for
from views.tune.selection import cell_controls, select_clicked, selected_config
from widgets.chart import chart
from widgets.controls import scene_bar

_CATCH_UP_SECONDS = 0.3  # for a tuning that only reads the store, so that the map does not blink

visitor = current_visitor()
restore_own_settings(visitor)
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    st.title("Which γ suits this graph?", anchor=False, width="content")
    graph = scene_bar(shown=(), hidden=("layers", "dilations"))
    full_runs_switch(visitor, graph)
if not visitor.config.reads("dilations"):
    st.caption("The chosen model has no γ, so this page tunes GraphDRej.")
plan = plan_for(visitor, graph)
base = base_config(graph, visitor.config, plan.full_runs)
also = plan.configs(base)
asked = Tuning(graph, base, plan.seeds, also=also, full_runs=plan.full_runs, owner=visitor.owner)
tuning = visitor.keep_running("tune", asked)
if tuning is asked:
    tuning.racing.wait(_CATCH_UP_SECONDS)


def results() -> None:
    verdict = tuning.standing()
    selected = selected_config(tuning, verdict)
    words, picture = st.columns([1, 1.35], gap="large")
    with words:
        with st.container(key="tune-answer", gap="xsmall"):
            answer_panel(tuning, verdict)
        with st.container(horizontal=True, vertical_alignment="center", height=46, border=False):
            with st.container(width="stretch"):
                sweep_progress(tuning)
            stop_or_resume("tune", tuning)
        if selected:
            cell_controls(visitor, tuning, selected)
    if selected:
        with picture:
            figure = estimated_map(tuning, verdict, selected)
            chart("map", figure, on_click=lambda cell: select_clicked(tuning, cell))
            estimate_caption(tuning)
        folded_panels(visitor, tuning, verdict, selected)


with st.container():  # so that what follows keeps its place, and its typed text
    live(results, [tuning], every=0.5)
by_hand = st.expander("Choose cells by hand", key="tune-by-hand", on_change="rerun")
if by_hand.open:
    with by_hand:
        hand_controls(visitor, graph, tuning.seeds)
if tuning.complete:
    table_downloads(tuning)
