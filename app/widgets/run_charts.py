"""The curves and the gates of runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from drej_core.training.config import Config
from drej_core.training.run import Epoch, RunSummary
from widgets import colours
from widgets.chart import Trace, axis, chart, level, line, percent_axis


@dataclass(frozen=True)
class Shown:
    """A run as far as it has got. `summary` is there once it has finished."""

    config: Config
    history: Sequence[Epoch]
    summary: RunSummary | None
    colour: str
    name: str = ""

    def series(self, field: str) -> tuple[list[int], list[float]]:
        return [it.number for it in self.history], [
            round(getattr(it, field), 4) for it in self.history
        ]


def accuracy_chart(
    key: str,
    runs: Sequence[Shown],
    baseline: float,
    height: int,
    clock: str | None = None,
    tell_test: bool = True,
) -> None:
    """The first run is the main one, which follows the clock and has its training curve too."""
    traces = [*_curves(runs, "accuracy"), level("largest class", _epoch_range(runs), baseline)]
    if (summary := runs[0].summary) is not None:
        late = summary.best_epoch > 0.55 * _epoch_range(runs)[1]
        text = f"chosen: test {summary.test_accuracy:.1%}" if tell_test else "chosen"
        traces.append(
            _chosen(summary, summary.val_accuracy)
            | {"mode": "markers+text", "text": [text]}
            | {"textposition": "bottom left" if late else "bottom right"}
        )
    y = percent_axis("Accuracy", range=[0, 1.03])
    chart(key, traces, x=axis("Epoch", range=_epoch_range(runs)), y=y, height=height, clock=clock)


def loss_chart(key: str, runs: Sequence[Shown], height: int, clock: str | None = None) -> None:
    traces = _curves(runs, "loss")
    if (summary := runs[0].summary) is not None:
        traces.append(_chosen(summary, summary.best.val_loss))
    losses = [max(it.train_loss, it.val_loss) for run in runs for it in run.history]
    y = axis("Loss", range=[0, 1.05 * max(losses, default=2)])
    if max(losses, default=0) > 20:  # a first epoch that blew up would flatten all the rest
        y = axis("Loss", type="log")
    chart(key, traces, x=axis("Epoch", range=_epoch_range(runs)), y=y, height=height, clock=clock)


def gates_chart(key: str, runs: Sequence[Shown], height: int, clock: str | None = None) -> None:
    """The first run's gates, epoch by epoch if there is a clock, and the others' as marks."""
    main, config = runs[0], runs[0].config
    layers = np.arange(1, config.layers + 1)
    start = np.full((1, config.layers, len(config.dilations)), config.gate_start)
    gates = np.array([epoch.gates for epoch in main.history], float) if main.history else start
    final = main.summary.gates if main.summary else gates[-1]
    traces: list[Trace] = []
    for column, rate in enumerate(config.dilations):
        name, colour = f"γ = {rate}", colours.ring_colour(rate)
        trace = line(name, layers, final[:, column], colour)
        if config.layers <= 16:
            trace = {"type": "bar", "name": name, "x": layers, "y": final[:, column]}
            trace["marker"] = {"color": colour}
        traces.append(trace | {"meta": {"frames": {"y": gates[:, :, column].round(3)}}})
    gated = [run for run in runs[1:] if run.summary and run.config.rejection]
    for run in gated:
        assert run.summary is not None
        depths = np.repeat(np.arange(1, run.config.layers + 1), len(run.config.dilations))
        marker = {"color": run.colour, "symbol": "diamond", "size": 7}
        points = {"x": depths, "y": run.summary.gates.ravel(), "marker": marker}
        traces.append({"type": "scatter", "mode": "markers", "name": run.name} | points)
    span = [0.5, max(run.config.layers for run in (main, *gated)) + 0.5]
    traces.append(level(f"start: {config.gate_start:.2g}", span, config.gate_start))
    x = axis("Layer", range=span, showgrid=False) | ({"dtick": 1} if span[1] < 17 else {})
    y = axis("Gate", range=[0, 1.03], hoverformat=".3f")
    chart(key, traces, x=x, y=y, height=height, clock=clock)


def _curves(runs: Sequence[Shown], measure: str) -> list[Trace]:
    main, reveal = runs[0], {"reveal": True}
    return [
        line("training", *main.series(f"train_{measure}"), main.colour, "dot", meta=reveal),
        line(main.name or "validation", *main.series(f"val_{measure}"), main.colour, meta=reveal),
        *(line(it.name, *it.series(f"val_{measure}"), it.colour, width=1.8) for it in runs[1:]),
    ]


def _chosen(summary: RunSummary, y: float) -> Trace:
    marker = {"color": colours.INK, "symbol": "star", "size": 12}
    point = {"x": [summary.best_epoch], "y": [y], "marker": marker, "meta": {"at_end": True}}
    return {
        "type": "scatter",
        "mode": "markers",
        "name": "chosen epoch",
        "showlegend": False,
    } | point


def _epoch_range(runs: Sequence[Shown]) -> list[float]:
    return [0, max(40, *(len(run.history) + 1 for run in runs))]
