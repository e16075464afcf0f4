"""The paper's tables with our figures beside the printed ones, and Figure 5's curves."""

from collections.abc import Callable
from dataclasses import dataclass

from drej_core.nn.catalogue import MODELS
from drej_core.paper import plan, printed
from drej_core.paper.plan import Plan
from drej_core.paper.results import Results, Scores
from drej_core.training.config import Config

Choice = tuple[int, tuple[int, ...] | None]  # a depth, and a γ set for a model that has one


@dataclass(frozen=True)
class Row:
    label: str
    printed: float  # in %
    ours: dict[str, Scores | None]  # by recipe
    printed_choice: Choice | None = None  # where the depth was chosen, as in Table 3


@dataclass(frozen=True)
class Table:
    number: int
    title: str
    note: str
    row_heading: str
    blocks: dict[str, list[Row]]  # side by side, with the same labels


@dataclass(frozen=True)
class Curve:
    model: str
    rejection: bool
    points: dict[int, Scores]  # by depth


def tables(results: Results) -> list[Table]:
    def ours(dataset: str, pick: Callable[..., list[Config]], *args: object) -> dict:
        plans = [Plan(recipe, results.max_layers) for recipe in plan.RECIPES]
        return {it.recipe: results.best(dataset, pick(it, *args)) for it in plans}

    def two_layers(dataset: str, column: int) -> list[Row]:
        return [
            Row(MODELS[model].label, figures[column], ours(dataset, Plan.two_layers, model))
            for model, figures in printed.TABLE_2.items()
        ]

    def best_depth(dataset: str, column: int) -> list[Row]:
        return [
            Row(
                MODELS[model].label,
                figures[column][0],
                ours(dataset, Plan.any_depth, model),
                (
                    figures[column][1],
                    printed.TABLE_3_GAMMA[column] if model == "graphdrej" else None,
                ),
            )
            for model, figures in printed.TABLE_3.items()
        ]

    def by_depth(model: str, rejection: bool) -> list[Row]:
        return [
            Row(str(layers), figure, ours("cora", Plan.one, model, layers, rejection))
            for layers, figure in enumerate(printed.TABLE_4[model], start=1)
        ]

    def variants(figures: dict[str, float]) -> dict[str, list[Row]]:
        rows = [Row(name, it, ours("cora", Plan.variant, name)) for name, it in figures.items()]
        return {"Cora": rows}

    def by_dataset(rows: Callable[[str, int], list[Row]]) -> dict[str, list[Row]]:
        return {name.capitalize(): rows(name, column) for column, name in enumerate(plan.DATASETS)}

    return [
        Table(
            2,
            "Two layers",
            "GraphDRej has γ={1,2} and RM on; the baselines have RM off.",
            "Model",
            by_dataset(two_layers),
        ),
        Table(
            3,
            "Each model at its best depth",
            f"In brackets: the depth, from 1 to {results.max_layers}, and GraphDRej's γ set, from "
            "{1}, {1,2} and {1,2,3}. Ours are chosen on validation.",
            "Model",
            by_dataset(best_depth),
        ),
        Table(
            4,
            "Rejection against gates",
            "On Cora, with γ={1}. The printed 30.44 is about the share of Cora's largest class: "
            "the score of a network that gives every node the same label.",
            "Layers",
            {MODELS[model].label: by_depth(model, rm) for model, rm in plan.TABLE_4.items()},
        ),
        Table(
            6,
            "More kernels at the same depth",
            "Two layers, RM off. GraphDRej-n has the rates 1 to n.",
            "Variant",
            variants(printed.TABLE_6),
        ),
        Table(
            7,
            "The same reach, built three ways",
            "RM off. GraphDRej-n-k has the rates 1 to n and k layers, so each reaches 6 hops.",
            "Variant",
            variants(printed.TABLE_7),
        ),
    ]


def figure_5(results: Results, recipe: str) -> list[Curve]:
    """On Cora: each model with RM off and on, and last the MLP, which the paper lacks."""
    measured, its = results.datasets.get("cora", {}), Plan(recipe, results.max_layers)
    lines = [(model, rejection) for model in plan.FIGURE_5 for rejection in (False, True)]
    return [
        Curve(*line, {it.layers: measured[it] for it in its.depths(*line) if it in measured})
        for line in [*lines, (plan.CONTROL, False)]
    ]
