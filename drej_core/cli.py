"""The `drej` command: its options. Each command loads from commands/ only when needed."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from drej_core.errors import InputError, UnfinishedError, explaining_lack_of_memory
from drej_core.readers.options import OPTIONS
from drej_core.settings import as_text, option_name
from drej_core.training.config import SETTINGS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def _graph_options(
    parser: argparse.ArgumentParser, dataset: str = "a name or a graph file (cora)"
) -> None:
    group = parser.add_argument_group("graph")
    group.add_argument("--dataset", metavar="NAME_OR_FILE", help=dataset)
    group.add_argument("--edges", metavar="FILE", help="a table of edges")
    group.add_argument("--nodes", metavar="FILE", help="a table of nodes, labels and features")
    reading = parser.add_argument_group("reading a graph (each is guessed if not given)")
    for name, option in OPTIONS.items():
        several: dict[str, Any] = {"nargs": "*", "action": "extend"} if option.kind is tuple else {}
        metavar = "|".join(option.choices) or "X"
        reading.add_argument(option_name(name), metavar=metavar, help=option.help, **several)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def _run_options(parser: argparse.ArgumentParser, title: str, without: Sequence[str] = ()) -> None:
    """Each collects a list: a sweep takes it as an axis."""
    group = parser.add_argument_group(title)
    for name, spec in SETTINGS.items():
        flag = option_name(name)
        if name in without:
            parser.set_defaults(**{name: None})
        elif spec.kind is bool:
            group.add_argument(flag, action="append_const", const=True, help=spec.help)
            group.add_argument(f"--no-{flag[2:]}", action="append_const", const=False, dest=name)
        else:
            choices = f" One of {', '.join(spec.choices)}." if spec.choices else ""
            default = "" if spec.default is None else f" ({as_text(spec.default)})"
            group.add_argument(
                flag, action="append", metavar="X", help=spec.help + choices + default
            )


def _repeat_options(parser: argparse.ArgumentParser, seeds: int | None) -> None:
    group = parser.add_argument_group("repeats")
    usual = seeds or "5, or 3 on a large graph"
    group.add_argument("--seeds", type=int, default=seeds, metavar="N", help=f"how many ({usual})")
    group.add_argument("--workers", type=int, metavar="N", help="processes, one thread each")
    group.add_argument("--cluster", metavar="ADDRESS", help="a Dask scheduler to run on")


def _table_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--csv", metavar="FILE", help="write a table with a row for each cell")
    parser.add_argument("--seeds-csv", metavar="FILE", help="the same with a row for each run")
    parser.add_argument("--latex", metavar="FILE", help="write the means and intervals as LaTeX")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="drej", description="Train and explore GraphDRej and its baselines.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    app = commands.add_parser("app", help="open the app in a browser")
    app.add_argument("--classroom", action="store_true", help="lead a class on the local network")
    app.add_argument("--new-class", action="store_true", help="new codes, and no answers yet")
    app.add_argument("--host", metavar="ADDRESS", help="listen on this address alone")
    app.add_argument("--port", type=int, default=8501)
    app.add_argument("--no-browser", action="store_true", help="do not open a browser")

    train = commands.add_parser("train", help="train one config and print its score")
    _graph_options(train)
    _run_options(train, "run")
    _repeat_options(train, seeds=1)
    train.add_argument(
        "--predictions", metavar="FILE", help="write the first run's (.csv, .xlsx or .parquet)"
    )
    train.add_argument("--save", metavar="FILE", help="write the first run, with its weights")

    predict = commands.add_parser("predict", help="apply a saved run to a graph's nodes")
    predict.add_argument("--run", required=True, metavar="FILE", help="from drej train --save")
    _graph_options(predict)
    predict.add_argument(
        "--predictions", metavar="FILE", help="write them (.csv, .xlsx or .parquet)"
    )

    inspect = commands.add_parser("inspect", help="report on a graph and its rings")
    _graph_options(inspect)
    inspect.add_argument("--dilations", default="1,2,3", metavar="X", help="rings to count (1,2,3)")

    tune = commands.add_parser("tune", help="find a γ set and a depth, beside three baselines")
    _graph_options(tune)
    _run_options(tune, "settings for every cell", without=("layers", "dilations"))
    _repeat_options(tune, seeds=None)
    tune.add_argument("--full-runs", action="store_true", help="do not shorten a large graph's")
    _table_options(tune)

    sweep = commands.add_parser("sweep", help="train a grid of configs and choose on validation")
    _graph_options(sweep)
    _run_options(sweep, "run (repeat an option to make it an axis)")
    _repeat_options(sweep, seeds=5)
    sweep.add_argument("--race", action="store_true", help="stop cells that are clearly behind")
    _table_options(sweep)

    reproduce = commands.add_parser(
        "reproduce", help="rerun the paper's tables and judge its claims"
    )
    reproduce.add_argument(
        "--dataset", action="append", help="cora, citeseer or pubmed (all at hand)"
    )
    reproduce.add_argument("--max-layers", type=int, default=10, metavar="N", help="deepest (10)")
    reproduce.add_argument("--output", metavar="FILE", help="write the results that the app shows")
    reproduce.add_argument("--json", action="store_true", help="print one JSON object")
    _repeat_options(reproduce, seeds=10)

    lesson = commands.add_parser("lesson", help="check the scene files and store their results")
    lesson.add_argument(
        "--copy", metavar="FOLDER", help="instead, copy the lesson to a new folder, for editing"
    )

    publish = commands.add_parser(
        "publish",
        help="write the lesson and recorded runs as a static site",
        description="The site holds a graph of yours only if you name it here.",
    )
    publish.add_argument("folder", metavar="FOLDER", help="new, empty, or with an earlier site")
    publish.add_argument(
        "--graphs", nargs="*", metavar="NAME", help="to record (communities opposites karate cora)"
    )
    publish.add_argument("--depths", nargs="+", type=int, metavar="N", help="to record (2 4 8 32)")
    publish.add_argument("--workers", type=int, metavar="N", help="processes, one thread each")
    _graph_options(publish, dataset="a name or a graph file, to record too")

    for command in commands.choices.values():
        command.add_argument(
            "--plugin",
            action="append",
            default=[],
            metavar="FILE",
            help="a Python file that calls register_layer; repeat it for several",
        )
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")  # γ, on a console that lacks it
    try:
        options = build_parser().parse_args(argv)
        with explaining_lack_of_memory():
            import_module("drej_core.commands.startup").prepare(options)
            import_module(f"drej_core.commands.{options.command}").run(options)
    except (InputError, OSError) as error:
        print(f"drej: {error}", file=sys.stderr)
        return 1 if isinstance(error, UnfinishedError) else 2
    except KeyboardInterrupt:
        print("drej: Stopped. To resume a sweep, run the same command again.", file=sys.stderr)
        return 130
    return 0
