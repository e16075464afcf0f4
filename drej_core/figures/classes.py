"""A run class by class: its confusion matrix, and each class's scores."""

import textwrap

import numpy as np
from plotly.graph_objects import Figure

from drej_core.analysis.confusion import Confusion
from drej_core.figures import colours
from drej_core.figures.parts import Axis, as_typed, axis, bars, figure, outline, percent_axis

MOST_CLASSES = 40
_MOST_WITH_NUMBERS = 15
_WRAPPER = textwrap.TextWrapper(12, break_long_words=False, break_on_hyphens=False)


def confusion_matrix(confusion: Confusion, marked: tuple[int, int] | None = None) -> Figure:
    """Shaded by share of the true class. A point's customdata is its [true, predicted] class."""
    classes = _drawn_classes(confusion)
    counts = confusion.counts[np.ix_(classes, classes)]
    places = list(range(len(classes)))
    tiles = {
        "type": "heatmap",
        "name": "Nodes",
        "x": places,
        "y": places,
        "z": counts / np.maximum(confusion.sizes[classes], 1)[:, None],
        "text": counts.astype(str).tolist(),
        "customdata": [[[true, predicted] for predicted in classes] for true in classes],
        "meta": {"values": counts},
        "texttemplate": "%{text}" if len(classes) <= _MOST_WITH_NUMBERS else "",
        "textfont": {"color": colours.INK},
        "hovertemplate": "Nodes: %{text}, or %{z:.0%} of the class<extra></extra>",
        "colorscale": [[k, colours.translucent(colours.SKY, 0.08 + 0.8 * k)] for k in (0, 1)],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    shapes = []
    if marked is not None and set(marked) <= set(classes):
        shapes.append(outline(classes.index(marked[1]), classes.index(marked[0])))
    y = _class_axis("True class", confusion, classes, wrap=False) | {"autorange": "reversed"}
    x = _class_axis("Predicted class", confusion, classes)
    return figure([tiles], x, y, shapes=shapes, height=max(290, 90 + 14 * len(classes)))


def scores_by_class(confusion: Confusion) -> Figure:
    classes = _drawn_classes(confusion)
    places = list(range(len(classes)))
    traces = [
        bars("precision", places, confusion.precision[classes], colours.SKY),
        bars("recall", places, confusion.recall[classes], colours.ORANGE),
        bars("F1", places, confusion.f1[classes], colours.GREEN),
    ]
    x = _class_axis("Class", confusion, classes)
    return figure(traces, x, percent_axis("Score", range=[0, 1.03]), hovermode="x unified")


def _drawn_classes(confusion: Confusion) -> list[int]:
    """All, or the largest of too many."""
    return sorted(np.argsort(-confusion.sizes, kind="stable")[:MOST_CLASSES].tolist())


def _class_axis(title: str, confusion: Confusion, classes: list[int], wrap: bool = True) -> Axis:
    names = [confusion.class_names[it] for it in classes]
    ticks = ["<br>".join(map(as_typed, _WRAPPER.wrap(it) if wrap else [it])) for it in names]
    plain = {"showgrid": False, "zeroline": False, "fixedrange": True, "tickfont": {"size": 10}}
    return axis(title, tickvals=list(range(len(classes))), ticktext=ticks, **plain)
