"""Why layers smooth: the decay that the gap predicts, a layer as a filter, the slowest patterns."""

from collections.abc import Mapping, Sequence

import numpy as np
from plotly.graph_objects import Figure

from drej_core.analysis.filtering import FREQUENCIES, Signal, response, slowest_factor
from drej_core.data.graph import Graph, counted
from drej_core.figures import colours
from drej_core.figures.paint import Paint, by_sign
from drej_core.figures.parts import (
    Axis,
    Trace,
    axis,
    count_axis,
    cursor,
    figure,
    labelled_figure,
    line,
    log_axis,
    percent_axis,
)
from drej_core.structure.spectrum import Patterns, Spectrum, halving_depth, halving_words

Gate = float | None  # None is RM off
NO_CONTRAST = "The largest component does not hold two classes, so it has no contrast to lose."
_LEAST_SHOWN = 1e-7


def layer_name(gate: Gate) -> str:
    return "RM off" if gate is None else f"gate {gate:g}"


def decay_by_layer(
    spectrum: Spectrum,
    measured: Mapping[Gate, np.ndarray | None],
    layers: int,
    frames: Sequence[int] = (),
) -> Figure:
    """Each gate's `class_decay` under what the gap predicts. `frames` are a player's depths."""
    depths = np.arange(layers + 1)
    traces: list[Trace] = []
    for gate, left in measured.items():
        colour, name = _colour(gate), f"{layer_name(gate)}: " if len(measured) > 1 else ""
        if left is not None:
            traces.append(line(f"{name}measured", depths, _shown(left), colour))
        bound = slowest_factor(spectrum, gate) ** depths
        traces.append(line(f"{name}predicted", depths, _shown(bound), colour, "dash", width=1.6))
        if left is not None and frames:
            traces.append(cursor(frames, _shown(left)[[*frames]], colour))
    description = (
        "The contrast that is left between the classes, by layer, on a log axis. The gap predicts "
        f"that with RM off the slowest pattern halves in {halving_words(spectrum.halving_depth)}."
    )
    y = _decay_axis("Contrast left", traces)
    return labelled_figure(traces, count_axis("Layers", 0, layers), y, description)


def trained_decay_by_layer(spectrum: Spectrum, left: np.ndarray) -> Figure:
    """A trained GCN's `state_decay`, beside the prediction for layers without weights."""
    layers = np.arange(1, len(left) + 1)
    bound = slowest_factor(spectrum, None) ** (layers - 1)
    traces = [
        line("trained GCN", layers, _shown(left), colours.RM_OFF),
        line("predicted without weights", layers, _shown(bound), colours.INK, "dash", width=1.6),
    ]
    description = "How far a trained GCN's states differ, as a share of its first layer's."
    y = _decay_axis("Differences left", traces)
    return labelled_figure(traces, count_axis("Layer", 1, len(left)), y, description)


def filter_response(signal: Signal, depths: int | Sequence[int], gate: float) -> Figure:
    """What layers leave of each frequency, with RM off and with the gate.

    Of several depths it shows the last, and has a frame for each.
    """
    steps, x = np.atleast_1d(depths), _frequency_axis(signal)
    frequencies = x["range"][1] * np.linspace(0, 1, 121) ** 2  # closer where deep ones fall
    traces: list[Trace] = []
    for each, height in ((None, 0.3), (gate, 0.7)):
        rows = response(frequencies, steps[:, None], each).round(4)
        curve = line(layer_name(each), frequencies, rows[-1], _colour(each))
        traces += [curve | {"meta": {"frames": {"y": rows}}}, _riding_label(curve, rows, height)]
    plain, gated = (response(0.5, steps[-1], it) for it in (None, gate))
    description = (
        "The share of a pattern that the layers leave, by its frequency. The smoothest stays "
        f"whole. At frequency 0.5, {counted(steps[-1], 'layer')} leave {plain:.0%} with RM off, "
        f"and {gated:.0%} with a gate of {gate:g}."
    )
    y = percent_axis("Size left", range=[-0.02, 1.08])
    return figure(traces, x, y, description, showlegend=False)


