"""Which cells to try."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from drej_core.analysis.distances import Distance, subsets, suggested_sets
from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.figures.names import set_name
from drej_core.settings import is_schedule
from drej_core.sweeps.cells import grid
from drej_core.training.config import SETTINGS, Config
from session.visitor import Visitor
from widgets.bound import bound

_QUICK_MEGABYTES = 75
_RM = {"On": (True,), "Off": (False,), "Both": (True, False)}


@dataclass(frozen=True)
class Plan:
    sets: tuple[tuple, ...]  # γ sets or schedules
    depths: tuple[int, ...] = (1, 2, 3, 4)
    rejection: str = "On"
    seeds: int = 5

    def configs(self, base: Config) -> list[Config]:
        if not base.reads("dilations"):
            base = base.but(model="graphdrej")
        return grid(base, rejection=_RM[self.rejection], dilations=self.sets, layers=self.depths)


def _set_order(rates: tuple) -> tuple:
    return is_schedule(rates), len(rates), rates


def _first_plan(visitor: Visitor, graph: Graph, profile: list[Distance]) -> Plan:
    """The browser's last, if that was for this graph, so that a reload keeps it."""
    fingerprint, plan = visitor.belongings.choices.get("plan", (None, None))
    if fingerprint == graph.fingerprint:
        return plan
    quick = [it.distance for it in profile[:3] if it.megabytes < _QUICK_MEGABYTES] or [1]
    suggested = [it for it in suggested_sets(profile) if len(it) == 1 or set(it) <= set(quick)]
    return Plan(tuple(dict.fromkeys(subsets(quick) + suggested)))


def plan_controls(visitor: Visitor, graph: Graph, profile: list[Distance]) -> Plan:
    slot = f"plan-{graph.fingerprint}"
    if slot not in st.session_state:
        st.session_state[slot] = _first_plan(visitor, graph, profile)
    plan: Plan = st.session_state[slot]

    def field(name: str, shown: Any, read: Callable[[Any], Any] = lambda it: it) -> dict[str, Any]:
        def change(new: Any) -> None:
            try:
                st.session_state[slot] = replace(st.session_state[slot], **{name: read(new)})
                visitor.belongings.choices["plan"] = (graph.fingerprint, st.session_state[slot])
            except InputError as error:
                visitor.notices.append(str(error))

        return {"key": f"tune-{name}", "value": shown, "on_change": change}

    def checked(name: str) -> Callable[[list[str]], tuple]:
        def read(texts: list[str]) -> tuple:
            values = {SETTINGS[name].check(name, text) for text in texts}
            return tuple(sorted(values, key=_set_order if name == "dilations" else None))

        return read

    with st.container(horizontal=True):
        bound(
            st.multiselect,
            "γ sets",
            options=[set_name(it) for it in dict.fromkeys([*subsets([1, 2, 3, 4]), *plan.sets])],
            accept_new_options=True,
            max_selections=16,
            select_all=False,  # or Enter would add every set that resembles the typed one
            wrap=True,
            help="Type any set, such as 1,5, or a schedule of sets by layer, such as 1/2/4.",
            **field("sets", [set_name(it) for it in plan.sets], checked("dilations")),
        )
        bound(
            st.multiselect,
            "Depths",
            options=[str(depth) for depth in sorted({*range(1, 7), 8, 12, 16, 32, *plan.depths})],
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
            **field("seeds", plan.seeds),
        )
    return plan
