"""The charts that only scenes use: few marks, each named where it is drawn."""

from collections.abc import Mapping, Sequence

import numpy as np
from plotly.graph_objects import Figure

from drej_core.figures import colours
from drej_core.figures.parts import (
    Trace,
    as_typed,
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
from drej_core.training.scoring import Scoring

_MOST_ON_A_LINEAR_AXIS = 64


def shares_by_layer(title: str, depths: Sequence[int], lines: Mapping[str, np.ndarray]) -> Figure:
    """The first line is plain averaging's. A player moves a dot along each."""
    shades = (colours.RM_OFF, colours.RM_ON, colours.INK)
    traces: list[Trace] = []
    for (name, values), colour in zip(lines.items(), shades, strict=False):
        traces += [line(name, list(depths), values, colour), cursor(depths, values, colour)]
    x = count_axis("Layers", 0, depths[-1])
    if depths[-1] > _MOST_ON_A_LINEAR_AXIS:
        x = axis("Layers", type="log", dtick=1, range=[-0.1, np.log10(depths[-1]) + 0.1])
    y = percent_axis(title, range=[-0.04, 1.04], dtick=0.5)
    return labelled_figure(traces, x, y, f"{title}, layer by layer.")


def score_rows(
    names: Sequence[str],
    shades: Sequence[str],
    scores: Mapping[str, Sequence[Sequence[float]]],
    scoring: Scoring,
) -> Figure:
    """`scores` has each row's seeds under one name or two. A ring marks the first of two."""
    means = {k: [float(np.mean(it)) if it else None for it in rows] for k, rows in scores.items()}
    (shallow, *_), (*_, deep), guess = means, means, scoring.guess("test")
    rows = list(range(len(names)))
    written = ["" if it is None else f"{it:.0%}" for it in means[deep]]
    traces = [
        bars(deep, means[deep], rows, list(shades))
        | {"orientation": "h", "showlegend": bool(deep)},
        line("guessing", [guess, guess], [-0.5, len(rows) - 0.5], colours.INK, "dot", width=1),
    ]
    if shallow != deep:
        marks = {"symbol": "circle-open", "line": {"width": 3}}
        traces.insert(1, dots(shallow, means[shallow], rows, colours.INK, 10, **marks))
    beside = {"x": 1, "xref": "paper", "xanchor": "left", "showarrow": False}
    x = percent_axis(f"Test {scoring.name}", range=[0, 1.03], dtick=0.5)
    y = {"tickvals": rows, "ticktext": [f"{as_typed(it)} " for it in names], "showgrid": False}
    told = "; ".join(f"{name}, {it}" for name, it in zip(names, written, strict=True))
    return figure(
        traces,
        x,
        y | {"range": [len(rows) - 0.5, -0.5], "zeroline": False},
        f"Test {scoring.name}{deep and f' at {deep}'}: {told}. Guessing scores {guess:.0%}.",
        annotations=[beside | {"y": row, "text": f"<b>{it}</b>"} for row, it in enumerate(written)],
        margin={"r": 40},
        showlegend=True,
    )
