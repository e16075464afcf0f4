"""The left half of the Playground: the player, the curves and the gates."""

import streamlit as st

from drej_core.data.splits import largest_class_share
from drej_core.figures import colours
from drej_core.figures.runs import Shown, accuracy_curves, gates_by_layer, loss_curves
from drej_core.sweeps.sweep import Sweep
from drej_core.training.config import Config
from drej_core.workers.job import Job
from session.live import job_status
from views.playground.pins import pin_colours
from widgets.chart import chart
from widgets.messages import plain
from widgets.player import player

CLOCK = "epoch"


def curves_panel(job: Job, pins: dict[str, Job]) -> None:
    done, summary, history = job.done, job.summary, list(job.history)
    captions = [f"Epoch {it.number} · validation {it.val_accuracy:.1%}" for it in history]
    chosen = summary.best_epoch - 1 if done and summary else None
    if chosen is not None:
        captions[chosen] += " · chosen"
    player(
        CLOCK,
        captions,
        subject=hash(job.key),
        complete=done,
        rest=chosen,
        paces=True,
        waiting="" if done else job_status(job),
    )

    runs = [Shown(job.config, history, summary, colours.model_colour(job.config.model))]
    for name, colour in pin_colours(pins, job.config).items():
        if (pin := pins[name]) is not job:
            runs.append(Shown(pin.config, list(pin.history), pin.summary, colour, name))
    left, right = st.columns(2, gap="small")
    with left:
        baseline = largest_class_share(job.graph)
        chart("accuracy", accuracy_curves(*runs, baseline=baseline), 270, clock=CLOCK)
    with right:
        chart("loss", loss_curves(*runs), 270, clock=CLOCK)
    if job.config.reads("rejection"):
        chart("gates", gates_by_layer(*runs), 200, clock=CLOCK)
    st.caption(_gates_sentence(job.config))


def result_line(job: Job) -> None:
    if job.error:
        st.markdown(f":red[**Failed.**] {plain(job.error)}")
    elif (run := job.summary) is None:
        st.markdown(f"**{job_status(job)}**")
    else:
        st.markdown(
            f"**Test accuracy {run.test_accuracy:.1%}** at epoch {run.best_epoch} of {run.epochs}",
            help=f"That epoch was chosen for its validation accuracy, {run.val_accuracy:.1%}.",
        )


def tuner_note(job: Job, tuned: Sweep | None) -> None:
    """If this run is one seed of a cell on "Tune γ", says so: the cell's mean is another number."""
    if tuned is None or tuned.graph.fingerprint != job.graph.fingerprint:
        return
    runs = next((cell.runs for cell in tuned.cells if cell.config == job.config), [])
    if len(runs) > 1:
        scores = [run.val_accuracy for run in runs]
        st.caption(
            f"This is seed {job.config.seed} alone. “Tune γ” gives the mean of {len(runs)} seeds, "
            f"whose validation accuracies run from {min(scores):.1%} to {max(scores):.1%}."
        )


def _gates_sentence(config: Config) -> str:
    if not config.reads("rejection"):
        return "The MLP passes no messages, so it has no gates."
    if not config.rejection:
        return "RM is off: every layer takes its neighbours' message in full."
    if config.fixed_gate is not None:
        return f"The gates are held at {config.fixed_gate:g}, so they learn nothing."
    said = "Hop-penalty gates g: at 0 a layer rejects that ring, at 1 it hears it in full."
    if config.entry.gates_each_node:
        return f"{said} Here each is the mean of the nodes' own gates."
    return said
