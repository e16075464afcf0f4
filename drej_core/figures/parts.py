"""The traces and axes that figures are made of, as plain dictionaries.

A figure shows its finished state. A trace's "meta" tells a player how to animate it:
{"reveal": True} shows one more point each frame, {"frames": {"y": rows}} takes row i at frame i,
and {"at_end": True} appears once the player has ended. For a download of the chart's data,
{"values": rows} replaces a heat map's z, and {"placeholder": True} leaves a trace out.
"""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from drej_core.figures import colours
from drej_core.figures.labels import labels_at_ends, none_hidden
from drej_core.training.config import METRICS

Trace = dict[str, Any]
Axis = dict[str, Any]

_GRID = colours.translucent(colours.GREY, 0.18)
_AXIS = {"gridcolor": _GRID, "zerolinecolor": _GRID, "automargin": True, "title": {"standoff": 6}}
_STYLE = {
    "font": {"color": colours.INK, "family": "sans-serif", "size": 13},
    "paper_bgcolor": "white",
    "plot_bgcolor": "white",
    "margin": {"l": 20, "r": 20, "t": 70, "b": 20},
    "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "bgcolor": "rgba(0,0,0,0)"},
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}


def figure(traces: Sequence[Trace], x: Axis, y: Axis, description: str, **layout: Any) -> Figure:
    """`description` is plain text for those who cannot see the figure: what it shows, and finds.

    Built unchecked, as a live page redraws several times a second. The tests check the figures.
    """
    meta = {"description": description}
    layout = {"template": {"layout": _STYLE}, "xaxis": x, "yaxis": y, "meta": meta} | layout
    made = Figure(list(traces), layout, _validate=False)
    # The caller's own changes need the checks, which also expand shorthand such as title="…".
    for part in (made, made.layout, *made.data):
        part._validate = True
    return made


def labelled_figure(
    traces: Sequence[Trace], x: Axis, y: Axis, description: str, **layout: Any
) -> Figure:
    """A `figure` whose lines are named at their ends, not in a legend, and hide no other.

    It labels every line with a name, unless its "showlegend" is False. The description gains
    where each line ends. The labels stay apart in a chart of `height`, or of 200 pixels or more
    (a projector's, in proportion to its type).
    """
    labels = labels_at_ends(traces, y, layout.get("height", 200))
    layout["annotations"] = [*layout.get("annotations", ()), *labels.annotations]
    layout = {"showlegend": False, "margin": {"r": labels.width}} | layout
    description = f"{description} {labels.description}".strip()
    return figure(none_hidden(traces, y), x, y, description, **layout)


def as_typed(text: str) -> str:
    """A user's text, for where Plotly expects HTML."""
    return html.escape(text, quote=False)


def axis(title: str, **options: Any) -> Axis:
    return {"title": {"text": title}} | options


def percent_axis(title: str, **options: Any) -> Axis:
    return axis(title, tickformat=".0%", hoverformat=".1%", **options)


def score_title(metric: str, split: str, part: str = "") -> str:
    """Such as "Test ROC AUC (given split)"."""
    title = f"{part} {METRICS[metric]} ({split} split)".strip()
    return title[0].upper() + title[1:]


def score_axis(metric: str, split: str, part: str = "") -> Axis:
    return percent_axis(score_title(metric, split, part), range=[0, 1.03])


def guessing_level(metric: str, x_range: Sequence[float], score: float) -> Trace:
    return level("largest class" if metric == "accuracy" else "guessing", x_range, score)


def count_axis(title: str, first: int, last: int) -> Axis:
    ticks = {"dtick": 1} if last - first < 12 else {}
    pad = max(0.5, 0.02 * (last - first))
    return axis(title, range=[first - pad, last + pad], zeroline=False, **ticks)


def depth_axis(depths: Sequence[int]) -> Axis:
    """Ticks at the depths or, where those would crowd, at the powers of two among them."""
    ticks = [depth for depth in depths if depth > 0]
    if len(ticks) > 8:
        ticks = [depth for depth in ticks if depth.bit_count() == 1]
    return axis("Layers", type="log", tickvals=ticks)


def log_axis(title: str, **options: Any) -> Axis:
    look = {"exponentformat": "power", "hoverformat": ".2g", "minorloglabels": "none"}
    return axis(title, type="log", **look, **options)


def blank_axes(extent: float) -> tuple[Axis, Axis]:
    """Both fixed, equal in scale and unlabelled."""
    blank = {"visible": False, "range": [-extent, extent]}
    return blank, blank | {"scaleanchor": "x"}


def line(name: str, x: Any, y: Any, colour: str, dash: str = "solid", **options: Any) -> Trace:
    style = {"color": colour, "dash": dash, "width": options.pop("width", 2.2)}
    points = {"x": x, "y": y, "line": style}
    return {"type": "scatter", "mode": "lines", "name": name} | points | options


def dots(name: str, x: Any, y: Any, colour: str, size: Any, **marker: Any) -> Trace:
    style = {"color": colour, "size": size} | marker
    return {"type": "scatter", "mode": "markers", "name": name, "x": x, "y": y, "marker": style}


def bars(name: str, x: Any, y: Any, colour: str | list[str]) -> Trace:
    return {"type": "bar", "name": name, "x": x, "y": y, "marker": {"color": colour}}


def level(name: str, x_range: Sequence[float], y: float) -> Trace:
    """A grey horizontal line to compare with."""
    return line(name, list(x_range), [y, y], colours.GREY, "dash", width=1.2)


def band(x: Any, low: Any, high: Any, colour: str, **options: Any) -> Trace:
    outline = {"x": np.r_[x, np.flip(x)], "y": np.r_[low, np.flip(high)]}
    fill = {"fill": "toself", "fillcolor": colours.translucent(colour, 0.15), "mode": "none"}
    return {"type": "scatter", "hoverinfo": "skip", "showlegend": False} | outline | fill | options


def outline(column: int, row: int) -> dict[str, object]:
    """A shape around one tile of a heat map."""
    corners = {"x0": column - 0.48, "x1": column + 0.48, "y0": row - 0.47, "y1": row + 0.47}
    return {"type": "rect", "line": {"color": colours.INK, "width": 4}, **corners}


def cursor(x: Any, y: Any, colour: str) -> Trace:
    """A dot that a player moves along a line."""
    frames = {"x": np.reshape(x, (-1, 1)), "y": np.reshape(y, (-1, 1))}
    dot = dots("", frames["x"][-1], frames["y"][-1], colour, 11)
    return dot | {"showlegend": False, "hoverinfo": "skip", "meta": {"frames": frames}}
