"""The paper's claims, judged on a rerun of its experiments."""

import json

import streamlit as st

from drej_core.paper import report
from drej_core.paper.tables import tables
from session.notices import show_notices
from session.visitor import current_visitor
from views.paper.figures import show_evidence, show_figure_5, show_table
from views.paper.rerun import chosen_results
from views.paper.verdicts import verdict_summary
from widgets.bound import bound
from widgets.downloads import download

QUESTIONS = {
    "table-2": "Who wins at 2 layers?",
    "table-3": "And at their best depth?",
    "figure-5": "Does RM rescue depth?",
    "table-4": "RM, or other gates?",
    "table-6": "Do more kernels help?",
    "table-7": "Reach by depth or by γ?",
    "evidence": "How sure are we?",
}

place = current_visitor().place
results = chosen_results("Does the paper hold up?")
show_notices()
verdict_summary(results)

part = next((name for name in QUESTIONS if name == place.get("part")), "table-2")
bound(
    st.segmented_control,
    "Question",
    options=QUESTIONS,
    format_func=QUESTIONS.__getitem__,
    required=True,
    label_visibility="collapsed",
    key="paper-part",
    value=part,
    on_change=lambda chosen: place.update(part=chosen),
)
if part == "figure-5":
    show_figure_5(results)
elif part == "evidence":
    show_evidence(results)
else:
    show_table(next(it for it in tables(results) if part == f"table-{it.number}"))

with st.container(horizontal=True, vertical_alignment="center"):
    download("All tables (.md)", "paper.md", lambda: report.as_markdown(results))
    download("All numbers (.json)", "paper.json", lambda: json.dumps(report.as_data(results)))
    st.caption(
        "Printed figures are from Yan, Wang and Guo, Applied Sciences 10(7):2421, 2020. "
        f"Ours are from `{results.command}`."
    )
