"""One cell of the map, beside another."""

import streamlit as st

from drej_core.analysis.comparison import Outcome, wins_and_losses
from drej_core.figures import colours
from drej_core.figures.paint import Paint, Swatch
from drej_core.figures.runs import Shown, gates_by_layer, score_curves
from drej_core.sweeps.cells import Cell, Verdict
from drej_core.sweeps.sweep import Sweep
from drej_core.training.config import Config
from drej_core.training.scoring import Scoring
from session.visitor import Visitor
from widgets.bound import bound
from widgets.chart import chart
from widgets.graph_view import drawn_around, graph_view
from widgets.messages import plain


def detail_panel(visitor: Visitor, sweep: Sweep, verdict: Verdict | None, config: Config) -> None:
    cell = next((it for it in sweep.cells if it.config == config), None)
    if cell is not None and cell.error:
        st.error(plain(cell.error))
    elif cell is None or verdict is None or not cell.runs:
        st.caption("This cell has no finished run yet.")
    else:
        _beside_another(visitor, sweep, cell, verdict.winner)


def _beside_another(visitor: Visitor, sweep: Sweep, cell: Cell, usual_rival: Cell) -> None:
    rivals = {it.config.describe(): it for it in sweep.cells if it is not cell}
    slot = f"rival-{sweep.graph.fingerprint}"
    name = st.session_state.get(slot)
    name = name if name in rivals else usual_rival.config.describe()
    name = name if name in rivals else next(iter(rivals), None)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(cell.config.describe())}** against", width="content")
        bound(
            st.selectbox,
            "Compare with",
            options=rivals,
            label_visibility="collapsed",
            width=340,
            key="rival-box",
            value=name,
            on_change=lambda new: st.session_state.update({slot: new}),
        )

    graph, run = sweep.graph, cell.runs[0]
    other = rivals[name].runs[0] if name and rivals[name].runs else None
    runs = [
        Shown(run.config, run.history, run, colours.model_colour(run.config.model), "this cell")
    ]
    if other is not None:
        runs.append(Shown(other.config, other.history, other, colours.WORSE, "the other"))
    curves, gates, nodes = st.columns(3)
    with curves:
        scoring = Scoring.of_runs(graph, [run])
        chart(f"cell-{run.metric}", score_curves(*runs, scoring=scoring, tell_test=False), 340)
        st.caption(f"The curves, gates and nodes are those of seed {run.config.seed}.")
    with gates:
        chart("cell-gates", gates_by_layer(run), 340)
        st.caption(
            "A γ whose gates close is one to drop." if run.config.rejection else "RM is off."
        )
    if other is None:
        return
    with nodes:
        outcomes, drawn = wins_and_losses(graph, run, other), drawn_around(graph, visitor.node)
        swatches = [
            Swatch(colours.FAINT, size=0.6),
            Swatch(colours.GREY, "same outcome", 0.7),
            Swatch(colours.BETTER, f"wins {(outcomes == Outcome.WON).sum():,}", 1.7),
            Swatch(colours.WORSE, f"loses {(outcomes == Outcome.LOST).sum():,}", 1.7),
        ]
        graph_view("wins", graph, drawn, Paint(swatches, outcomes[drawn.nodes]), height=340)
        st.caption("Validation nodes that only one of the two cells gets right.")
