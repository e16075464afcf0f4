"""From parsed options to the engine's objects, and from results to the terminal."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.readers.loading import load_graph
from drej_core.readers.options import OPTIONS
from drej_core.settings import option_name
from drej_core.training.config import SETTINGS, Config
from drej_core.training.sampled import sampled_rings, sampling_note
from drej_core.training.scoring import Scoring

SCORES = ("val_score", "test_score", "val_accuracy", "test_accuracy")


@contextmanager
def progress_bar(unit: str, **style: Any) -> Iterator[Callable[[int, int], None]]:
    """Yields `show(done, total)`, which draws on stderr if that is a terminal."""
    with tqdm(unit=unit, leave=False, delay=0.5, disable=None, **style) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show


def chosen_graph(options: Namespace) -> Graph:
    source = "cora" if options.dataset is None and options.edges is None else options.dataset
    with progress_bar("B", unit_scale=True, desc="Downloading") as show:
        return load_graph(
            source,
            edges=options.edges,
            nodes=options.nodes,
            progress=lambda _, done, total: show(done, total),
            **{name: getattr(options, name) for name in OPTIONS},
        )


def given_settings(options: Namespace) -> dict[str, list[Any]]:
    return {name: values for name in SETTINGS if (values := getattr(options, name))}


def chosen_config(options: Namespace) -> Config:
    given = given_settings(options)
    if repeated := [name for name, values in given.items() if len(set(values)) > 1]:
        raise InputError(f"{option_name(repeated[0])} is given twice. To try both, use drej sweep.")
    return Config(**{name: values[0] for name, values in given.items()})


def print_notes(graph: Graph, configs: Sequence[Config], options: Namespace) -> None:
    unread = [name for name in given_settings(options) if not any(c.reads(name) for c in configs)]
    print_remarks([*graph.notes, *(f"{option_name(name)} has no effect here." for name in unread)])


def print_remarks(notes: Sequence[str]) -> None:
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)


def scoring_keys(scoring: Scoring) -> dict[str, Any]:
    """What a JSON report says of its scores."""
    names = {"metric": scoring.metric, "split": scoring.split, "split_name": scoring.split_name}
    return names | {"guessing_score": scoring.guess("test")}


def sampling_keys(graph: Graph, config: Config) -> dict[str, Any]:
    return {"sampled_rings": sampled_rings(graph, config)}


def print_sampling(graph: Graph, configs: Sequence[Config]) -> None:
    if note := sampling_note(graph, configs):
        print(note)


def scoring_line(scoring: Scoring) -> str:
    return f"The scores are {scoring.name}, on {scoring.split_name}."


def print_json(report: Any) -> None:
    print(json.dumps(report, indent=2, allow_nan=False))


def print_table(rows: Sequence[Sequence[object]]) -> None:
    cells = [list(map(str, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())
