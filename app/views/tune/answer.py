"""The tuner's answer, in words."""

import streamlit as st

from drej_core.sweeps.cells import Verdict
from drej_core.sweeps.tuner.answer import Answer, agreement_sentence, baseline_name, cell_name
from drej_core.sweeps.tuner.tuning import Tuning
from drej_core.training.scoring import guessing_warning
from widgets.messages import plain


def answer_panel(tuning: Tuning, standing: Verdict | None) -> None:
    if answer := tuning.answer():
        _finished(tuning, answer)
    elif tuning.failure:
        st.error(plain(tuning.failure))
    elif tuning.done:
        show = st.error if tuning.problem else st.info
        advice = "An unfinished sweep recommends nothing. Resume goes on from the finished runs."
        show(plain(f"{tuning.problem or ''} {advice}".strip()))
    else:  # the test score waits, so that it cannot steer when the user stops
        leader = f" So far **{cell_name(standing.winner.config)}** leads." if standing else ""
        st.info(f"{tuning.stage}…{leader}")


def _finished(tuning: Tuning, answer: Answer) -> None:
    choice = answer.recommended
    warning = guessing_warning(tuning.graph, choice.runs)
    *ranking, dilation = answer.sentences
    text = f"**✓ {cell_name(choice.config)}.** {' '.join(ranking)}  \n{dilation}"
    if warning:
        st.warning(f"{text} {warning} Try other settings under “More”.")
    else:
        (st.warning if answer.beaten else st.success)(text)
    rows = [f"| {tuning.scoring.name.capitalize()} | Validation | Test |", "|:--|--:|--:|"]
    for cell in (choice, *answer.baselines):
        name = f"**✓ {cell.config.entry.label}**" if cell is choice else baseline_name(cell.config)
        scores = "failed | " if cell.error else f"{cell.val_score:.1%} | {cell.test_score:.1%}"
        rows.append(f"| {name} | {scores} |")
    st.markdown("\n".join(rows))
    method = f"Means of {tuning.seeds} seeds on {tuning.split_name}; chosen on validation."
    st.caption(plain(" ".join([method, *tuning.notes])))


def estimate_caption(tuning: Tuning) -> None:
    key = "Shades are **estimated**. Numbers are **trained**, those in brackets on fewer seeds."
    check = agreement_sentence(tuning.agreement, tuning.widened) if tuning.agreement else ""
    st.caption(f"{key} {check}")
