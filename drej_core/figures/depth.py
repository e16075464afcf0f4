"""What changes with a network's depth: its score, and its gates."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from plotly.graph_objects import Figure

from drej_core.analysis.path_weights import effective_depth, equal_gates
from drej_core.figures import colours
from drej_core.figures.names import names_apart
from drej_core.figures.parts import (
    Trace,
    axis,
    band,
    depth_axis,
    guessing_level,
    labelled_figure,
    line,
    score_axis,
)
from drej_core.sweeps.sweep import Sweep
from drej_core.training.config import Config
from drej_core.training.scoring import Scoring

Scores = Mapping[Config, Sequence[float]]  # one for each seed that has finished
Gates = Mapping[Config, Sequence[np.ndarray]]  # layers × γ, for each seed that has finished


class DepthLine(NamedTuple):
    """The configs that differ only in depth."""

    name: str
    kind: Config  # at one layer
    points: dict[int, Sequence[float]]  # by ascending depth, for those with a result


def depth_lines(scores: Scores, names: Sequence[str] = ()) -> list[DepthLine]:
    """`names` are for the lines of the first configs. Other lines are named by what differs."""
    kinds: dict[Config, dict[int, Sequence[float]]] = {}
    for config in sorted(scores, key=lambda config: config.layers):
        points = kinds.setdefault(config.but(layers=1), {})
        if len(scores[config]):
            points[config.layers] = scores[config]
    given = {config.but(layers=1): name for config, name in zip(scores, names, strict=False)}
    named = map(given.get, kinds, names_apart([*kinds]), strict=True)
    return [*map(DepthLine, named, kinds, kinds.values(), strict=True)]


def scores_of(sweep: Sweep) -> Scores:
    """On the test nodes."""
    return {cell.config: [run.test_score for run in cell.runs] for cell in sweep.cells}


def score_by_depth(sweep: Sweep) -> Figure:
    """The mean test score, in a band that spans the seeds. With RM off it is dashed."""
    return depth_figure(scores_of(sweep), sweep.scoring)


def depth_figure(
    results: Scores, scoring: Scoring, names: Sequence[str] = (), shades: Sequence[str] = ()
) -> Figure:
    """`shades` are the lines' colours, in place of their models'."""
    depths, lines = sorted({config.layers for config in results}), depth_lines(results, names)
    traces: list[Trace] = []
    for (name, kind, points), colour in zip(lines, shades or _line_colours(lines), strict=True):
        dash = "dash" if kind.reads("rejection") and not kind.rejection else "solid"
        traces += _mean_in_band(name, points, colour, dash)
    traces.append(guessing_level(scoring.metric, (depths[0], depths[-1]), scoring.guess("test")))
    y = score_axis(scoring.metric, scoring.split, "Test")
    description = f"Test {scoring.name} by depth, up to {depths[-1]} layers."
    return labelled_figure(traces, depth_axis(depths), y, description)


def effective_depth_figure(gates: Gates, names: Sequence[str] = ()) -> Figure:
    """The `effective_depth` of the configs with RM on, beside their number of layers."""
    lines = depth_lines({it: [*map(effective_depth, runs)] for it, runs in gates.items()}, names)
    gated = [it for it in gates if it.rejection]
    depths = sorted({config.layers for config in gated})
    start = {it.layers: effective_depth(starting_gates(it)) for it in gated}
    traces = [
        line("the layers", depths, depths, colours.INK, "dot", width=1.2),
        line("before training", depths, [*map(start.get, depths)], colours.GREY, "dash", width=1.2),
    ]
    for (name, kind, points), colour in zip(lines, _line_colours(lines), strict=True):
        if kind.rejection:
            traces += _mean_in_band(name, points, colour)
    ticks = [2.0**power for power in range(-4, 8)]
    y = axis(
        "Effective depth",
        type="log",
        tickvals=ticks,
        ticktext=[f"{it:g}" for it in ticks],
        hoverformat=".2f",
    )
    description = "The sum of gate ÷ (1 + gate) over a network's layers, by its number of layers."
    return labelled_figure(traces, depth_axis(depths), y, description)


def gates_by_depth(gates: Gates, title: str, measure: Callable[[np.ndarray], float]) -> Figure:
    """One number for each network's gates, learned and before training."""
    configs = sorted(gates, key=lambda config: config.layers)
    depths = [config.layers for config in configs]
    learned = {it.layers: [*map(measure, gates[it])] for it in configs if len(gates[it])}
    start = [measure(starting_gates(config)) for config in configs]
    traces = [
        *_mean_in_band("learned", learned, colours.RM_ON),
        line("before training", depths, start, colours.GREY, "dash", width=1.2),
    ]
    y = axis(title, rangemode="tozero", hoverformat=".2f")
    return labelled_figure(traces, depth_axis(depths), y, f"{title} by depth.")


def starting_gates(config: Config) -> np.ndarray:
    return equal_gates(config, config.gate_start)


def _line_colours(lines: Sequence[DepthLine]) -> list[str]:
    """A line shares its colour only with its twin that has RM the other way.

    A lone model takes the colours of RM on and off, as in the figures around it.
    """
    twins = list(dict.fromkeys(it.kind.but(rejection=True) for it in lines))
    if sum(twin.reads("rejection") for twin in twins) == 1:
        return [_rm_colour(it.kind) for it in lines]
    shades = colours.apart([colours.model_colour(twin.model) for twin in twins])
    return [shades[twins.index(it.kind.but(rejection=True))] for it in lines]


def _rm_colour(config: Config) -> str:
    if not config.reads("rejection"):
        return colours.GREY
    return colours.RM_ON if config.rejection else colours.RM_OFF


def _mean_in_band(
    name: str, points: Mapping[int, Sequence[float]], colour: str, dash: str = "solid"
) -> list[Trace]:
    depths = list(points)
    low, mean, high = ([take(it) for it in points.values()] for take in (min, np.mean, max))
    return [
        band(depths, low, high, colour, legendgroup=name),
        line(name, depths, mean, colour, dash, mode="lines+markers", legendgroup=name),
    ]
