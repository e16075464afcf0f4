"""What the visitor asks of the tuner, such as more cells. A browser keeps it through a reload."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.figures.names import set_name
from drej_core.settings import is_schedule
from drej_core.sweeps.cells import grid
from drej_core.sweeps.tuner.estimate import NAMING, SETS
from drej_core.sweeps.tuner.search import base_config
from drej_core.training.config import SETTINGS, Config
from session.visitor import Visitor
from widgets.bound import bound
from widgets.messages import plain

_RM = {"On": (True,), "Off": (False,), "Both": (True, False)}


@dataclass(frozen=True)
class Plan:
    cells: tuple[dict[str, Any], ...] = ()  # trained with a click: the settings that name them
    sets: tuple[tuple, ...] = ()  # γ sets or schedules
    depths: tuple[int, ...] = (2, 4)
    rejection: str = "On"
    seeds: int | None = None
    full_runs: bool = False

    def configs(self, base: Config) -> list[Config]:
        configs = [base.but(**settings) for settings in self.cells]
        if self.sets and self.depths:
            rejection = _RM[self.rejection]
            configs += grid(base, rejection=rejection, dilations=self.sets, layers=self.depths)
        return configs


def plan_for(visitor: Visitor, graph: Graph) -> Plan:
    """This tab's or, in a new one, the browser's last if that was for this graph."""
    fingerprint, last = visitor.belongings.choices.get("plan", (None, None))
    first = last if fingerprint == graph.fingerprint else Plan()
    return st.session_state.setdefault(f"plan-{graph.fingerprint}", first)


def _change(visitor: Visitor, graph: Graph, **changes: Any) -> None:
    plan = replace(plan_for(visitor, graph), **changes)
    st.session_state[f"plan-{graph.fingerprint}"] = plan
    visitor.belongings.choices["plan"] = (graph.fingerprint, plan)


def add_cell(visitor: Visitor, graph: Graph, config: Config) -> None:
    settings = {name: getattr(config, name) for name in NAMING}
    _change(visitor, graph, cells=(*plan_for(visitor, graph).cells, settings))


def full_runs_switch(visitor: Visitor, graph: Graph) -> None:
    """Only where the tuner would shorten the runs."""
    if base_config(graph, visitor.config) != base_config(graph, visitor.config, full_runs=True):
        bound(
            st.toggle,
            "Full runs",
            help="A graph this large gets fewer, longer steps. Full runs are slower, and may "
            "score more.",
            key="tune-full-runs",
            value=plan_for(visitor, graph).full_runs,
            on_change=lambda on: _change(visitor, graph, full_runs=on),
        )


def _set_order(rates: tuple) -> tuple:
    return is_schedule(rates), len(rates), rates


def hand_controls(visitor: Visitor, graph: Graph, seeds: int) -> None:
    plan, complaints = plan_for(visitor, graph), st.session_state.setdefault("plan-errors", [])

    def field(name: str, shown: Any, read: Callable[[Any], Any] = lambda it: it) -> dict[str, Any]:
        def change(new: Any) -> None:
            complaints.clear()
            try:
                _change(visitor, graph, **{name: read(new)})
            except InputError as error:
                complaints.append(str(error).replace("dilations", "A γ set"))

        return {"key": f"tune-{name}", "value": shown, "on_change": change}

    def checked(name: str) -> Callable[[list[str]], tuple]:
        def read(texts: list[str]) -> tuple:
            values = {SETTINGS[name].check(name, text) for text in texts}
            return tuple(sorted(values, key=_set_order if name == "dilations" else None))

        return read

    st.caption("Each of these sets, at each of these depths, races the tuner's own finalists.")
    with st.container(horizontal=True):
        bound(
            st.multiselect,
            "γ sets",
            options=[set_name(it) for it in dict.fromkeys([*SETS, *plan.sets])],
            accept_new_options=True,
            max_selections=16,
            select_all=False,  # or Enter would add every set that resembles the typed one
            wrap=True,
            help="Type any set, such as 1,8, or a schedule of sets by layer, such as 1/2/4.",
            **field("sets", [set_name(it) for it in plan.sets], checked("dilations")),
        )
        bound(
            st.multiselect,
            "Depths",
            options=[str(depth) for depth in sorted({*range(1, 9), 12, 16, 32, *plan.depths})],
            accept_new_options=True,
            max_selections=12,
            select_all=False,
            wrap=True,
            width=240,
            **field("depths", [str(depth) for depth in plan.depths], checked("layers")),
        )
        bound(
            st.segmented_control,
            "RM",
            options=_RM,
            required=True,
            **field("rejection", plan.rejection),
        )
        bound(
            st.number_input,
            "Seeds",
            min_value=2,
            max_value=30,
            width=130,
            help="The most that a cell gets. One that falls clearly behind gets no more.",
            **field("seeds", seeds),
        )
    for complaint in complaints:
        st.warning(plain(complaint))
