"""What lies behind the answer. Each part is computed only while it is open."""

from collections.abc import Callable

import streamlit as st

from drej_core.figures.names import set_name
from drej_core.figures.tuner import contributions, score_for_cost
from drej_core.sweeps.cells import Verdict
from drej_core.sweeps.tuner.tuning import Tuning
from drej_core.training.config import Config
from session.visitor import Visitor
from views.tune.detail import detail_panel
from views.tune.profile import profile_panel
from views.tune.selection import nearest_point, select_clicked
from widgets.chart import chart
from widgets.downloads import download


def folded_panels(visitor: Visitor, tuning: Tuning, verdict: Verdict | None, shown: Config) -> None:
    panels: dict[str, Callable[[], None]] = {
        "What does each γ add?": lambda: _contributions(tuning, shown),
        "What does a cell cost?": lambda: _costs(tuning, verdict),
        "What did this cell learn?": lambda: detail_panel(visitor, tuning, verdict, shown),
        "Do labels agree at distance γ?": lambda: profile_panel(tuning.graph, tuning.base),
    }
    for number, (title, draw) in enumerate(panels.items()):
        fold = st.expander(title, key=f"tune-fold-{number}", on_change="rerun")
        if fold.open:
            with fold:
                draw()


def _contributions(tuning: Tuning, config: Config) -> None:
    point = nearest_point(config)
    chart("contributions", contributions(tuning, point), 270)
    st.caption(
        f"Each γ is added to {set_name(point.rates)} or taken from it, at depth {point.layers}. "
        "An estimate's 95% interval is for the luck of the validation nodes alone. It keeps every "
        "gate open, so it overstates the harm of a γ that training would shut out. Train both "
        "cells to get a trained one."
    )


def _costs(tuning: Tuning, verdict: Verdict | None) -> None:
    if verdict is None:
        st.caption("No cell has been trained yet.")
        return
    figure = score_for_cost(tuning, verdict)
    chart("cost", figure, 300, on_click=lambda cell: select_clicked(tuning, cell))
    st.caption("The best buys are at the top left.")


def table_downloads(tuning: Tuning) -> None:
    def table(by: str) -> bytes:
        from drej_core.export.tables import as_csv  # loads pandas

        return as_csv(tuning.to_frame(by, every_test_score=False))

    with st.container(horizontal=True):
        download("Table", "sweep.csv", lambda: table("cell"))
        download("By seed", "sweep-seeds.csv", lambda: table("seed"))
        download("LaTeX", "sweep.tex", lambda: tuning.to_latex(every_test_score=False))
