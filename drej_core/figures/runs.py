"""The curves and the gates of runs. The first run of a figure is its main one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
from plotly.graph_objects import Figure

from drej_core.analysis.path_weights import equal_gates
from drej_core.errors import InputError
from drej_core.figures import colours
from drej_core.figures.names import names_apart
from drej_core.figures.parts import (
    Trace,
    as_typed,
    axis,
    bars,
    count_axis,
    dots,
    figure,
    guessing_level,
    labelled_figure,
    level,
    line,
    score_axis,
)
from drej_core.nn.hop_weights import page_rank_weights
from drej_core.training.config import Config
from drej_core.training.run import Epoch, RunSummary
from drej_core.training.scoring import Scoring

_MOST_BARS = 16
_HEIGHT = 300


@dataclass(frozen=True)
class Shown:
    """A run as far as it has got. `summary` is there once it has finished."""

    config: Config
    history: Sequence[Epoch]
    summary: RunSummary | None
    colour: str
    name: str = ""

    def series(self, field: str) -> tuple[np.ndarray, np.ndarray]:
        values = np.array([getattr(epoch, field) for epoch in self.history], float)
        return np.array([epoch.number for epoch in self.history]), values.round(4)


def score_curves(
    *runs: RunSummary | Shown,
    scoring: Scoring | None = None,
    tell_test: bool = True,
    height: int = _HEIGHT,
) -> Figure:
    """Each run's validation score, and the main one's training score and chosen epoch.

    `scoring` adds the line of guessing. A run that has not finished needs it.
    """
    shown = _as_shown(runs)
    summary = shown[0].summary
    traces, epochs = _curves(shown, "score"), _epoch_range(shown)
    if scoring is not None:
        metric, split = scoring.metric, scoring.split
        traces.append(guessing_level(metric, epochs, scoring.guess("val")))
    else:
        assert summary is not None
        metric, split = summary.metric, summary.split_kind
    if any(run.summary and run.summary.metric != metric for run in shown):
        raise InputError("Runs with different metrics cannot share a figure of scores.")
    if summary is not None:
        text = f"chosen: test {summary.test_score:.1%}" if tell_test else "chosen"
        height_of_text = "bottom" if summary.val_score > 0.5 else "top"
        side = "left" if summary.best_epoch > 0.55 * epochs[1] else "right"
        label = {"mode": "markers+text", "text": [text], "textposition": f"{height_of_text} {side}"}
        traces.append(_chosen(summary, summary.val_score) | label)
    x, y = axis("Epoch", range=epochs), score_axis(metric, split)
    return labelled_figure(traces, x, y, "The score by epoch.", height=height)


def loss_curves(*runs: RunSummary | Shown, height: int = _HEIGHT) -> Figure:
    shown = _as_shown(runs)
    traces = _curves(shown, "loss")
    if (summary := shown[0].summary) is not None:
        traces.append(_chosen(summary, summary.best.val_loss))
    losses = [max(it.train_loss, it.val_loss) for run in shown for it in run.history]
    y = axis("Loss", range=[0, 1.05 * max(losses, default=2)])
    if max(losses, default=0) > 20:  # a first epoch that blew up would flatten all the rest
        y = axis("Loss", type="log")
    x = axis("Epoch", range=_epoch_range(shown))
    return labelled_figure(traces, x, y, "The loss by epoch.", height=height)


def gates_by_layer(*runs: RunSummary | Shown, height: int = _HEIGHT) -> Figure:
    """The main run's gates at its chosen epoch, and the others' as marks."""
    main, *others = _as_shown(runs)
    config = main.config
    if not config.reads("rejection"):
        raise InputError(f"{config.entry.label} has no gates to draw.")
    layers = np.arange(1, config.layers + 1)
    start = equal_gates(config, config.gate_start)[None]
    gates = np.array([epoch.gates for epoch in main.history], float) if main.history else start
    final = main.summary.gates if main.summary else gates[-1]
    slot = _slots([main, *others])
    label = "γ = {}" if config.reads("dilations") else "gate"
    traces = [
        _learned(
            label.format(rate),
            layers,
            final[:, column],
            gates[:, :, column],
            colours.ring_colour(rate),
        )
        | slot(rate)
        for column, rate in enumerate(config.rates)
    ]
    deepest = config.layers
    for run in others:
        if run.summary is not None and run.config.rejection:
            traces += _gate_marks(run, run.summary.gates, slot)
            deepest = max(deepest, run.config.layers)
    # It ends on whole layers, as Plotly takes the slots' width from the least gap between points.
    traces.append(level(f"start: {config.gate_start:.2g}", [0, deepest + 1], config.gate_start))
    ticks = {"dtick": 1} if deepest <= _MOST_BARS else {}
    x = axis("Layer", range=[0.5, deepest + 0.5], showgrid=False, **ticks)
    slots = {"scattermode": "group"} if config.layers <= _MOST_BARS else {}
    description = (
        f"The gates of each layer. They start at {config.gate_start:.2g}, and now run from "
        f"{np.nanmin(final):.2g} to {np.nanmax(final):.2g}."
    )
    y = axis("Gate", range=[0, 1.03], hoverformat=".3f")
    if all("lines" in trace.get("mode", "") for trace in traces):
        return labelled_figure(traces, x, y, description, height=height)
    return figure(traces, x, y, description, height=height, **slots)


def _gate_marks(run: Shown, gates: np.ndarray, slot: Callable[[int], Trace]) -> list[Trace]:
    """A trace for each γ, under one entry of the legend."""
    name, layers = as_typed(run.name), np.arange(1, run.config.layers + 1)
    look = {"symbol": "diamond", "line": {"color": colours.INK, "width": 1}}
    return [
        dots(name, layers, gates[:, column], run.colour, 9, **look)
        | {"text": [f"γ = {rate}"] * len(layers), "legendgroup": name, "showlegend": column == 0}
        | slot(rate)
        for column, rate in enumerate(run.config.rates)
    ]


def _slots(runs: Sequence[Shown]) -> Callable[[int], Trace]:
    """Within a layer, each γ has a place for its bar and marks. A lone γ has the whole layer."""
    layers = zip_longest(*(run.config.schedule for run in runs), fillvalue=())
    shared = any(len(set().union(*sets)) > 1 for sets in layers)
    return lambda rate: {"alignmentgroup": "gates", "offsetgroup": str(rate if shared else 0)}


def weights_by_hop(*runs: RunSummary | Shown) -> Figure:
    """GPR-GNN's hop weights: the main run's at its chosen epoch, and the others' as marks."""
    main, *others = _as_shown(runs)
    config = main.config
    if not main.history or main.history[0].hop_weights is None:
        raise InputError(f"This run of {config.entry.label} has no hop weights to draw.")
    weights = np.array([epoch.hop_weights for epoch in main.history], float)
    final = weights[main.summary.best_epoch - 1 if main.summary else -1]
    hops, start = np.arange(len(final)), page_rank_weights(config.teleport, config.layers)
    traces = [
        _learned("learned", hops, final, weights, main.colour),
        dots("start", hops, start, colours.INK, 14, symbol="line-ew-open"),
    ]
    for run in others:
        if run.summary is not None and (theirs := run.summary.hop_weights) is not None:
            places = np.arange(len(theirs))
            traces.append(dots(as_typed(run.name), places, theirs, run.colour, 9, symbol="diamond"))
    drawn = np.concatenate([[0], weights.ravel(), *(trace["y"] for trace in traces)])
    x = count_axis("Hops", 0, max(len(trace["x"]) for trace in traces) - 1) | {"showgrid": False}
    y = axis("Hop weight", range=[drawn.min() - 0.05, drawn.max() + 0.05], hoverformat=".3f")
    weighed = ", ".join(f"{it:.2f}" for it in final)
    return figure(traces, x, y, f"The learned weight of each number of hops, from 0: {weighed}.")


