"""What a view's picture needs from training, as plain data that can be stored."""

import hashlib
import json
from pathlib import Path
from typing import Any

from drej_core.data.named import LARGE_DATASETS, load_named
from drej_core.errors import InputError
from drej_core.lesson.scenes import View, lesson_folder
from drej_core.sweeps.sweep import Sweep
from drej_core.training.config import NUMERICS_VERSION
from drej_core.writing import write_atomically

_FORM = 2  # raise it when what is stored changes, so that older entries are trained again
Measured = Any  # a list with a dict for each config; or what `scenes.recorded` keeps


def from_sweep(view: View, sweep: Sweep) -> Measured:
    cells = []
    for runs in (sweep.cell(config).runs for config in view.configs):
        cell: dict[str, list] = {
            "val": [round(run.val_score, 6) for run in runs],
            "test": [round(run.test_score, 4) for run in runs],
        }
        if view.picture in ("gates", "effective-depth"):
            cell["gates"] = [run.gates.astype(float).round(4).tolist() for run in runs]
        cells.append(cell)
    return cells


def from_training(view: View) -> Measured:
    """For a view that is `swept`."""
    graph = load_named(view.dataset)
    sweep = Sweep(graph, view.configs, view.seeds).start().wait()
    if failed := next((cell for cell in sweep.cells if cell.error), None):
        raise InputError(f"{failed.config.describe()} failed. {failed.error}")
    return from_sweep(view, sweep)


def results_path() -> Path:
    return lesson_folder() / "results.json"


def stored(view: View) -> Measured | None:
    """None if the view, a default or the numerics changed since `drej lesson` last ran."""
    if not results_path().exists():
        return None
    try:
        return json.loads(results_path().read_bytes()).get(_key(view))
    except ValueError, AttributeError:
        raise InputError(f"{results_path()} is damaged. Run drej lesson to mend it.") from None


def store(results: list[tuple[View, Measured]]) -> None:
    by_key = {_key(view): json.dumps(it, separators=(",", ":")) for view, it in results}
    lines = [f'"{key}": {text}' for key, text in by_key.items()]
    write_atomically(results_path(), ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def _key(view: View) -> str:
    small = view.dataset not in LARGE_DATASETS
    configs = [(it.on_small_graph() if small else it).as_dict() for it in view.configs]
    parts = (_FORM, NUMERICS_VERSION, view.picture, view.dataset, view.seeds, configs)
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
