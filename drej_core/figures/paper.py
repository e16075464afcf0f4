"""The paper's numbers beside ours, and the differences behind the verdicts: dots and intervals."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from plotly.graph_objects import Figure

from drej_core.figures import colours
from drej_core.figures.parts import (
    Axis,
    Trace,
    axis,
    band,
    dots,
    figure,
    labelled_figure,
    line,
    percent_axis,
)
from drej_core.nn.catalogue import MODELS
from drej_core.paper import plan
from drej_core.paper.tables import Curve, Row, Table
from drej_core.paper.verdicts import Verdict, points
from drej_core.settings import as_text
from drej_core.sweeps.statistics import Interval

_RECIPE_COLOURS = dict(zip(plan.RECIPES, (colours.RUNS[3], colours.RUNS[5]), strict=True))
_RECIPE_SYMBOLS = dict(zip(plan.RECIPES, ("circle", "square"), strict=True))


class _Series(NamedTuple):
    name: str
    colour: str
    symbol: str
    by_row: Mapping[str, Interval]  # as fractions


def printed_beside_ours(table: Table, block: str) -> Figure:
    """One block of a table, such as one data set's column. Blocks on one graph share a scale."""
    rows = table.blocks[block]
    printed = {_label(row): _printed(row) for row in rows}
    series = [_Series("printed", colours.INK, "diamond-open", printed)]
    for recipe in plan.RECIPES:
        ours = {_label(row): it.interval for row in rows if (it := row.ours[recipe])}
        series.append(_ours(recipe, ours))
    told = f"{block}: test accuracy in %, as printed and as we measure it."
    x = axis("Test accuracy (%)")
    if block.lower() not in plan.DATASETS:
        every = [row for it in table.blocks.values() for row in it]
        measured = [it.interval for row in every for it in row.ours.values() if it]
        x["range"] = _span([*measured, *map(_printed, every)])
    return _dot_plot(series, x, told, "Layers" if table.row_heading == "Layers" else "")


def rescue_at_depth(curves: Sequence[Curve], layers: int) -> Figure:
    """Every model of Figure 5 at one depth, with RM off and on."""

    def of(rejection: bool) -> dict[str, Interval]:
        return {
            MODELS[it.model].label: it.points[layers].interval
            for it in curves
            if it.rejection == rejection and layers in it.points
        }

    series = [
        _Series("RM off", colours.RM_OFF, "square", of(False)),
        _Series("RM on", colours.RM_ON, "circle", of(True)),
    ]
    told = f"Test accuracy on Cora at {layers} layers, with and without RM."
    return _dot_plot(series, axis(f"Test accuracy at {layers} layers (%)"), told)


def figure_5_panel(curves: Sequence[Curve], model: str) -> Figure:
    """One model's curves and any control's, on an axis that holds all the curves."""
    means = [it.interval.mean for curve in curves for it in curve.points.values()]
    shared_range = [min(means, default=0) - 0.02, max(means, default=1) + 0.02]
    shown = [it for it in curves if it.model == model or not MODELS[it.model].passes_messages]
    return labelled_figure(
        [trace for curve in shown for trace in _curve_traces(curve)],
        axis("Layers", dtick=1),
        percent_axis("Test accuracy", range=shared_range),
        f"Test accuracy of {MODELS[model].label} on Cora by depth, with and without RM.",
        height=340,
    )


def verdict_gaps(*verdicts: Verdict, group: str = "") -> Figure:
    """Of those on one claim, each under its own recipe. All its groups share a scale."""
    span = _span([Interval(0, 0), *(gap for it in verdicts for gap in it.gaps.values())])
    x = axis("Points", zeroline=True, zerolinecolor=colours.INK, range=span)
    series = [_ours(it.recipe, it.grouped_gaps.get(group, {})) for it in verdicts]
    return _dot_plot(series, x, f"Differences in points of test accuracy{group and f', {group}'}.")


def _label(row: Row) -> str:
    if row.label not in plan.VARIANTS:
        return row.label
    layers, rates = plan.VARIANTS[row.label]
    return f"{layers} layers, γ={{{as_text(rates)}}}"


def _printed(row: Row) -> Interval:
    return Interval(row.printed / 100, math.inf)


def _ours(recipe: str, by_row: Mapping[str, Interval]) -> _Series:
    name = f"ours, {recipe} recipe"
    return _Series(name, _RECIPE_COLOURS[recipe], _RECIPE_SYMBOLS[recipe], by_row)


def _dot_plot(series: Sequence[_Series], x: Axis, told: str, row_heading: str = "") -> Figure:
    """Within a row, each series has a level of its own, so that no dot hides another."""
    rows = list(dict.fromkeys(row for it in series for row in it.by_row))
    ticks = ["<br>".join(textwrap.wrap(row, 32)) for row in rows]
    y = axis(row_heading, tickvals=list(range(len(rows))), ticktext=ticks, tickfont={"size": 12})
    y |= {"range": [len(rows) - 0.5, -0.5], "showgrid": False, "zeroline": False}
    stripe = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "layer": "below"}
    stripe |= {"fillcolor": colours.translucent(colours.GREY, 0.1), "line": {"width": 0}}
    for it in series:
        values = "; ".join(f"{row}, {points(value)}" for row, value in it.by_row.items())
        told += f" {it.name}: {values or 'not measured'}."
    return figure(
        [_dots_and_intervals(it, rows) for it in series if it.by_row],
        {"range": _span([gap for it in series for gap in it.by_row.values()])} | x,
        y,
        told,
        shapes=[stripe | {"y0": k - 0.5, "y1": k + 0.5} for k in range(0, len(rows), 2)],
        height=90 + max(32 * len(rows), 130),
        scattermode="group",
        scattergap=0.3,
        showlegend=True,
        legend={"x": 1, "xanchor": "right", "font": {"size": 11}},
        hovermode="closest",
    )


def _span(intervals: Sequence[Interval]) -> list[float]:
    """In points. Plotly would start grouped dots at 0, as it does bars."""
    ends = 100 * np.array([(it.low, it.mean, it.high) for it in intervals] or [(0, 0, 0)])
    ends = ends[np.isfinite(ends)]
    pad = 0.05 * np.ptp(ends) + 0.1
    return [ends.min() - pad, ends.max() + pad]


def _dots_and_intervals(series: _Series, rows: list[str]) -> Trace:
    mean, margin = 100 * np.array(list(series.by_row.values())).T
    places = [*map(rows.index, series.by_row)]
    trace = dots(series.name, mean.round(2), places, series.colour, 7, symbol=series.symbol)
    if np.isfinite(margin).all():  # one seed gives no interval
        trace["error_x"] = {"array": margin.round(2), "width": 0, "color": series.colour}
    hover = {"hovertext": [*map(points, series.by_row.values())], "hoverinfo": "text+name"}
    return trace | hover | {"orientation": "h", "offsetgroup": series.name}


def _curve_traces(curve: Curve) -> list[Trace]:
    depths = list(curve.points)
    mean, margin = np.reshape([it.interval for it in curve.points.values()], (-1, 2)).T
    if not MODELS[curve.model].passes_messages:
        name, colour, dash = MODELS[curve.model].label, colours.GREY, "dot"
    elif curve.rejection:
        name, colour, dash = "RM on", colours.RM_ON, "solid"
    else:
        name, colour, dash = "RM off", colours.RM_OFF, "dash"
    traces = [line(name, depths, mean, colour, dash, legendgroup=name)]
    if np.isfinite(margin).all():
        traces.insert(0, band(depths, mean - margin, mean + margin, colour, legendgroup=name))
    return traces
