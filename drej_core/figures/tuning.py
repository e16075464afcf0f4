"""Choosing γ by a sweep: what each distance offers, and the grid of γ set × depth."""

import math
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from plotly.graph_objects import Figure

from drej_core.analysis.distances import Distance
from drej_core.figures import colours
from drej_core.figures.names import names_apart, set_name
from drej_core.figures.parts import (
    Trace,
    axis,
    bars,
    figure,
    level,
    outline,
    percent_axis,
    score_title,
)
from drej_core.sweeps.cells import Cell, Verdict
from drej_core.sweeps.sweep import Sweep

_NARROWEST_SCALE = 0.15


def label_agreement(profile: Sequence[Distance]) -> Figure:
    distances = [it.distance for it in profile]
    shades = [*map(colours.ring_colour, distances)]
    margins = {"array": [it.margin for it in profile], "color": colours.INK, "thickness": 1}
    traces = [
        bars("same label", distances, [it.agreement for it in profile], shades)
        | {"showlegend": False, "error_y": margins},
        level("by chance", [0.5, len(profile) + 0.5], profile[0].chance),
    ]
    shares = "; ".join(f"distance {it.distance}, {it.agreement:.0%}" for it in profile)
    told = f"How often two nodes share a label: {shares}. By chance, {profile[0].chance:.0%}."
    x, y = axis("Distance γ", dtick=1), percent_axis("Same label", range=[0, 1.03])
    return figure(traces, x, y, told)


def gamma_map(sweep: Sweep, verdict: Verdict | None = None, marked: Cell | None = None) -> Figure:
    """The validation score by γ set and depth. A point's customdata is its place in `sweep.cells`.

    `verdict` is for a sweep that is still running, so that words beside the map agree with it.
    `marked` gets an outline.
    """
    verdict = verdict or sweep.standing()
    title, column_of = _columns(sweep.cells)
    columns = list(dict.fromkeys(column_of))
    depths = sorted({cell.config.layers for cell in sweep.cells})
    number = {(cell.config.layers, column_of[k]): k for k, cell in enumerate(sweep.cells)}
    numbers = [[number.get((depth, name)) for name in columns] for depth in depths]
    # The scores that were judged, so that ★ is on the highest even while more seeds come in.
    scores = {cell: fmean(it) for cell, it in verdict.scores.items()} if verdict else {}

    def each(read: Callable[[Cell], object], absent: object = None) -> list[list[object]]:
        return [[absent if k is None else read(sweep.cells[k]) for k in row] for row in numbers]

    def tiles(values: Mapping[Cell, float]) -> Trace:
        return {
            "type": "heatmap",
            "hoverongaps": False,
            "x": columns,
            "y": [str(depth) for depth in depths],
            "z": each(values.get),
            # Plotly also writes the labels of a trace's gaps, which would cover the other trace's.
            "text": each(
                lambda cell: _label(cell, verdict, sweep.complete) if cell in values else "", ""
            ),
            "hovertext": each(lambda cell: _hover(cell, verdict), ""),
            "customdata": numbers,
            "texttemplate": "%{text}",
            "hovertemplate": "%{hovertext}<extra></extra>",
            "xgap": 3,
            "ygap": 3,
        }

    traces = []
    if verdict:
        traces.append(tiles(scores) | _colour_scale(scores, verdict, _validation_title(sweep)))
    if waiting := {cell: 0.0 for cell in sweep.cells if cell not in scores}:
        faint = {"colorscale": [[0, colours.FAINT], [1, colours.FAINT]], "showscale": False}
        traces.append(
            tiles(waiting)
            | faint
            | {"textfont": {"color": colours.INK}, "meta": {"placeholder": True}}
        )
    fixed = {"type": "category", "showgrid": False, "fixedrange": True}
    height = max(310, 90 + 34 * len(depths))
    shapes = []
    if marked is not None:
        column = columns.index(column_of[sweep.cells.index(marked)])
        shapes.append(outline(column, depths.index(marked.config.layers)))
    x, y = axis(title, **fixed), axis("Layers", **fixed)
    told = f"The validation score by {title} and depth."
    if verdict:
        told += f" The highest is {scores[verdict.winner]:.1%}: {verdict.winner.config.describe()}."
    return figure(traces, x, y, told, height=height, shapes=shapes)


def _columns(cells: Sequence[Cell]) -> tuple[str, list[str]]:
    """The axis's title, and each cell's column. Any other axis of the sweep gets columns too."""
    kinds = [cell.config.but(layers=1) for cell in cells]
    if len({kind.but(dilations=(1,), rejection=True) for kind in kinds}) > 1:
        return "Settings", names_apart(kinds)
    if len({kind.rejection for kind in kinds}) == 1:
        return "γ set", [set_name(kind.dilations) for kind in kinds]
    names = [set_name(kind.dilations) + ("" if kind.rejection else " off") for kind in kinds]
    return "γ set, RM on or off", names


def _validation_title(sweep: Sweep) -> str:
    return score_title(sweep.metric, sweep.scoring.split, "Validation")


def _colour_scale(scores: Mapping[Cell, float], verdict: Verdict, name: str) -> Trace:
    """It spans the winner's margin several times over, so that noise barely changes the shade."""
    margins = [gap.margin for gap in verdict.gaps.values() if gap.margin < math.inf]
    top, span = max(scores.values()), max(_NARROWEST_SCALE, 4 * min(margins, default=0))
    title = {"text": name, "side": "right", "font": {"size": 12}}
    return {
        "textfont": {"weight": 600},
        "colorscale": [[k / 7, colour] for k, colour in enumerate(colours.ramp(8))],
        "zmin": max(top - span, 0),
        "zmax": top,
        "colorbar": {"tickformat": ".0%", "thickness": 12, "title": title},
    }


def _label(cell: Cell, verdict: Verdict | None, final: bool) -> str:
    if cell.error:
        return "failed"
    if verdict is None or cell not in verdict.scores:
        return "…"
    label = f"{100 * fmean(verdict.scores[cell]):.1f}"
    if len(verdict.scores[cell]) < verdict.seeds:
        label = f"({label})"  # from fewer splits, which may have been the easier ones
    if cell is verdict.winner:
        label += " ★"
    elif cell in verdict.close and verdict.gaps[cell].margin < math.inf:  # one seed says nothing
        label += " ≈"
    if final and verdict.seeds > 1 and cell is verdict.recommended:
        label += "<br>✓"  # other tags would shrink every label
    return label


def _hover(cell: Cell, verdict: Verdict | None) -> str:
    seeds = len(verdict.scores.get(cell, ())) if verdict else 0
    lines = [cell.config.describe(), "Failed" if cell.error else f"Seeds: {seeds}"]
    gap = verdict.gaps.get(cell) if verdict and cell is not verdict.winner else None
    if gap is not None and gap.margin < 1:
        lines.append(
            f"{100 * gap.mean:.1f} ± {100 * gap.margin:.1f} points behind ★, on the same seeds"
        )
    return "<br>".join(lines)
