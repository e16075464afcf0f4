"""The centre of the Playground: the player, and a row of layers for the run and for each pin."""

from dataclasses import replace

import streamlit as st

from drej_core.errors import InputError
from drej_core.figures.captions import epoch_captions
from drej_core.figures.network import Row
from drej_core.workers.job import Job
from session.live import job_status
from session.visitor import Visitor
from views.playground.pins import pin_name, pin_result
from widgets.network import job_row, network_view
from widgets.player import player

CLOCK = "epoch"


def epoch_player(job: Job) -> None:
    done, summary, history = job.done, job.summary, list(job.history)
    chosen = summary.best_epoch - 1 if done and summary else None
    player(
        CLOCK,
        epoch_captions(history, chosen),
        subject=hash(job.key),
        complete=done,
        rest=chosen,
        paces=True,
        waiting="" if done else job_status(job),
    )


def network_panel(visitor: Visitor, job: Job, pins: dict[str, Job]) -> None:
    rows = [_row(job)]
    if (example := visitor.example) and not rows[0].note:
        rows[0] = replace(rows[0], note=example.point)
    for letter, config in visitor.pinned.items():
        pin = pins.get(letter)
        row = Row(config, [], []) if pin is None else _row(pin)
        note = " · ".join(filter(None, [pin_result(pin), row.note]))
        rows.append(
            replace(row, name=pin_name(letter, config, job.config), note=note, handle=letter)
        )

    def unpin(letter: str) -> None:
        visitor.pins.pop(letter, None)
        st.rerun()  # the whole page, not only this fragment

    clock = None if job.config.entry.reads_labels else CLOCK
    network_view("layers", visitor.graph, *rows, clock=clock, on_remove=unpin)


def _row(job: Job) -> Row:
    try:
        row = job_row(job)
    except InputError as error:  # a saved run whose plug-in has changed
        return Row(job.config, [], [], note=str(error))
    is_saved = row.chosen is not None and not job.snapshots
    return replace(row, note="saved, so its chosen epoch alone") if is_saved else row
