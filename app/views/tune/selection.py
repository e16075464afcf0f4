"""The cell in view: chosen on the map or by its γ and depth, and trained with one click."""

import streamlit as st

from drej_core.figures.tuner import clicked_config
from drej_core.sweeps.cells import Verdict
from drej_core.sweeps.tuner.answer import cell_name
from drej_core.sweeps.tuner.estimate import DEPTHS, RATES, Point, point_of
from drej_core.sweeps.tuner.tuning import Tuning
from drej_core.training.config import Config
from session.visitor import Visitor
from views.tune.opening import open_in_playground
from views.tune.plan import add_cell
from widgets.bound import bound, redraw


def _slot(tuning: Tuning) -> str:
    return f"chosen-cell-{tuning.graph.fingerprint}-{hash(tuning.base)}"


def select_clicked(tuning: Tuning, customdata: str) -> None:
    st.session_state[_slot(tuning)] = clicked_config(customdata, tuning.base)


def selected_config(tuning: Tuning, verdict: Verdict | None) -> Config | None:
    """The visitor's choice, or else the answer, or until then the estimate's first."""
    if tuning.estimate is None:
        return None
    if chosen := st.session_state.get(_slot(tuning)):
        return chosen
    if verdict and tuning.complete:
        return verdict.recommended.config
    return tuning.estimate.ranked()[0].config(tuning.base)


def nearest_point(config: Config) -> Point:
    """The place on the map that has this cell's rates."""
    rates = tuple(rate for rate in config.rates if rate in RATES)
    return Point(rates or (1,), min(config.layers, max(DEPTHS)))


def cell_controls(visitor: Visitor, tuning: Tuning, config: Config) -> None:
    point = nearest_point(config)

    def select(new: Point) -> None:
        if new.rates:
            st.session_state[_slot(tuning)] = new.config(tuning.base)
        else:
            redraw("tune-rates")  # a set keeps its last γ

    def train() -> None:  # a callback, as a click's value is lost if the page reruns just then
        st.session_state[_slot(tuning)] = config
        add_cell(visitor, tuning.graph, config)
        st.rerun()

    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(
            st.segmented_control,
            "Try a γ set",
            options=RATES,
            selection_mode="multi",
            key="tune-rates",
            value=list(point.rates),
            on_change=lambda rates: select(Point(tuple(sorted(rates)), point.layers)),
        )
        bound(
            st.slider,
            "Layers",
            min_value=min(DEPTHS),
            max_value=max(DEPTHS),
            width=170,
            key="tune-layers",
            value=point.layers,
            on_change=lambda layers: select(Point(point.rates, layers)),
        )
    verdict = tuning.standing()
    cell = next((it for it in tuning.cells if it.config == config), None)
    scores = []
    if tuning.estimate and point_of(config, tuning.base):
        scores.append(f"estimated {tuning.estimate.score(point):.1%}")
    if cell and verdict and cell in verdict.gaps:
        scores.append(f"trained {verdict.level(cell):.1%}")
    elif cell and cell.error:
        scores.append("failed")
    elif config in tuning.also and not tuning.done:
        scores.append("queued for the race")
    st.markdown(f"**{cell_name(config)}**: {', '.join(scores) or 'not trained yet'}")
    with st.container(horizontal=True):
        raced = config in tuning.also or (cell is not None and len(cell.runs) > 1)
        st.button("Train this cell", key="tune-train", disabled=raced, on_click=train)
        if st.button("Open in the Playground"):
            open_in_playground(visitor, config)
