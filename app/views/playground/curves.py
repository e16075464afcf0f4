"""The Playground's result, curves and gates."""

from itertools import cycle
from textwrap import shorten

import streamlit as st

from drej_core.figures import colours
from drej_core.figures.runs import Shown, gates_by_layer, loss_curves, score_curves, weights_by_hop
from drej_core.sweeps.sweep import Sweep
from drej_core.training.config import Config
from drej_core.training.scoring import Scoring, guessing_warning
from drej_core.workers.job import Job
from session.live import job_status
from views.playground.network import CLOCK
from views.playground.pins import pin_colour, pin_name
from widgets.chart import chart
from widgets.messages import plain

_HEIGHT, _HEIGHT_FOR_A_PIN = 195, 35  # the second makes room for its label
_HOPS_SENTENCE = (
    "The weight of the predictions after each number of averagings. They start as APPNP's, "
    "and a negative one subtracts that hop."
)


def curves_panel(job: Job, pins: dict[str, Job]) -> None:
    config, summary, history = job.config, job.summary, list(job.history)
    if config.entry.reads_labels:
        st.info(
            f"{config.entry.label} has nothing to train, so it has no curves. Change the "
            "depth to spread the labels farther, or choose “Confusion” to see what it gets wrong."
        )
        return
    runs = [Shown(config, history, summary, colours.run_colour(0))]
    for letter, pin in pins.items():
        if pin.config != config:
            name = shorten(pin_name(letter, pin.config, config), 34, placeholder="…")
            colour = pin_colour(letter)
            runs.append(Shown(pin.config, list(pin.history), pin.summary, colour, name))
    scoring = _scoring(job)
    alike = [it for it in runs if _metric(job, it) == scoring.metric]
    height = _HEIGHT + _HEIGHT_FOR_A_PIN * max(len(alike) - 2, 0)

    panels = [
        (scoring.metric, score_curves(*alike, scoring=scoring, tell_test=False, height=height), "")
    ]
    if history and history[0].hop_weights is not None:
        panels.append(("hop-weights", weights_by_hop(*runs), _HOPS_SENTENCE))
    if config.reads("rejection") and any(it.config.rejection for it in runs):
        panels.append(("gates", gates_by_layer(*runs, height=height), _gates_sentence(config)))
    panels.append(("loss", loss_curves(*alike, height=height), ""))
    columns = st.columns(2, gap="small")
    for column, (key, figure, sentence) in zip(cycle(columns), panels):
        with column:
            chart(key, figure, height, clock=CLOCK)
            if sentence:
                st.caption(sentence)
    if len(alike) < len(runs):
        st.caption(f"Pins that are not judged by {scoring.name} have no curves here.")


def _scoring(job: Job) -> Scoring:
    if job.summary is None:
        return Scoring.of(job.graph, job.config)
    return Scoring.of_runs(job.graph, [job.summary])


def _metric(job: Job, run: Shown) -> str:
    return run.summary.metric if run.summary else Scoring.of(job.graph, run.config).metric


def result_line(job: Job) -> None:
    if job.error:
        st.markdown(f":red[**Failed.**] {plain(job.error)}")
    elif (run := job.summary) is None:
        st.markdown(f"**{job_status(job)}**")
    else:
        scoring, trained = _scoring(job), not run.config.entry.reads_labels
        epoch = f" at epoch {run.best_epoch} of {run.epochs}" if trained else ""
        chosen = "That epoch was chosen for its" if trained else "Nothing was chosen by its"
        st.markdown(
            f"**Test {scoring.name} {run.test_score:.1%}**{epoch}  \n"
            f":small[:gray[on {scoring.split_name}]]",
            help=f"{chosen} validation {scoring.name}, {run.val_score:.1%}.",
        )


def guessing_note(job: Job) -> None:
    if job.summary is not None and (warning := guessing_warning(job.graph, [job.summary])):
        st.warning(warning)


def tuner_note(job: Job, tuned: Sweep | None) -> None:
    """If this run is one seed of a cell on "Tune γ", says so: the cell's mean is another number."""
    if tuned is None or tuned.graph.fingerprint != job.graph.fingerprint:
        return
    runs = next((cell.runs for cell in tuned.cells if cell.config == job.config), [])
    if len(runs) > 1:
        scores = [run.val_score for run in runs]
        st.caption(
            f"This is seed {job.config.seed} alone. “Tune γ” gives the mean of {len(runs)} seeds, "
            f"whose validation scores run from {min(scores):.1%} to {max(scores):.1%}."
        )


def _gates_sentence(config: Config) -> str:
    if not config.rejection:
        return "RM is off: every layer takes its neighbours' message in full."
    if config.fixed_gate is not None:
        return f"The gates are held at {config.fixed_gate:g}, so they learn nothing."
    said = "At a gate of 0 a layer rejects its neighbours' message, and at 1 it hears it in full."
    if len(config.cycle) > 1:
        said += " The schedule gives each layer its own γ."
    if config.entry.gates_each_node:
        return f"{said} Here each is the mean of the nodes' own gates."
    return said
