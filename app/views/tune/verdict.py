"""The verdict on the map of γ set × depth, in words."""

import streamlit as st

from drej_core.data.graph import counted
from drej_core.figures.tuning import cell_name
from drej_core.sweeps.cells import Verdict
from drej_core.sweeps.sweep import Sweep
from drej_core.training.scoring import Scoring, guessing_warning
from widgets.messages import plain


def verdict_text(sweep: Sweep, verdict: Verdict | None) -> None:
    if sweep.done and not sweep.complete:
        show = st.error if sweep.problem else st.info
        advice = "An unfinished sweep recommends nothing. Resume goes on from the finished runs."
        show(plain(f"{sweep.problem or ''} {advice}".strip()))
        return
    if verdict is None or verdict.seeds < 2:
        failed = next((cell.error for cell in sweep.cells if cell.error), None)
        if sweep.done and failed and verdict is None:
            st.error(plain(f"Every cell failed. {failed}"))
        else:
            st.info("Every cell gets one seed first. No difference counts before the second.")
        return
    winner, choice, others = verdict.winner, verdict.recommended, len(verdict.close) - 1
    if others:
        standing = f"leads on validation, too narrowly to beat {counted(others, 'cell')} (≈)"
        if verdict.tied:
            standing = f"ties for the lead on validation, among {others + 1} close cells (≈)"
        advice = (
            f"Of those tried on as many seeds, **✓ {cell_name(choice)}** is the cheapest to train"
        )
    else:
        standing = "is clearly the best on validation" if verdict.clear else "is the only cell"
        advice = "**✓** Take it"
    lead = f"**★ {cell_name(winner)}** {standing}."
    if not sweep.complete:  # the test score waits too, so that it cannot steer when the user stops
        st.info(f"So far: {lead}")
        return
    scoring = Scoring.of_runs(sweep.graph, choice.runs)
    test = (
        f"test {scoring.name} is {choice.test_score:.1%}, as a mean of {verdict.seeds} seeds on "
        f"{scoring.split_name}"
    )
    if warning := guessing_warning(sweep.graph, choice.runs):
        st.warning(
            f"{lead} But do not rely on **✓ {cell_name(choice)}**, whose {test}. {warning} "
            "Try other settings under “More”."
        )
    else:
        st.success(f"{lead} {advice}: its {test}.")
