"""`drej sweep`: a grid of configs, judged on validation."""

from argparse import Namespace

from drej_core import limits
from drej_core.commands import common
from drej_core.commands.outputs import TABLES, check_outputs, then_write_tables
from drej_core.data.graph import counted
from drej_core.errors import InputError
from drej_core.sweeps.cells import Verdict, grid
from drej_core.sweeps.sweep import Sweep
from drej_core.training.scoring import beats_guessing, guessing_warning
from drej_core.workers.pool import Pool


def run(options: Namespace) -> None:
    configs = grid(None, **common.given_settings(options))
    limits.check_seeds(options.seeds)
    limits.check_workers(options.workers)
    check_outputs(options, *TABLES)
    graph = common.chosen_graph(options)
    common.print_notes(graph, configs, options)
    with Pool(options.workers, options.cluster) as pool, common.progress_bar("run") as show:
        sweep = Sweep(graph, configs, options.seeds, race=options.race, pool=pool).start()
        sweep.wait(lambda it: show(it.finished_runs, it.total_runs))
    verdict = sweep.verdict()
    if verdict is None:
        raise InputError(f"Every cell failed. {sweep.cells[0].error}")
    with then_write_tables(sweep, options):
        if options.json:
            _print_json(sweep, verdict)
        else:
            _print_table(sweep, verdict)


def _print_json(sweep: Sweep, verdict: Verdict) -> None:
    close = verdict.close
    cells = [
        {
            "config": cell.config.as_dict(),
            **common.sampling_keys(sweep.graph, cell.config),
            **{name: getattr(cell, name) for name in common.SCORES},
            "beats_guessing": None if cell.error else beats_guessing(sweep.graph, cell.runs),
            "seeds": len(cell.runs),
            "too_close_to_call": cell in close and cell is not verdict.winner,
            "error": cell.error,
        }
        for cell in sweep.cells
    ]
    choices = {"best": verdict.winner, "recommended": verdict.recommended}
    counts = {"clear": verdict.clear, "trained": sweep.trained, "reused": sweep.reused}
    chosen = {name: cell.config.as_dict() for name, cell in choices.items()}
    scores = {name: getattr(verdict.recommended, name) for name in ("val_score", "test_score")}
    common.print_json(
        common.scoring_keys(sweep.scoring) | scores | {"cells": cells, **chosen, **counts}
    )


def _print_table(sweep: Sweep, verdict: Verdict) -> None:
    print(f"{common.scoring_line(sweep.scoring)}\n")
    marks = dict.fromkeys(verdict.close, "too close to call") | {verdict.winner: "best"}
    rows: list[tuple[object, ...]] = [("config", "seeds", "validation", "test", "")]
    for cell in sorted(sweep.cells, key=lambda cell: -(cell.val_score or 0)):
        if cell.error:
            rows.append((cell.config.describe(), "", "", "", f"failed: {cell.error}"))
            continue
        scores = f"{cell.val_score:.2%}", f"{cell.test_score:.2%}"
        remarks = [marks[cell]] if cell in marks else []
        if not beats_guessing(sweep.graph, cell.runs):
            remarks.append("no better than guessing")
        rows.append((cell.config.describe(), len(cell.runs), *scores, "; ".join(remarks)))
    common.print_table(rows)
    print(f"\nRecommended: {verdict.recommended.config.describe()}")
    if warning := guessing_warning(sweep.graph, verdict.recommended.runs):
        print(warning)
    for note in sweep.notes:
        print(note)
    print(f"{counted(sweep.trained, 'run')} trained, {sweep.reused} reused.")
