"""Over-squashing: what a node hears across a bottleneck."""

import numpy as np
from plotly.graph_objects import Figure

from drej_core.analysis.bottleneck import DILATIONS, Heard, far_share
from drej_core.figures import colours
from drej_core.figures.names import set_name
from drej_core.figures.paint import Paint, Swatch
from drej_core.figures.parts import count_axis, labelled_figure, level, line, percent_axis

_STEPS = (0.001, 0.003, 0.01, 0.03, 0.1)


def influence_across(heard: Heard, gate: float) -> Figure:
    """The far side's share in the listener's state, by layer."""
    layers = list(range(len(heard.plain)))
    dilated = f"γ={set_name(DILATIONS)}, RM off"
    traces = [
        level("an even share", (0, layers[-1]), 0.5),
        line(dilated, layers, far_share(heard.dilated), colours.ring_colour(DILATIONS[-1])),
        line("γ={1}, RM off", layers, far_share(heard.plain), colours.RM_OFF),
        line(f"γ={{1}}, gate {gate:g}", layers, far_share(heard.gated), colours.RM_ON),
    ]
    y = percent_axis("Far side's share", range=[-0.02, 0.56])
    description = "How much of the marked node's state comes from across the bridges, by layer."
    return labelled_figure(traces, count_axis("Layers", 0, layers[-1]), y, description)


def influence_paint(shares: np.ndarray) -> Paint:
    """Each node by its share of the influence; (frames ×) nodes."""
    names = [f"under {_STEPS[0]:.1%}", *(f"from {100 * step:g}%" for step in _STEPS)]
    shades = zip(colours.ramp(len(names)), names, strict=True)
    swatches = [Swatch(shade, name, 0.7 + 0.2 * k) for k, (shade, name) in enumerate(shades)]
    return Paint(swatches, np.digitize(shares, _STEPS))
