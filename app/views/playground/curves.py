"""The left half of the Playground: the player, the curves and the gates."""

import streamlit as st

from drej_core.figures import colours
from drej_core.figures.runs import Shown, gates_by_layer, loss_curves, score_curves, weights_by_hop
from drej_core.sweeps.sweep import Sweep
from drej_core.training.config import Config
from drej_core.training.scoring import Scoring, guessing_warning
from drej_core.workers.job import Job
from session.live import job_status
from views.playground.pins import pin_colour, pin_name
from widgets.chart import chart
from widgets.messages import plain
from widgets.player import player

CLOCK = "epoch"


def curves_panel(job: Job, pins: dict[str, Job]) -> None:
    if job.config.entry.reads_labels:
        st.info(
            f"{job.config.entry.label} has nothing to train, so it has no curves. Change the "
            "depth to spread the labels farther, or choose “Confusion” to see what it gets wrong."
        )
        return
    done, summary, history = job.done, job.summary, list(job.history)
    captions = [f"Epoch {it.number} · validation {it.val_score:.1%}" for it in history]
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
    for letter, pin in pins.items():
        if pin.config != job.config:
            name, colour = pin_name(letter, pin.config, job.config), pin_colour(letter, job.config)
            runs.append(Shown(pin.config, list(pin.history), pin.summary, colour, name))
    scoring = _scoring(job)
    alike = [it for it in runs if _metric(job, it) == scoring.metric]
    left, right = st.columns(2, gap="small")
    with left:
        chart(scoring.metric, score_curves(*alike, scoring=scoring), 270, clock=CLOCK)
    with right:
        chart("loss", loss_curves(*alike), 270, clock=CLOCK)
    _learned_weights(runs)
    if len(alike) < len(runs):
        st.caption(f"Pins that are not judged by {scoring.name} have no curves here.")


def _scoring(job: Job) -> Scoring:
    if job.summary is None:
        return Scoring.of(job.graph, job.config)
    return Scoring.of_runs(job.graph, [job.summary])


def _metric(job: Job, run: Shown) -> str:
    return run.summary.metric if run.summary else Scoring.of(job.graph, run.config).metric


def _learned_weights(runs: list[Shown]) -> None:
    config, history = runs[0].config, runs[0].history
    weighs_hops = bool(history) and history[0].hop_weights is not None
    if weighs_hops:
        chart("hop-weights", weights_by_hop(*runs), 200, clock=CLOCK)
        st.caption(
            "The weight of the predictions after each number of averagings. They start as APPNP's, "
            "and a negative one subtracts that hop."
        )
    if config.rejection or (config.reads("rejection") and not weighs_hops):
        chart("gates", gates_by_layer(*runs), 200, clock=CLOCK)
    st.caption(_gates_sentence(config))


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
    place = st.container()  # always there, so that what follows keeps its place
    if job.summary is not None and (warning := guessing_warning(job.graph, [job.summary])):
        place.warning(warning)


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
    if not config.reads("rejection"):
        return "The MLP passes no messages, so it has no gates."
    if not config.rejection:
        return "RM is off: every layer takes its neighbours' message in full."
    if config.fixed_gate is not None:
        return f"The gates are held at {config.fixed_gate:g}, so they learn nothing."
    said = "Hop-penalty gates g: at 0 a layer rejects that ring, at 1 it hears it in full."
    if len(config.cycle) > 1:
        said += " The schedule gives each layer its own γ."
    if config.entry.gates_each_node:
        return f"{said} Here each is the mean of the nodes' own gates."
    return said
