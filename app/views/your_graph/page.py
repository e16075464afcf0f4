"""Bring a graph in: from files, from sliders, or with a saved run."""

import streamlit as st

from drej_core.data.splits import split_nodes
from session.notices import show_notices
from session.visitor import current_visitor
from views.your_graph.generator import generator_panel
from views.your_graph.report import report, smoothing_report
from views.your_graph.saved import saved_run_panel
from views.your_graph.upload import refusal, upload_panel, uploaded_graph
from widgets.bound import bound
from widgets.messages import plain, reporting_errors

visitor = current_visitor()
st.title("Bring your own graph", anchor=False)
show_notices()
choices = visitor.belongings.choices
way = choices.get("way", "Upload")
left, right = st.columns(2, gap="large")
candidate, error = None, None
with left:
    bound(
        st.segmented_control,
        "Source",
        options=["Upload", "Generate", "Saved run"],
        required=True,
        label_visibility="collapsed",
        key="own-way",
        value=way,
        on_change=lambda new: choices.update(way=new),
    )
    with reporting_errors():
        if way == "Saved run":
            saved_run_panel(visitor)
        elif way == "Generate":
            candidate = generator_panel()
        else:
            reading = upload_panel()
            candidate, error = uploaded_graph(reading), reading.error

with right:
    actions = st.container()
    if error is not None:  # in place of a report, which would look like success
        with st.container(key="refusal"):
            refusal(error)
        st.caption(plain(f"Nothing has changed. In use now: {visitor.graph.name}"))
    elif candidate is None:
        report(visitor.graph, "In use now")
    else:
        report(candidate.graph, "Not yet in use")
        with actions, reporting_errors():
            if not len(candidate.graph.labelled):
                st.caption("To predict its labels with a run of yours, go to “Saved run”.")
            split_nodes(candidate.graph, 0)  # refuses a graph that cannot be trained on
            if st.button("Use this graph on every page", type="primary"):
                visitor.use_graph(candidate)
                st.switch_page("views/playground/page.py")
    if error is None:
        smoothing_report(candidate.graph if candidate else visitor.graph)
