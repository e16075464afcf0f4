"""Results as Markdown, which also reads well in a terminal, and as plain data for JSON."""

import math
from collections.abc import Sequence
from typing import Any

from drej_core.data.graph import counted
from drej_core.nn.catalogue import MODELS
from drej_core.paper import plan
from drej_core.paper.results import Results, Scores
from drej_core.paper.tables import Choice, Row, Table, figure_5, tables
from drej_core.paper.verdicts import CLAIMS, Outcome, points, verdicts
from drej_core.settings import as_text
from drej_core.sweeps.statistics import Interval


def markdown_table(rows: Sequence[Sequence[object]]) -> str:
    """The first row is the header."""
    cells = [list(map(str, row)) for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    lines = (" | ".join(map(str.ljust, row, widths, strict=True)) for row in cells)
    return "\n".join(f"| {line} |" for line in lines)


def block_columns(rows: Sequence[Row]) -> dict[str, list[str]]:
    """The printed figures, then ours under each recipe; one column for both if we have none."""
    columns = {"printed": [f"{row.printed:.2f}{_bracket(row.printed_choice)}" for row in rows]}
    if not any(any(row.ours.values()) for row in rows):
        return columns | {"ours": [str(Outcome.UNMEASURED)] * len(rows)}
    for recipe in plan.RECIPES:
        figures = [_figure(row.ours[recipe], bool(row.printed_choice)) for row in rows]
        columns[f"ours, `{recipe}`"] = figures
    return columns


def coverage(results: Results) -> str:
    """Such as "Cora: 10 seeds. Pubmed: not measured."."""
    seeds = {name.capitalize(): results.seeds(name) for name in plan.DATASETS}
    return " ".join(
        f"{name}: {counted(count, 'seed')}." if count else f"{name}: not measured."
        for name, count in seeds.items()
    )


def as_markdown(results: Results) -> str:
    parts = [
        f"Test accuracy in %, as a mean ± its 95% interval over seeds. {coverage(results)}",
        "## Verdicts",
    ]
    judged = verdicts(results)
    for question, claim in CLAIMS.items():
        answers = [it for it in judged if it.question == question]
        parts.append(f"**{question}. {claim}**")
        parts.append("\n".join(f"- `{it.recipe}`: **{it.outcome}**. {it.reason}" for it in answers))
    for table in tables(results):
        parts += [f"## Table {table.number}. {table.title}", table.note, _side_by_side(table)]
    if "cora" in results.datasets:
        parts.append("## Figure 5. Each model with and without RM")
        for recipe in plan.RECIPES:
            parts += [f"On Cora under `{recipe}`, by depth:", _curves(results, recipe)]
    return "\n\n".join(parts)


def as_data(results: Results) -> dict[str, Any]:
    """Accuracies are fractions, the printed ones too. What was not measured is None."""
    return {
        "command": results.command,
        "seeds": {name: results.seeds(name) for name in results.datasets},
        "not_measured": [name for name in plan.DATASETS if name not in results.datasets],
        "problems": results.problems,
        "verdicts": [
            {
                "question": it.question,
                "claim": CLAIMS[it.question],
                "recipe": it.recipe,
                "outcome": it.outcome,
                "reason": it.reason,
                "gaps": {name: _interval_data(gap) for name, gap in it.gaps.items()},
            }
            for it in verdicts(results)
        ],
        "tables": {
            str(table.number): [
                {"column": block, "row": row.label, "printed": round(row.printed / 100, 4)}
                | {recipe: _scores_data(scores) for recipe, scores in row.ours.items()}
                for block, rows in table.blocks.items()
                for row in rows
            ]
            for table in tables(results)
        },
        "figure_5": [
            _scores_data(scores)
            for recipe in plan.RECIPES
            for curve in figure_5(results, recipe)
            for scores in curve.points.values()
        ],
    }


def _bracket(choice: Choice | None) -> str:
    if choice is None:
        return ""
    layers, rates = choice
    return f" ({layers}, {{{as_text(rates)}}})" if rates else f" ({layers})"


def _figure(scores: Scores | None, with_choice: bool = False) -> str:
    if scores is None:
        return str(Outcome.UNMEASURED)
    config = scores.config
    choice = (config.layers, config.dilations if config.reads("dilations") else None)
    return points(scores.interval) + _bracket(choice if with_choice else None)


def _side_by_side(table: Table) -> str:
    columns = [[table.row_heading, *(row.label for row in next(iter(table.blocks.values())))]]
    for block, rows in table.blocks.items():
        for name, cells in block_columns(rows).items():
            columns.append([f"{block}, {name}" if name == "printed" else name, *cells])
    return markdown_table(list(zip(*columns, strict=True)))


def _curves(results: Results, recipe: str) -> str:
    depths = range(1, results.max_layers + 1)
    rows = [
        [
            MODELS[curve.model].label + (" + RM" if curve.rejection else ""),
            *(_figure(curve.points.get(layers)) for layers in depths),
        ]
        for curve in figure_5(results, recipe)
    ]
    return markdown_table([["Model", *depths], *rows])


def _interval_data(interval: Interval) -> dict[str, float | None]:
    margin = interval.margin if math.isfinite(interval.margin) else None
    return {"mean": interval.mean, "margin": margin}


def _scores_data(scores: Scores | None) -> dict[str, Any] | None:
    if scores is None:
        return None
    settings = scores.config.as_dict()
    named = ("model", "layers", "dilations", "rejection", "recipe")
    return {"config": {name: settings[name] for name in named}, **_interval_data(scores.interval)}
