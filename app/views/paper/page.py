"""The paper's claims, judged on a rerun of its experiments."""

import streamlit as st

from drej_core.paper.tables import tables
from session.notices import show_notices
from session.visitor import current_visitor
from views.paper.figures import show_evidence, show_figure_5, show_table
from views.paper.rerun import chosen_results
from views.paper.verdicts import verdict_summary
from widgets.bound import bound

place = current_visitor().place
show_notices()
results = chosen_results()
verdict_summary(results)

by_link = {f"table-{table.number}": table for table in tables(results)}
figures = {"figure-5": show_figure_5, "evidence": show_evidence}
parts = [*by_link, *figures]
part = next((name for name in parts if name == place.get("part")), parts[0])
bound(
    st.segmented_control,
    "Show",
    options=parts,
    format_func=lambda name: name.replace("-", " ").capitalize(),
    required=True,
    label_visibility="collapsed",
    key="paper-part",
    value=part,
    on_change=lambda chosen: place.update(part=chosen),
)
if part in by_link:
    show_table(by_link[part])
else:
    figures[part](results)

st.caption(
    "Printed figures are from Yan, Wang and Guo, Applied Sciences 10(7):2421, 2020. "
    f"Ours are from `{results.command}`."
)
