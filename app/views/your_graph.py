"""Bring a graph in: from files, from sliders, or with a saved run."""

import streamlit as st

from drej_core.data.splits import split_nodes
from ui import link
from ui.messages import reporting_errors
from ui.own.generator import generator_panel
from ui.own.report import report
from ui.own.saved import saved_run_panel
from ui.own.upload import upload_panel
from ui.visitor import visitor

me = visitor()
link.write()
left, right = st.columns(2, gap="large")
candidate = None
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
            saved_run_panel(me)
        else:
            candidate = upload_panel() if way == "Upload" else generator_panel()

with right:
    actions = st.container()
    if candidate is None:
        report(me.graph, "In use now")
    else:
        report(candidate[0], "Not yet in use")
        with actions, reporting_errors():
            split_nodes(candidate[0], 0)  # refuses a graph that cannot be trained on
            if st.button("Use this graph on every page", type="primary"):
                me.use_graph(*candidate)
                st.switch_page("views/playground.py")
