"""The paper's tables, its Figure 5, and the differences behind the verdicts."""

import math
import textwrap

import numpy as np
import streamlit as st

from drej_core.nn.catalogue import MODELS
from drej_core.paper import plan
from drej_core.paper.report import block_columns, markdown_table
from drej_core.paper.results import Results
from drej_core.paper.tables import Curve, Table, figure_5
from drej_core.paper.verdicts import CLAIMS, Verdict, points, verdicts
from widgets import colours
from widgets.chart import Trace, axis, band, chart, line, percent_axis

_PANELS_IN_A_ROW = 4


def show_table(table: Table) -> None:
    st.markdown(f"**Table {table.number}. {table.title}.** {table.note}")
    with st.container(horizontal=True, gap="medium"):
        for block, rows in table.blocks.items():
            cells = {table.row_heading: [row.label for row in rows]} | block_columns(rows)
            body = markdown_table([list(cells), *zip(*cells.values(), strict=True)])
            st.markdown(f"**{block}**\n\n{body}", width="content")
    st.caption("Test accuracy in %. Ours are means ± their 95% interval over the seeds.")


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
    controls = [control] * with_control
    means = [it.interval.mean for curve in curves + controls for it in curve.points.values()]
    shared_range = [min(means, default=0) - 0.02, max(means, default=1) + 0.02]
    for index, model in enumerate(plan.FIGURE_5):
        if index % _PANELS_IN_A_ROW == 0:
            columns = st.columns(_PANELS_IN_A_ROW)
        shown = [curve for curve in curves if curve.model == model] + controls
        with columns[index % _PANELS_IN_A_ROW], st.container(gap=None):
            st.markdown(f"**{MODELS[model].label}**" + ", γ={1}" * (model == "graphdrej"))
            chart(
                f"figure5-{model}",
                [trace for curve in shown for trace in _curve_traces(curve)],
                x=axis("Layers", dtick=1),
                y=percent_axis("Test accuracy", range=shared_range),
                height=260,
                uirevision=f"{recipe}{with_control}",
            )


def _curve_traces(curve: Curve) -> list[Trace]:
    depths, colour = list(curve.points), colours.model_colour(curve.model)
    mean, margin = np.reshape([it.interval for it in curve.points.values()], (-1, 2)).T
    if curve.model == plan.CONTROL:
        name, dash = "MLP", "dot"
    else:
        name, dash = ("RM on", "solid") if curve.rejection else ("RM off", "dash")
    traces = [line(name, depths, mean, colour, dash, legendgroup=name)]
    if np.isfinite(margin).all():
        traces.insert(0, band(depths, mean - margin, mean + margin, colour, legendgroup=name))
    return traces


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
                _gap_chart(verdict)


def _gap_chart(verdict: Verdict) -> None:
    gaps = list(verdict.gaps.values())
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": [100 * gap.mean],
            "y": ["<br>".join(textwrap.wrap(name, 30))],
            "error_x": {"array": [100 * gap.margin] * math.isfinite(gap.margin), "width": 0},
            "marker": {
                "color": colours.BLUE
                if gap.low > 0
                else colours.RED
                if gap.high < 0
                else colours.GREY
            },
            "hovertemplate": f"{points(gap, '+')}<extra></extra>",
        }
        for name, gap in verdict.gaps.items()
    ]
    chart(
        f"gaps-{verdict.recipe}",
        traces,
        x=axis("Points", zeroline=True, zerolinecolor=colours.INK, rangemode="tozero"),
        y=axis("", range=[len(gaps) - 0.5, -0.5], dtick=1, tickfont={"size": 11}),
        height=80 + 32 * len(gaps),
        showlegend=False,
        hovermode="closest",
        uirevision=verdict.question,
    )
