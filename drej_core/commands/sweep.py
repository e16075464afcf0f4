"""`drej sweep`: a grid of configs, judged on validation."""

from argparse import Namespace
from pathlib import Path

from drej_core import limits
from drej_core.commands import common
from drej_core.errors import InputError
from drej_core.sweeps.cells import grid
from drej_core.sweeps.sweep import Sweep
from drej_core.workers.pool import Pool


def run(options: Namespace) -> None:
    configs = grid(None, **common.given_settings(options))
    limits.check_seeds(options.seeds)
    limits.check_workers(options.workers)
    common.check_writable(options.csv)
    graph = common.chosen_graph(options)
    common.print_notes(graph, configs, options)
    with Pool(options.workers, options.cluster) as pool, common.progress_bar("run") as show:
        sweep = Sweep(graph, configs, options.seeds, race=options.race, pool=pool).start()
        sweep.wait(lambda it: show(it.finished_runs, it.finished_runs + it.remaining_runs))
    verdict = sweep.verdict()
    if verdict is None:
        raise InputError(f"Every cell failed. {sweep.cells[0].error}")
    if options.csv:
        from drej_core.export.tables import as_csv, sweep_table  # loads pandas

        Path(options.csv).write_bytes(as_csv(sweep_table(sweep)))

    close = verdict.close
    if options.json:
        cells = [
            {
                "config": cell.config.as_dict(),
                "val_accuracy": cell.val_accuracy,
                "test_accuracy": cell.test_accuracy,
                "seeds": len(cell.runs),
                "too_close_to_call": cell in close and cell is not verdict.winner,
                "error": cell.error,
            }
            for cell in sweep.cells
        ]
        choices = {"best": verdict.winner, "recommended": verdict.recommended}
        counts = {"clear": verdict.clear, "trained": sweep.trained, "reused": sweep.reused}
        chosen = {name: cell.config.as_dict() for name, cell in choices.items()}
        common.print_json({"cells": cells, **chosen, **counts})
        return

    rows: list[tuple[object, ...]] = [("config", "seeds", "validation", "test", "")]
    for cell in sorted(sweep.cells, key=lambda cell: -(cell.val_accuracy or 0)):
        if cell.error:
            rows.append((cell.config.describe(), "", "", "", f"failed: {cell.error}"))
            continue
        mark = "best" if cell is verdict.winner else "too close to call" * (cell in close)
        scores = f"{cell.val_accuracy:.2%}", f"{cell.test_accuracy:.2%}"
        rows.append((cell.config.describe(), len(cell.runs), *scores, mark))
    common.print_table(rows)
    print(f"\nRecommended: {verdict.recommended.config.describe()}")
    print(f"{sweep.trained} runs trained, {sweep.reused} reused.")
