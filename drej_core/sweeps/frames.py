"""A sweep's results as a typed DataFrame."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from drej_core.settings import as_text
from drej_core.sweeps.cells import Cell, Verdict
from drej_core.sweeps.statistics import mean_interval
from drej_core.training.config import SETTINGS, Config
from drej_core.training.scoring import Scoring

_SCORES = ("val_score", "test_score", "val_accuracy", "test_accuracy")
_OF_A_RUN = (*_SCORES, "epochs", "best_epoch", "train_seconds", "given_split")
_OF_A_CELL = ("seeds", *_SCORES, "val_margin", "test_margin", "train_seconds")
_OF_A_VERDICT = ("behind_winner", "margin", "recommended", "error")
_SETTING_TYPES = {int: "Int64", float: "float64", bool: "boolean", str: "string", tuple: "string"}
_TYPES = {
    **{name: _SETTING_TYPES[spec.kind] for name, spec in SETTINGS.items()},
    **dict.fromkeys(("seeds", "epochs", "best_epoch", "given_split"), "Int64"),
    "max_ring_size": "object",  # a number, or "auto"
    "recommended": "boolean",
    "error": "string",
}
Row = dict[str, Any]


def by_seed(cells: Sequence[Cell], scoring: Scoring, tested: Sequence[Cell]) -> pd.DataFrame:
    """Only the runs of the `tested` cells have their test scores."""
    told = set(tested)
    settings = list(dict.fromkeys([*_setting_columns(cells), "seed"]))
    rows = [
        _settings(run.config, scoring)
        | {it: getattr(run, it) for it in _OF_A_RUN if cell in told or not it.startswith("test")}
        for cell in cells
        for run in cell.runs
    ]
    return _typed(rows, [*settings, *_OF_A_RUN])


def by_cell(
    cells: Sequence[Cell], scoring: Scoring, verdict: Verdict | None, tested: Sequence[Cell]
) -> pd.DataFrame:
    def rows() -> Iterator[Row]:
        recommended = verdict.recommended if verdict else None
        for cell in cells:
            row = _settings(cell.config, scoring) | _means(cell, "val")
            if cell in tested:
                row |= _means(cell, "test")
            if verdict and (gap := verdict.gaps.get(cell)):
                row |= {"behind_winner": gap.mean, "margin": gap.finite_margin}
            counts = {"seeds": len(cell.runs), "train_seconds": cell.train_seconds}
            yield row | counts | {"recommended": cell is recommended, "error": cell.error}

    return _typed([*rows()], [*_setting_columns(cells), *_OF_A_CELL, *_OF_A_VERDICT])


def _setting_columns(cells: Sequence[Cell]) -> list[str]:
    changed = (name for cell in cells for name in cell.config.changes())
    first = ("model", "layers", "dilations", "rejection")
    return list(dict.fromkeys([*first, *changed, "metric", "split"]))


def _settings(config: Config, scoring: Scoring) -> Row:
    """None for a setting that the model does not read."""
    values = config.as_dict() | {"metric": scoring.metric, "split": scoring.split}
    values["dilations"] = f"{{{as_text(config.dilations)}}}"  # or 1,2 reads as a number
    return {name: value if config.reads(name) else None for name, value in values.items()}


def _means(cell: Cell, part: str) -> Row:
    means = {name: getattr(cell, name) for name in (f"{part}_score", f"{part}_accuracy")}
    if cell.val_score is None:
        return means
    interval = mean_interval([getattr(run, f"{part}_score") for run in cell.runs])
    return means | {f"{part}_margin": interval.finite_margin}


def _typed(rows: list[Row], columns: list[str]) -> pd.DataFrame:
    types: dict[str, Any] = {name: _TYPES.get(name, "float64") for name in columns}
    return pd.DataFrame(rows, columns=columns, dtype=object).astype(types)
