"""Train one model live, and watch its curves, its gates and its predictions."""

import streamlit as st

from drej_core.models.catalogue import MODELS
from drej_core.models.formula import layer_formula
from ui.controls import scene_bar
from ui.live import live
from ui.playground.curves import curves_panel, result_line
from ui.playground.export import export_menu
from ui.playground.nodes import colour_choice, nodes_panel
from ui.playground.pins import pin_buttons, pin_list, pinned_jobs
from ui.visitor import visitor

me = visitor()
graph = scene_bar()
job = me.current_job()
pins = pinned_jobs(me, graph)


def run_panels() -> None:
    left, right = st.columns([11, 9], gap="medium")
    with right:
        drawn, paint = nodes_panel(me, job, colour_choice(me))
    with left:
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(width="stretch"):
                result_line(job)
            pin_buttons(me)
            export_menu(me, job, drawn, paint)
        curves_panel(job, pins)


live(run_panels, [job, *pins.values()], every=0.15, buffered=lambda: len(job.history) > 10)
pin_list(me, pins)
entry = MODELS[job.config.model]
formula, words = st.columns([11, 9], gap="medium", vertical_alignment="center")
formula.latex(layer_formula(job.config))
words.caption(f"**{entry.label}** ({entry.reference}). {entry.sentence}")
