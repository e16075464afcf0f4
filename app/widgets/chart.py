"""Plotly charts from plain dictionaries, which build far quicker than plotly's checked objects."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from widgets import browser, colours

Trace = dict[str, Any]


def chart(
    key: str,
    traces: Sequence[Trace],
    *,
    x: str | dict[str, Any],
    y: str | dict[str, Any],
    height: int = 300,
    clock: str | None = None,
    on_click: Callable[[Any], None] | None = None,
    **layout: Any,
) -> None:
    """`x` and `y` are titles, or `axis(...)`. `on_click` gets a point's customdata.

    With `clock`, a trace follows that player through its "meta":
    {"reveal": True} shows one more point each frame, {"frames": {"y": rows}} takes row i at
    frame i, and {"at_end": True} appears on the last frame.
    """
    axes = {name: axis(it) if isinstance(it, str) else it for name, it in (("x", x), ("y", y))}
    layout = {"xaxis": axes["x"], "yaxis": axes["y"], "uirevision": key} | layout
    data = {"traces": traces, "layout": layout, "clock": clock, "name": key}
    browser.mount("chart", data | {"clickable": on_click is not None}, key, height, on_click)


def axis(title: str, **options: Any) -> dict[str, Any]:
    return {"title": {"text": title}} | options


def percent_axis(title: str, **options: Any) -> dict[str, Any]:
    return axis(title, tickformat=".0%", hoverformat=".1%", **options)


def line(name: str, x: Any, y: Any, colour: str, dash: str = "solid", **options: Any) -> Trace:
    style = {"color": colour, "dash": dash, "width": options.pop("width", 2.2)}
    return {
        "type": "scatter",
        "mode": "lines",
        "name": name,
        "x": x,
        "y": y,
        "line": style,
    } | options


def level(name: str, x_range: Sequence[float], y: float) -> Trace:
    """A grey horizontal line to compare with."""
    return line(name, list(x_range), [y, y], colours.GREY, "dash", width=1.2)


def band(x: Any, low: Any, high: Any, colour: str, **options: Any) -> Trace:
    outline = {"x": np.r_[x, np.flip(x)], "y": np.r_[low, np.flip(high)]}
    fill = {"fill": "toself", "fillcolor": colours.translucent(colour, 0.15), "mode": "none"}
    return {"type": "scatter", "hoverinfo": "skip", "showlegend": False} | outline | fill | options
