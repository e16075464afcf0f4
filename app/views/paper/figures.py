"""The paper's tables, its Figure 5, and the differences behind the verdicts."""

import streamlit as st

from drej_core.figures.paper import (
    figure_5_panel,
    printed_beside_ours,
    rescue_at_depth,
    verdict_gaps,
)
from drej_core.nn.catalogue import MODELS
from drej_core.paper import plan
from drej_core.paper.report import block_columns, markdown_table
from drej_core.paper.results import Results
from drej_core.paper.tables import Table, figure_5
from drej_core.paper.verdicts import CLAIMS, verdicts
from views.paper.verdicts import TOPICS
from widgets.chart import chart


def show_table(table: Table) -> None:
    columns = st.columns(
        len(table.blocks), gap="medium", width="stretch" if len(table.blocks) > 1 else 720
    )
    for place, (block, rows) in enumerate(table.blocks.items()):
        with columns[place], st.container(gap="xsmall"):
            measured = any(any(row.ours.values()) for row in rows)
            st.markdown(f"**{block}**" if measured else f"**{block}:** not measured here")
            chart(f"table-{table.number}-{place}", printed_beside_ours(table, block))
    st.caption(
        f"**Table {table.number}. {table.title}.** Ours are means over random splits, with their "
        "95% intervals, under the paper's training recipe and under a stable one."
    )
    detail = st.expander("The numbers and settings")
    detail.markdown(table.note)
    with detail.container(horizontal=True, gap="medium"):
        for block, rows in table.blocks.items():
            cells = {table.row_heading: [row.label for row in rows]} | block_columns(rows)
            body = markdown_table([list(cells), *zip(*cells.values(), strict=True)])
            st.markdown(f"**{block}**\n\n{body}", width="content")


def show_figure_5(results: Results) -> None:
    if "cora" not in results.datasets:
        st.info("Cora was not measured.")
        return
    every, one = st.columns(2, gap="large")
    recipe = every.segmented_control(
        "Recipe",
        plan.RECIPES,
        default=plan.RECIPES[0],
        required=True,
        format_func="Recipe: {}".format,
        label_visibility="collapsed",
        key="paper-recipe",
        persist_state="session",
    )
    model = one.selectbox(
        "Model to follow by depth",
        plan.FIGURE_5,
        format_func=lambda name: f"{MODELS[name].label} by depth",
        label_visibility="collapsed",
        width=240,
        key="paper-model",
        persist_state="session",
    )
    curves = figure_5(results, recipe)
    with every:
        chart("figure5-all", rescue_at_depth(curves, results.max_layers), 340, subject=recipe)
    with one:
        chart("figure5-one", figure_5_panel(curves, model), subject=(recipe, model))
    st.caption(
        "**Figure 5. Each model with and without RM,** on Cora, with 95% intervals. The paper "
        "prints no numbers for it, so all are ours. GraphDRej has γ={1}, and an MLP uses no edges."
    )


def show_evidence(results: Results) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        question = st.segmented_control(
            "Claim",
            CLAIMS,
            default="Q1",
            required=True,
            format_func=TOPICS.__getitem__,
            label_visibility="collapsed",
            key="paper-claim",
            persist_state="session",
        )
        st.markdown("A difference is clear when its bar misses zero.", width="content")
    judged = [it for it in verdicts(results) if it.question == question]
    groups = dict.fromkeys(group for it in judged for group in it.grouped_gaps)
    if not groups:
        st.info(judged[0].reason)
        return
    for place, group in enumerate(groups):
        if place % 2 == 0:
            columns = st.columns(2, gap="large")
        with columns[place % 2], st.container(gap="xsmall"):
            if group:
                st.markdown(f"**{group[0].upper()}{group[1:]}**")
            chart(f"gaps-{place}", verdict_gaps(*judged, group=group), subject=question)
    control = ", except for the accuracy that the MLP loses" if question == "Q2" else ""
    st.caption(
        "Each dot is a difference in test accuracy, paired by split. Right of zero favours the "
        f"paper{control}. A verdict's bars hold all at once with 95% confidence."
    )
