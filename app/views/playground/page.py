"""Train one model live, and watch its curves, its gates and its predictions."""

import streamlit as st

from drej_core.nn.formulas import with_switches
from session.live import live
from session.visitor import current_visitor
from views.playground.classes import classes_panel
from views.playground.curves import curves_panel, guessing_note, result_line, tuner_note
from views.playground.export import export_menu
from views.playground.nodes import colour_choice, nodes_panel
from views.playground.pins import pin_buttons, pin_list, pinned_jobs
from widgets.controls import scene_bar
from widgets.messages import plain
from widgets.sampling import sampling_caption

visitor = current_visitor()
graph = scene_bar()
job = visitor.current_job()
pins = pinned_jobs(visitor, graph)
if job.run is not None and job.run is visitor.belongings.opened_run:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("This is the saved run that you opened.", width="content")
        st.button("Train it afresh", type="tertiary", on_click=visitor.open_run, args=(None,))


def run_panels() -> None:
    left, right = st.columns([11, 9], gap="medium")
    with right:
        mode = colour_choice(visitor)
        view = nodes_panel(visitor, job, mode)
    with left:
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(width="stretch"):
                result_line(job)
                tuner_note(job, visitor.sweeps.get("tune"))
            pin_buttons(visitor)
            export_menu(visitor, job, view)
        guessing_note(job)
        if mode == "Confusion":
            classes_panel(graph, job.run)
        else:
            curves_panel(job, pins)


live(run_panels, [job, *pins.values()], every=0.15, buffered=lambda: len(job.history) > 10)
sampling_caption(graph, job.config, *(pin.config for pin in pins.values()))
pin_list(visitor, pins)
entry = job.config.entry
formula, code = st.columns([9, 11], gap="medium", vertical_alignment="center")
formula.latex(with_switches(job.config))
formula.caption(f"**{plain(entry.label)}** ({plain(entry.reference)}). {entry.sentence}")
code.code(entry.code(job.config), language="python", wrap_lines=True)