def signal_by_frequency(signal: Signal, depths: int | Sequence[int], gate: float) -> Figure:
    """Where the classes lie in the spectrum, and what `filter_response` leaves of them."""
    steps, start = np.atleast_1d(depths), signal.left(0, None)
    fill = {"fill": "tozeroy", "fillcolor": colours.FAINT}
    traces = [line("the classes", FREQUENCIES, start, colours.GREY, width=1, **fill)]
    for each, width in ((gate, 3.5), (None, 2)):
        rows = np.array([signal.left(depth, each) for depth in steps]).round(5)
        curve = line(
            f"left with {layer_name(each)}", FREQUENCIES, rows[-1], _colour(each), width=width
        )
        traces.append(curve | {"meta": {"frames": {"y": rows}}})
    top = 1.45 * start.max()
    noise = line("", [signal.noise_frequency] * 2, [0, 0.5 * top], colours.INK, "dot", width=1)
    key = {"xref": "paper", "x": 1, "xanchor": "right", "yref": "paper", "y": 1, "yanchor": "top"}
    labels = [  # the curves move and end in one place, so their names stand above them
        key | {"text": it["name"], "font": {"color": it["line"]["color"]}, "yshift": -16 * row}
        for row, it in enumerate(traces)
    ]
    x = _frequency_axis(signal)
    side = "right" if signal.noise_frequency > 0.8 * x["range"][1] else "center"
    above = {"x": signal.noise_frequency, "xanchor": side, "y": 0.5 * top, "yshift": 8}
    labels.append(above | {"text": "noise, on average"})
    description = (
        f"The classes' energy by frequency. Its mean frequency is {signal.mean_frequency:.2f}, and "
        f"that of noise {signal.noise_frequency:.2f}. {energy_left(signal, steps[-1], gate)}."
    )
    return figure(
        [*traces, noise | {"hoverinfo": "skip", "meta": {"placeholder": True}}],
        x,
        percent_axis("Share of the classes' energy", range=[0, top]),
        description,
        showlegend=False,
        annotations=[it | {"showarrow": False} for it in labels],
    )


def energy_left(signal: Signal, depth: int, gate: float) -> str:
    """A player's caption."""
    plain, gated = (signal.left(depth, it).sum() for it in (None, gate))
    return f"After {counted(depth, 'layer')}: {plain:.0%} of the energy left, {gated:.0%} if gated"


def gate_sentence(spectrum: Spectrum, gate: float) -> str:
    """What the gate does to the decay, as Markdown."""
    if gate == 0:
        return "**A shut gate keeps it all, but then no node hears from any other.**"
    gated, plain = slowest_factor(spectrum, gate), slowest_factor(spectrum, None)
    effect = (
        "**A gate only slows this:**"
        if gated >= plain
        else "**Here a gate speeds this up,** as it damps the pattern that flips its sign:"
    )
    halves, about = halving_words(halving_depth(gated)), "" if spectrum.exact else " or more"
    return f"{effect} at {gate:g}, the slowest pattern halves in {halves}{about}."


def pattern_paint(graph: Graph, patterns: Patterns, number: int, nodes: np.ndarray) -> Paint:
    """One of `slowest_patterns`, from 0, on the drawn `nodes`. The degrees' part is divided out."""
    neighbours = (graph.adjacency + graph.adjacency.T).sum(axis=1)
    values = patterns.vectors[number] / np.sqrt(neighbours + 1)
    return by_sign(values / np.nanmax(np.abs(values)), nodes)


def _colour(gate: Gate) -> str:
    return colours.RM_OFF if gate is None else colours.RM_ON


def _shown(shares: np.ndarray) -> np.ndarray:
    """A line leaves the axis at its foot, and never shows the noise of rounding."""
    return np.maximum(shares, _LEAST_SHOWN / 10)


def _decay_axis(title: str, traces: Sequence[Trace]) -> Axis:
    """Two decades at least, so that a slow decay looks slow."""
    powers = np.log10(np.concatenate([it["y"] for it in traces]).clip(min=_LEAST_SHOWN))
    return log_axis(title, range=[min(powers.min(), -2) - 0.1, powers.max() + 0.2], dtick=1)


def _frequency_axis(signal: Signal) -> Axis:
    """As far as the graph's frequencies go: with its loops, Â never reaches 2."""
    highest = max(signal.frequencies[signal.shares > 1e-12].max(), signal.noise_frequency)
    return axis("Frequency 1 − λ (smooth → jagged)", range=[0, min(highest + 0.05, 2)])


def _riding_label(curve: Trace, rows: np.ndarray, height: float) -> Trace:
    """The curve's name, in each frame where it first falls to `height`, or else near its end."""
    latest = int(0.85 * rows.shape[1])
    places = np.array([min(np.argmax(np.append(row, 0) <= height), latest) for row in rows])
    frames = {"x": curve["x"][places, None], "y": rows[np.arange(len(rows)), places, None]}
    return {
        "type": "scatter",
        "mode": "text",
        "text": [f" {curve['name']}"],
        "textposition": "top right",
        "textfont": {"color": curve["line"]["color"]},
        "hoverinfo": "skip",
        "x": frames["x"][-1],
        "y": frames["y"][-1],
        "meta": {"frames": frames, "placeholder": True},
    }
