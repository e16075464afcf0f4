"""What message passing does with nothing learned: overlap and the weights of paths."""

from collections.abc import Sequence

import numpy as np
from plotly.graph_objects import Figure

from drej_core.figures import colours
from drej_core.figures.colours import RM_OFF, RM_ON
from drej_core.figures.parts import (
    Axis,
    axis,
    bars,
    count_axis,
    cursor,
    dots,
    figure,
    labelled_figure,
    line,
    percent_axis,
)

_MOST_CHAIN_NODES = 25


def overlap_by_depth(
    fields: np.ndarray, plain: np.ndarray, gated: np.ndarray, gate: float
) -> Figure:
    """Each array starts at 0 layers."""
    series = [
        ("nodes in both fields", fields, colours.INK, "solid"),
        ("shared weight, RM off", plain, RM_OFF, "dash"),
        (f"shared weight, gate {gate:g}", gated, RM_ON, "solid"),
    ]
    x = count_axis("Layers", 0, len(fields) - 1)
    return shares_by_depth("Overlap", x, list(range(len(fields))), series)


def weights_along_chain(weights: np.ndarray, plain: np.ndarray) -> Figure:
    """Eq. 8 with the given gates and with RM off, over a picture of the chain if it is short."""
    back = np.arange(len(weights))
    traces = [
        bars("with these gates", back, weights, RM_ON),
        dots("RM off: all gates 1", back[plain > 0], plain[plain > 0], RM_OFF, 9, symbol="diamond"),
    ]
    x = count_axis("Steps back along the chain", 0, len(back) - 1) | {"showgrid": False}
    y = axis("Weight", rangemode="tozero", hoverformat=".3g")
    told = (
        f"The weight of each node along a chain. It is greatest {weights.argmax()} steps back, "
        f"and {weights[-1]:.3g} at the far end, against {plain[-1]:.3g} with RM off."
    )
    if len(back) > _MOST_CHAIN_NODES:
        return figure(traces, x, y, told)
    floor, sizes = np.zeros_like(back), 4 + 26 * np.sqrt(weights / weights.max())
    chain = (
        line("", back, floor, colours.GREY),
        dots("", back[1:] - 0.5, floor[1:], colours.GREY, 9, symbol="triangle-left"),
        dots("", back, floor, RM_ON, sizes, opacity=1),
    )
    traces += [it | {"yaxis": "y2", "showlegend": False, "hoverinfo": "skip"} for it in chain]
    strip = {"domain": [0, 0.14], "visible": False, "range": [-1, 1], "fixedrange": True}
    return figure(traces, x | {"anchor": "y2"}, y | {"domain": [0.16, 1]}, told, yaxis2=strip)


def shares_by_depth(
    title: str, x: Axis, depths: Sequence[int], series: Sequence[tuple[str, np.ndarray, str, str]]
) -> Figure:
    traces = [line(name, depths, values, colour, dash) for name, values, colour, dash in series]
    traces += [cursor(depths, values, colour) for _, values, colour, _ in series]
    y = percent_axis(title, range=[-0.03, 1.03])
    return labelled_figure(traces, x, y, f"{title}, layer by layer, with nothing trained.")