def _learned(name: str, x: np.ndarray, y: np.ndarray, by_epoch: np.ndarray, colour: str) -> Trace:
    """Bars or, for many, a line. It has a point for each value, as a schedule leaves gaps."""
    frames = {"meta": {"frames": {"y": by_epoch.round(3)}}}
    if len(x) <= _MOST_BARS:
        return bars(name, x, y, colour) | frames
    points = {"mode": "lines+markers", "marker": {"size": 4}, "connectgaps": True}
    return line(name, x, y, colour) | points | frames


def _as_shown(runs: Sequence[RunSummary | Shown]) -> list[Shown]:
    if not runs:
        raise InputError("A figure of runs needs at least one run.")
    configs = [run.config for run in runs]
    names = names_apart(configs) if len(runs) > 1 else [""]
    shades = colours.apart([colours.model_colour(config.model) for config in configs])
    return [
        run if isinstance(run, Shown) else Shown(run.config, run.history, run, colour, name)
        for run, colour, name in zip(runs, shades, names, strict=True)
    ]


def _curves(runs: Sequence[Shown], measure: str) -> list[Trace]:
    main, reveal = runs[0], {"reveal": True}
    name, validation = as_typed(main.name) or "validation", f"val_{measure}"
    return [
        line("training", *main.series(f"train_{measure}"), main.colour, "dot", meta=reveal),
        line(name, *main.series(validation), main.colour, meta=reveal),
        *(_beside(it, validation) for it in runs[1:]),
    ]


def _beside(run: Shown, field: str) -> Trace:
    mode = "markers+lines" if len(run.history) == 1 else "lines"
    return line(as_typed(run.name), *run.series(field), run.colour, width=1.8, mode=mode)


def _chosen(summary: RunSummary, y: float) -> Trace:
    star = dots("chosen epoch", [summary.best_epoch], [y], colours.INK, 12, symbol="star")
    return star | {"showlegend": False, "meta": {"at_end": True}}


def _epoch_range(runs: Sequence[Shown]) -> list[float]:
    return [0, max(40, *(len(run.history) + 1 for run in runs))]
