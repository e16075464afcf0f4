"""Train one model live, and watch its layers, its curves and its predictions."""

import streamlit as st

from drej_core.nn.formulas import with_switches
from session.live import live
from session.visitor import current_visitor
from views.playground.classes import classes_panel
from views.playground.curves import curves_panel, guessing_note, result_line, tuner_note
from views.playground.export import export_menu
from views.playground.network import epoch_player, network_panel
from views.playground.nodes import colour_choice, nodes_panel
from views.playground.pins import pin_buttons, pinned_jobs
from views.playground.welcome import welcome
from widgets.controls import scene_bar
from widgets.messages import plain
from widgets.sampling import sampling_caption

visitor = current_visitor()
welcome(visitor)
graph = scene_bar()
job = visitor.current_job()
pins = pinned_jobs(visitor, graph)
if job.run is not None and job.run is visitor.belongings.opened_run:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("This is the saved run that you opened.", width="content")
        st.button("Train it afresh", type="tertiary", on_click=visitor.open_run, args=(None,))


def run_panels() -> None:
    playing, outcome = st.columns([6, 5], gap="medium", vertical_alignment="center")
    left, right = st.columns([2, 1], gap="medium")
    with playing:
        if not job.config.entry.reads_labels:
            epoch_player(job)
    with outcome, st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container(width="stretch"):
            result_line(job)
        buttons = st.container(horizontal=True, gap="xsmall", width="content")
    with right, st.container(key="colour-modes"):
        mode = colour_choice(visitor)
    with left:
        network_panel(visitor, job, pins)
        with st.container():  # always there, so that the charts keep their place
            tuner_note(job, visitor.sweeps.get("tune"))
            guessing_note(job)
        if mode == "Confusion":
            classes_panel(graph, job.run)
        else:
            curves_panel(job, pins)
    with right:  # late, as the graph may wait for its layout
        view = nodes_panel(visitor, job, mode)
        formula()
    with buttons:
        pin_buttons(visitor)
        export_menu(visitor, job, view)


def formula() -> None:
    entry = job.config.entry
    st.container(key="formula").latex(with_switches(job.config))
    st.caption(f"**{plain(entry.label)}** ({plain(entry.reference)}). {entry.sentence}")


above = st.container()
live(run_panels, [job, *pins.values()], every=0.15, buffered=lambda: len(job.history) > 10)
with above:
    sampling_caption(graph, job.config, *(pin.config for pin in pins.values()))
code = st.expander("The layer's code", key="layer-code", on_change="rerun")
if code.open:  # or every first screen would load Streamlit's highlighter, of 1.5 MB
    code.code(job.config.entry.code(job.config), language="python", wrap_lines=True)
