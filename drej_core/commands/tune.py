"""`drej tune`: a γ set and a depth for a graph, beside three baselines."""

from argparse import Namespace
from typing import Any

from drej_core import limits
from drej_core.commands import common
from drej_core.commands.outputs import TABLES, check_outputs, then_write_tables
from drej_core.data.graph import counted
from drej_core.errors import InputError
from drej_core.sweeps.cells import Cell
from drej_core.sweeps.statistics import Interval
from drej_core.sweeps.tuner.answer import Answer, agreement_sentence, baseline_name, cell_name
from drej_core.sweeps.tuner.search import SHORTENED
from drej_core.sweeps.tuner.tuning import Tuning
from drej_core.training.scoring import beats_guessing, guessing_warning
from drej_core.workers.pool import Pool


def run(options: Namespace) -> None:
    config = common.chosen_config(options)
    if not config.reads("dilations"):
        raise InputError(f"{config.entry.label} has no γ to tune. Try drej sweep for its settings.")
    full_runs = options.full_runs or not common.given_settings(options).keys().isdisjoint(SHORTENED)
    limits.check_workers(options.workers)
    check_outputs(options, *TABLES)
    with Pool(options.workers, options.cluster) as pool:  # torch loads while the graph is read
        graph = common.chosen_graph(options)
        common.print_notes(graph, [config], options)
        tuning = Tuning(graph, config, options.seeds, full_runs=full_runs, pool=pool).start()
        with common.progress_bar("run") as show:
            tuning.wait(lambda it: show(it.finished_runs, it.total_runs))
    if (answer := tuning.answer()) is None:
        raise InputError(tuning.failure)
    with then_write_tables(tuning, options, every_test_score=False):
        if options.json:
            common.print_json(_report(tuning, answer))
        else:
            _print_text(tuning, answer)


def _report(tuning: Tuning, answer: Answer) -> dict[str, Any]:
    graph, choice, verdict = tuning.graph, answer.recommended, answer.verdict

    def about(cell: Cell) -> dict[str, Any]:
        found = {"seeds": len(cell.runs), "val_score": cell.val_score, "error": cell.error}
        return {"config": cell.config.as_dict(), **found}

    baselines = {
        cell.config.model: about(cell)
        | {"test_score": cell.test_score, "behind": _interval(answer.leads.get(cell))}
        for cell in answer.baselines
    }
    assert tuning.agreement is not None
    return {
        "recommended": choice.config.as_dict(),
        **common.scoring_keys(tuning.scoring),
        **{name: getattr(choice, name) for name in common.SCORES},
        **common.sampling_keys(graph, choice.config),
        "beats_guessing": beats_guessing(graph, choice.runs),
        "clear": verdict.clear,
        "dilation_gain": _interval(answer.dilation_gain),
        "summary": " ".join([*answer.sentences, *tuning.notes]),
        "baselines": baselines,
        "estimate": tuning.agreement._asdict() | {"widened": tuning.widened},
        "cells": [about(it) | {"behind": _interval(verdict.gaps.get(it))} for it in tuning.cells],
        "trained": tuning.trained,
        "reused": tuning.reused,
    }


def _interval(interval: Interval | None) -> dict[str, float | None] | None:
    return {"mean": interval.mean, "margin": interval.finite_margin} if interval else None


def _print_text(tuning: Tuning, answer: Answer) -> None:
    choice, verdict = answer.recommended, answer.verdict
    print(f"{common.scoring_line(tuning.scoring)}\n")
    rows: list[tuple[object, ...]] = [("", "seeds", "validation", "test")]
    for cell in sorted(verdict.finalists, key=verdict.level, reverse=True) + answer.baselines:
        is_cell = cell in verdict.gaps
        name = cell_name(cell.config) if is_cell else baseline_name(cell.config)
        if cell.error:
            rows.append((name, "", f"failed: {cell.error}", ""))
        else:
            test = "" if is_cell and cell is not choice else f"{cell.test_score:.2%}"
            rows.append((name, len(cell.runs), f"{cell.val_score:.2%}", test))
    common.print_table(rows)
    assert tuning.agreement is not None
    lines = [
        f"\nRecommended: {choice.config.describe()}",
        *answer.sentences,
        guessing_warning(tuning.graph, choice.runs),
        agreement_sentence(tuning.agreement, tuning.widened),
        *tuning.notes,
        f"{counted(tuning.trained, 'run')} trained, {tuning.reused} reused.",
    ]
    print(*filter(None, lines), sep="\n")
