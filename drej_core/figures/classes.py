"""A run class by class: its confusion matrix, and each class's scores."""

import textwrap

import numpy as np
from plotly.graph_objects import Figure

from drej_core.analysis.confusion import Confusion
from drej_core.figures import colours
from drej_core.figures.parts import Axis, as_typed, axis, dots, figure, outline, percent_axis

MOST_CLASSES = 40
_MOST_WITH_NUMBERS = 15
_TILE = colours.SEQUENTIAL[3]  # more or less opaque, so that ink shows on it in both themes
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
        "colorscale": [[k, colours.translucent(_TILE, 0.06 + 0.85 * k)] for k in (0, 1)],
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
    height = max(290, 90 + 14 * len(classes))
    return figure([tiles], x, y, _worst_mistake(confusion), shapes=shapes, height=height)


def scores_by_class(confusion: Confusion) -> Figure:
    classes = _drawn_classes(confusion)
    places = list(range(len(classes)))
    looks = {
        "precision": (confusion.precision, "triangle-up-open"),
        "recall": (confusion.recall, "triangle-down-open"),
        "F1": (confusion.f1, "circle"),
    }
    traces = [
        dots(name, places, scores[classes], colours.INK, 9, symbol=symbol)
        for name, (scores, symbol) in looks.items()
    ]
    x, y = _class_axis("Class", confusion, classes), percent_axis("Score", range=[-0.04, 1.04])
    scored = [it for it in classes if np.isfinite(confusion.f1[it])]
    f1 = "; ".join(f"{confusion.class_names[it]}, {confusion.f1[it]:.0%}" for it in scored)
    told = f"Each class's precision, recall and F1. F1: {f1}."
    return figure(traces, x, y, told, hovermode="x unified", scattermode="group", scattergap=0.6)


def _worst_mistake(confusion: Confusion) -> str:
    counts, names = confusion.counts, confusion.class_names
    told = f"Nodes by true and predicted class: {counts.trace():,} of {counts.sum():,} are right."
    wrong = counts - np.diag(counts.diagonal())
    if not wrong.any():
        return told
    true, predicted = divmod(int(wrong.argmax()), len(wrong))
    return f"{told} Most often ({wrong.max():,}), {names[true]} is taken for {names[predicted]}."


def _drawn_classes(confusion: Confusion) -> list[int]:
    """All, or the largest of too many."""
    return sorted(np.argsort(-confusion.sizes, kind="stable")[:MOST_CLASSES].tolist())


def _class_axis(title: str, confusion: Confusion, classes: list[int], wrap: bool = True) -> Axis:
    names = [confusion.class_names[it] for it in classes]
    ticks = ["<br>".join(map(as_typed, _WRAPPER.wrap(it) if wrap else [it])) for it in names]
    plain = {"showgrid": False, "zeroline": False, "fixedrange": True, "tickfont": {"size": 10}}
    return axis(title, tickvals=list(range(len(classes))), ticktext=ticks, **plain)
