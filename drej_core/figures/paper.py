"""The paper's Figure 5, and the differences behind a verdict on one of its claims."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
from plotly.graph_objects import Figure

from drej_core.figures import colours
from drej_core.figures.parts import Trace, axis, band, dots, figure, line, percent_axis
from drej_core.nn.catalogue import MODELS
from drej_core.paper.tables import Curve
from drej_core.paper.verdicts import Verdict, points
from drej_core.sweeps.statistics import Interval


def figure_5_panel(curves: Sequence[Curve], model: str) -> Figure:
    """One model's curves and any control's, on an axis that holds all the curves."""
    means = [it.interval.mean for curve in curves for it in curve.points.values()]
    shared_range = [min(means, default=0) - 0.02, max(means, default=1) + 0.02]
    shown = [it for it in curves if it.model == model or not MODELS[it.model].passes_messages]
    traces = [trace for curve in shown for trace in _curve_traces(curve)]
    return figure(
        traces, axis("Layers", dtick=1), percent_axis("Test accuracy", range=shared_range)
    )


def verdict_gaps(verdict: Verdict) -> Figure:
    traces = [_gap_trace(name, gap) for name, gap in verdict.gaps.items()]
    return figure(
        traces,
        axis("Points", zeroline=True, zerolinecolor=colours.INK, rangemode="tozero"),
        axis("", range=[len(traces) - 0.5, -0.5], dtick=1, tickfont={"size": 11}),
        height=80 + 32 * len(traces),
        showlegend=False,
        hovermode="closest",
    )


def _curve_traces(curve: Curve) -> list[Trace]:
    depths, colour = list(curve.points), colours.model_colour(curve.model)
    mean, margin = np.reshape([it.interval for it in curve.points.values()], (-1, 2)).T
    if MODELS[curve.model].passes_messages:
        name, dash = ("RM on", "solid") if curve.rejection else ("RM off", "dash")
    else:
        name, dash = MODELS[curve.model].label, "dot"
    traces = [line(name, depths, mean, colour, dash, legendgroup=name)]
    if np.isfinite(margin).all():
        traces.insert(0, band(depths, mean - margin, mean + margin, colour, legendgroup=name))
    return traces


def _gap_trace(name: str, gap: Interval) -> Trace:
    colour = colours.GREY
    if gap.low > 0:
        colour = colours.BLUE
    elif gap.high < 0:
        colour = colours.RED
    trace = dots("", [100 * gap.mean], ["<br>".join(textwrap.wrap(name, 30))], colour, 6)
    if math.isfinite(gap.margin):
        trace["error_x"] = {"array": [100 * gap.margin], "width": 0}
    return trace | {"hovertemplate": f"{points(gap, '+')}<extra></extra>"}
