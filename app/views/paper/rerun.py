"""Train the paper's experiments again from the page, and choose whose results are shown."""

import streamlit as st

from drej_core.errors import InputError
from drej_core.paper import plan
from drej_core.paper.report import coverage
from drej_core.paper.rerun import Rerun, datasets_at_hand
from drej_core.paper.results import Results, stored_results
from session.belongings import PaperRerun
from session.live import live, sweep_progress
from session.visitor import current_visitor
from widgets.messages import plain

_STORED, _LIVE = "Stored", "Your rerun"


def chosen_results(heading: str) -> Results:
    """Draws the page's first row: where the results come from, and the rerun's controls."""
    asked = current_visitor().belongings.rerun
    rerun = _carried_on(asked) if asked else None
    results = stored_results()
    running = rerun is not None and not rerun.done
    if asked and rerun and not running and rerun.complete and asked.results is None:
        asked.results = rerun.results()
    fresh = asked.results if asked else None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(heading, anchor=False, width="content")
        if fresh and fresh.datasets:
            source = st.segmented_control(
                "Results",
                (_STORED, _LIVE),
                default=_LIVE,
                required=True,
                key="paper-source",
                persist_state="session",
                label_visibility="collapsed",
            )
            results = fresh if source == _LIVE else results
        origin = "Your rerun" if results is fresh else "Stored results"
        st.markdown(f":gray-badge[{origin}] {coverage(results)}", width="stretch")
        if asked and running:
            st.button("Cancel", icon=":material/stop:", on_click=_cancel, args=(asked,))
        else:
            if asked and not fresh:
                st.button("Resume", icon=":material/play_arrow:", on_click=_start, args=(asked,))
            _rerun_form()
    with st.container():  # always there, so that what follows keeps its place
        if problem := st.session_state.pop("paper-problem", None):
            st.error(plain(problem))
        if rerun:
            live(lambda: _progress(rerun), [rerun], every=1.0)
            if rerun.done and running:  # it ended before the polling began
                st.rerun()
        if fresh and fresh.problems:
            st.warning(plain("\n".join(fresh.problems)))
    return results


def _rerun_form() -> None:
    def start() -> None:
        form = (st.session_state[f"paper-{name}"] for name in ("datasets", "seeds", "depth"))
        _start(PaperRerun(*form))

    with st.popover("Rerun", icon=":material/replay:"), st.form("paper-form", border=False):
        st.pills(
            "Data sets",
            plan.DATASETS,
            selection_mode="multi",
            default=datasets_at_hand(),
            format_func=str.capitalize,
            key="paper-datasets",
            help="One that is not on this computer is downloaded.",
        )
        st.slider("Seeds", 2, plan.SEEDS, plan.SEEDS, key="paper-seeds")
        st.slider("Most layers", 2, plan.MAX_LAYERS, plan.MAX_LAYERS, key="paper-depth")
        st.caption("In full it is thousands of runs. Each is kept, so you can cancel and resume.")
        st.form_submit_button("Start", type="primary", on_click=start)


def _carried_on(asked: PaperRerun) -> Rerun | None:
    """This tab's work on it. What a reload or a lost connection has stopped goes on by itself."""
    rerun = _work_on(asked)
    stopped = rerun is None or any(sweep.cancelled for sweep in rerun.sweeps.values())
    if asked.cancelled:
        _cancel(asked)  # perhaps in another tab
    elif stopped and asked.results is None:
        _start(asked)
    return _work_on(asked)


def _work_on(asked: PaperRerun) -> Rerun | None:
    started_for, rerun = st.session_state.get("paper-rerun", (None, None))
    return rerun if started_for is asked else None


def _cancel(asked: PaperRerun) -> None:
    asked.cancelled = True
    if rerun := _work_on(asked):
        rerun.cancel()


def _start(asked: PaperRerun) -> None:
    visitor = current_visitor()
    try:
        if not asked.datasets:
            raise InputError("Choose at least one data set.")
        rerun = Rerun(asked.datasets, asked.seeds, asked.max_layers).start(owner=visitor.owner)
    except InputError as error:
        st.session_state["paper-problem"] = str(error)
        return
    _, earlier = st.session_state.get("paper-rerun", (None, None))
    if earlier:
        earlier.cancel()
    st.session_state["paper-rerun"] = asked, rerun
    visitor.belongings.rerun, asked.cancelled = asked, False
    # Held by the visitor, so that closing the tab frees the workers.
    visitor.sweeps |= {f"paper-{name}": sweep for name, sweep in rerun.sweeps.items()}


def _progress(rerun: Rerun) -> None:
    for column, (name, sweep) in zip(
        st.columns(len(rerun.sweeps)), rerun.sweeps.items(), strict=True
    ):
        with column, st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(name.capitalize())
            sweep_progress(sweep)
