"""A sweep's results as a LaTeX table that needs no package."""

import math
from collections.abc import Sequence

from drej_core.settings import as_text
from drej_core.sweeps.cells import Cell, Verdict
from drej_core.sweeps.statistics import mean_interval
from drej_core.training.config import SETTINGS, Config
from drej_core.training.scoring import Scoring, beats_guessing

_ESCAPES = str.maketrans(
    {
        **{mark: "\\" + mark for mark in "&%$#_{}"},
        **{mark: f"{{{mark}}}" for mark in "[]*"},  # after \\ they would be read as its options
        **{mark: f"${mark}$" for mark in "<>|"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "γ": r"$\gamma$",
        "λ": r"$\lambda$",
    }
)
_ABSENT = "--"


def escaped(text: str) -> str:
    return " ".join(text.split()).translate(_ESCAPES)


def latex_table(
    cells: Sequence[Cell],
    scoring: Scoring,
    verdict: Verdict | None,
    tested: Sequence[Cell],
    notes: Sequence[str],
) -> str:
    """A column for each setting in which the cells differ. The caption has the shared ones."""
    configs = [cell.config for cell in cells]
    values = {name: {getattr(it, name) for it in configs if it.reads(name)} for name in SETTINGS}
    axes = ["model", *(name for name in SETTINGS if name != "model" and len(values[name]) > 1)]
    recommended = verdict.recommended if verdict else None
    head = [*(escaped(SETTINGS[name].label) for name in axes), "Seeds", "Validation", "Test"]
    rows, guessing = [], False
    for cell in cells:
        val = test = "failed" if cell.error else _ABSENT
        if cell.val_score is not None:
            val = _mean([run.val_score for run in cell.runs], bold=cell is recommended)
            if cell in tested:
                test = _mean([run.test_score for run in cell.runs], bold=cell is recommended)
                if not beats_guessing(scoring.graph, cell.runs):
                    test, guessing = rf"{test}\,\dag", True
        rows.append([*(_value(cell.config, name) for name in axes), str(len(cell.runs)), val, test])

    caption = [_method(scoring), _shared_settings(configs, axes), *map(escaped, notes)]
    caption.append("Bold: recommended on validation." if verdict else "The sweep is unfinished.")
    if guessing:
        caption.append(r"\dag: not clearly better than guessing.")
    header, *body = (" & ".join(row) + r" \\" for row in (head, *rows))
    lines = [r"\begin{table}", r"\centering", rf"\caption{{{' '.join(filter(None, caption))}}}"]
    lines += [rf"\begin{{tabular}}{{{'l' * len(axes)}rrr}}", r"\hline", header, r"\hline", *body]
    return "\n".join([*lines, r"\hline", r"\end{tabular}", r"\end{table}", ""])


def _method(scoring: Scoring) -> str:
    said = (
        f"Mean {scoring.name} in % on {scoring.graph.name}, with {scoring.split_name}, and "
        "Student's 95% interval over the seeds."
    )
    if scoring.shares_splits:
        said += " Seeds share their nodes, so the intervals leave out the luck of the split."
    return escaped(said)


def _shared_settings(configs: Sequence[Config], axes: Sequence[str]) -> str:
    shared = {
        name: f"{escaped(SETTINGS[name].label)}: {_value(config, name)}"
        for config in configs
        for name in ("layers", "dilations", "rejection", *config.changes())
        if config.reads(name) and name not in (*axes, "metric", "split")
    }
    return f"{'; '.join(shared.values())}." if shared else ""


def _value(config: Config, name: str) -> str:
    value = getattr(config, name)
    if not config.reads(name):
        return _ABSENT
    if name == "model":
        return escaped(config.entry.label)
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return escaped(f"{{{as_text(value)}}}")
    return (
        "default" if value is None and SETTINGS[name].default is None else escaped(as_text(value))
    )


def _mean(scores: Sequence[float], bold: bool) -> str:
    mean, margin = mean_interval(scores)
    number = rf"\mathbf{{{100 * mean:.1f}}}" if bold else f"{100 * mean:.1f}"
    return rf"${number} \pm {100 * margin:.1f}$" if math.isfinite(margin) else f"${number}$"
