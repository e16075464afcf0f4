"""Scores as rows of bars: each is named where it is drawn, and none can hide another."""

from collections.abc import Mapping, Sequence

import numpy as np
from plotly.graph_objects import Figure

from drej_core.figures import colours
from drej_core.figures.parts import (
    as_typed,
    bars,
    dots,
    figure,
    line,
    percent_axis,
)
from drej_core.training.scoring import Scoring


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
        | {"orientation": "h", "showlegend": bool(deep), "text": written}
        | {"insidetextanchor": "start", "constraintext": "none", "textangle": 0},
        line("guessing", [guess, guess], [-0.5, len(rows) - 0.5], colours.INK, "dot", width=1),
    ]
    if shallow != deep:
        marks = {"symbol": "circle-open", "line": {"width": 3}}
        traces.insert(1, dots(shallow, means[shallow], rows, colours.INK, 10, **marks))
    x = percent_axis(f"Test {scoring.name}", range=[0, 1.03], dtick=0.5)
    y = {"tickvals": rows, "ticktext": [f"{as_typed(it)} " for it in names], "showgrid": False}
    told = "; ".join(f"{name}, {it}" for name, it in zip(names, written, strict=True))
    return figure(
        traces,
        x,
        y | {"range": [len(rows) - 0.5, -0.5], "zeroline": False},
        f"Test {scoring.name}{deep and f' at {deep}'}: {told}. Guessing scores {guess:.0%}.",
        showlegend=True,
    )
