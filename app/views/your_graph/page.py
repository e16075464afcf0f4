"""Bring a graph in: from files, from sliders, or with a saved run."""

import streamlit as st

from drej_core.data.splits import split_nodes
from session import link
from session.visitor import current_visitor
from views.your_graph.generator import generator_panel
from views.your_graph.report import report
from views.your_graph.saved import saved_run_panel
from views.your_graph.upload import refusal, upload_panel
from widgets.messages import plain, reporting_errors

visitor = current_visitor()
link.write()
left, right = st.columns(2, gap="large")
candidate, error = None, None
with left:
    way = st.segmented_control(
        "Source",
        ["Upload", "Generate", "Saved run"],
        default="Upload",
        required=True,
        label_visibility="collapsed",
        key="own-way",
        persist_state="session",
    )
    with reporting_errors():
        if way == "Saved run":
            saved_run_panel(visitor)
        elif way == "Generate":
            candidate = generator_panel()
        elif (reading := upload_panel()).graph is not None:
            candidate = reading.graph, reading.keywords
        else:
            error = reading.error

with right:
    actions = st.container()
    if error is not None:  # in place of a report, which would look like success
        refusal(error)
        st.caption(plain(f"Nothing has changed. In use now: {visitor.graph.name}"))
    elif candidate is None:
        report(visitor.graph, "In use now")
    else:
        report(candidate[0], "Not yet in use")
        with actions, reporting_errors():
            split_nodes(candidate[0], 0)  # refuses a graph that cannot be trained on
            if st.button("Use this graph on every page", type="primary"):
                visitor.use_graph(*candidate)
                st.switch_page("views/playground/page.py")
