"""The paper's tables, its Figure 5, and the differences behind the verdicts."""

import streamlit as st

from drej_core.figures.paper import figure_5_panel, verdict_gaps
from drej_core.nn.catalogue import MODELS
from drej_core.paper import plan
from drej_core.paper.report import block_columns, markdown_table
from drej_core.paper.results import Results
from drej_core.paper.tables import Table, figure_5
from drej_core.paper.verdicts import CLAIMS, verdicts
from widgets.chart import chart

_PANELS_IN_A_ROW = 4


def show_table(table: Table) -> None:
    st.markdown(f"**Table {table.number}. {table.title}.** {table.note}")
    with st.container(horizontal=True, gap="medium"):
        for block, rows in table.blocks.items():
            cells = {table.row_heading: [row.label for row in rows]} | block_columns(rows)
            body = markdown_table([list(cells), *zip(*cells.values(), strict=True)])
            st.markdown(f"**{block}**\n\n{body}", width="content")
    st.caption("Test accuracy in %. Ours are means ± their 95% interval, over random splits.")


def show_figure_5(results: Results) -> None:
    st.markdown(
        "**Figure 5. Each model with and without RM,** on Cora, with 95% intervals. The paper "
        "prints no numbers for it, so every curve is ours."
    )
    if "cora" not in results.datasets:
        st.info("Cora was not measured.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        recipe = st.segmented_control(
            "Recipe",
            plan.RECIPES,
            default=plan.RECIPES[0],
            required=True,
            key="paper-recipe",
            persist_state="session",
        )
        with_control = st.toggle(
            "Show the MLP",
            True,
            key="paper-control",
            persist_state="session",
            help=MODELS[plan.CONTROL].sentence,
        )
    *curves, control = figure_5(results, recipe)
    if with_control:
        curves.append(control)
    for index, model in enumerate(plan.FIGURE_5):
        if index % _PANELS_IN_A_ROW == 0:
            columns = st.columns(_PANELS_IN_A_ROW)
        with columns[index % _PANELS_IN_A_ROW], st.container(gap=None):
            rates = ", γ={1}" if "dilations" in MODELS[model].options else ""
            st.markdown(f"**{MODELS[model].label}**{rates}")
            panel = figure_5_panel(curves, model)
            chart(f"figure5-{model}", panel, 260, subject=(recipe, with_control))


def show_evidence(results: Results) -> None:
    st.markdown(
        "**The differences behind each verdict,** in points of test accuracy, paired by split. "
        "Right of zero favours the paper, except for the MLP's loss. One is clear when its bar "
        "misses zero; a verdict's bars are widened to hold all at once with 95% confidence."
    )
    question = st.segmented_control(
        "Claim", CLAIMS, default="Q1", required=True, key="paper-claim", persist_state="session"
    )
    judged = [it for it in verdicts(results) if it.question == question]
    for column, verdict in zip(st.columns(len(judged)), judged, strict=True):
        with column:
            st.markdown(f"**{verdict.outcome.capitalize()}** under the `{verdict.recipe}` recipe")
            if verdict.gaps:
                chart(f"gaps-{verdict.recipe}", verdict_gaps(verdict), subject=question)
