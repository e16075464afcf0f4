"""What a view's picture needs from training, as plain data that can be stored."""

import hashlib
import json
from typing import Any

from drej_core.data.named import load_named
from drej_core.lesson.scenes import View, lesson_folder
from drej_core.sweeps.sweep import Sweep
from drej_core.training.config import NUMERICS_VERSION

_FILE = "results.json"
Measured = Any  # a list with a dict for each config; for a verdict, the fields of its Evidence


def from_sweep(view: View, sweep: Sweep) -> Measured:
    cells = []
    for runs in (sweep.cell(config).runs for config in view.configs):
        cell: dict[str, list] = {"test": [round(run.test_accuracy, 4) for run in runs]}
        if view.picture == "gates":
            cell["gates"] = [run.gates.astype(float).round(4).tolist() for run in runs]
        cells.append(cell)
    return cells


def measure(view: View) -> Measured:
    graph = load_named(view.dataset)
    if view.picture == "verdict":
        from drej_core.analysis.diagnosis import gather_evidence

        return gather_evidence(graph, view.configs[0])._asdict()
    return from_sweep(view, Sweep(graph, view.configs, view.seeds).start().wait())


def stored(view: View) -> Measured | None:
    """None if the view was edited, or the numerics changed, since `drej lesson` last ran."""
    path = lesson_folder() / _FILE
    return json.loads(path.read_bytes()).get(_key(view)) if path.exists() else None


def store(results: list[tuple[View, Measured]]) -> None:
    lines = [f'"{_key(view)}": {json.dumps(it, separators=(",", ":"))}' for view, it in results]
    partial = lesson_folder() / f"{_FILE}.part"
    partial.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    partial.replace(lesson_folder() / _FILE)


def _key(view: View) -> str:
    configs = [config.changes() for config in view.configs]
    parts = (NUMERICS_VERSION, view.picture, view.dataset, view.seeds, configs)
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
