"""The Playground's confusion matrix, whose cells light up their nodes in the graph."""

from typing import NamedTuple

import numpy as np
import streamlit as st

from drej_core.analysis.confusion import Confusion
from drej_core.analysis.layout import Drawing
from drej_core.data.graph import Graph, counted
from drej_core.figures import colours
from drej_core.figures.classes import MOST_CLASSES, confusion_matrix, scores_by_class
from drej_core.figures.paint import Paint, Swatch
from drej_core.training.run import Run
from drej_core.training.scoring import Part
from widgets.chart import chart
from widgets.messages import plain

_PARTS: dict[Part, str] = {"train": "Training", "val": "Validation", "test": "Test"}


class Selection(NamedTuple):
    confusion: Confusion
    cell: tuple[int, int] | None  # the true class and the predicted one
    node_kind: str


def selection(graph: Graph, run: Run) -> Selection:
    part = st.session_state.get("confusion-part", "val")
    cell = st.session_state.get(_slot(graph))
    return Selection(Confusion.of(graph, run, part), cell, f"{_PARTS[part].lower()} node")


def classes_panel(graph: Graph, run: Run | None) -> None:
    if run is None:
        st.info("The confusion matrix comes when the run has finished.")
        return
    confusion, cell, _ = selection(graph, run)

    def choose(clicked: list[int]) -> None:
        st.session_state[_slot(graph)] = None if tuple(clicked) == cell else tuple(clicked)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "Nodes",
            _PARTS,
            default="val",
            format_func=_PARTS.__getitem__,
            required=True,
            label_visibility="collapsed",
            key="confusion-part",
            persist_state="session",
        )
        st.caption("Click a cell to light up its nodes.", width="content")
    chart("confusion", confusion_matrix(confusion, cell), on_click=choose)
    chart("class-scores", scores_by_class(confusion), 200)
    some = (
        f" These are the {MOST_CLASSES} largest classes."
        if graph.num_classes > MOST_CLASSES
        else ""
    )
    st.caption(
        "Precision: of the nodes predicted as a class, the share that are in it. Recall: of a "
        f"class's nodes, the share that are found. F1 is their harmonic mean.{some}"
    )


def cell_paint(chosen: Selection, drawn: Drawing) -> tuple[Paint, str]:
    """The chosen cell's nodes or, without one, all the mistakes; and what they are."""
    confusion, cell, node_kind = chosen
    if cell is None:
        lit, about = confusion.mistakes, "with a wrong prediction"
    else:
        true, predicted = (confusion.class_names[it] for it in cell)
        lit, about = confusion.members(*cell), f"of class {true}, predicted as {predicted}"
    title = f"{counted(len(lit), node_kind)} {about}"
    shown = np.isin(drawn.nodes, lit)
    if shown.sum() < len(lit):
        st.caption(plain(f"Of the {title}, {shown.sum():,} are in this part of the graph."))
    colour = colours.BETTER if cell is not None and cell[0] == cell[1] else colours.WORSE
    swatches = [
        Swatch(colours.FAINT, size=0.6),
        Swatch(colours.GREY, f"other {node_kind}s", 0.7),
        Swatch(colour, title, 1.8),
    ]
    index = np.isin(drawn.nodes, confusion.nodes).astype(int) + shown
    return Paint(swatches, index, legend=swatches[:0:-1]), title


def _slot(graph: Graph) -> str:
    return f"confusion-cell-{graph.fingerprint}"
