"""The files that a command writes, checked before its work so that nothing is lost."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from drej_core import writing
from drej_core.data.builtin import BUILT_IN
from drej_core.data.named import DATASETS
from drej_core.data.public import files_of
from drej_core.nn.plugins import plugin_files
from drej_core.paths import assets_folder
from drej_core.settings import option_name
from drej_core.sweeps.store import Store
from drej_core.sweeps.sweep import Sweep

TABLES = ("csv", "seeds_csv", "latex")
_INPUT_OPTIONS = ("dataset", "edges", "nodes", "run")


def check_outputs(options: Namespace, *names: str) -> None:
    """`names` are the options that name a file to write."""
    inputs = _own_files() | {f"the plug-in {path}": Path(path) for path in plugin_files()}
    for name in _INPUT_OPTIONS:
        path = getattr(options, name, None)
        if isinstance(path, str) and not (name == "dataset" and path in DATASETS):
            inputs[option_name(name)] = Path(os.path.expanduser(path))  # noqa: PTH111
    writing.check_outputs({option_name(name): getattr(options, name) for name in names}, inputs)


@contextmanager
def then_write(path: str | None, contents: Callable[[], bytes]) -> Iterator[None]:
    """Put around printing: a full disk then costs no result, and a closed pipe no file."""
    try:
        yield
        sys.stdout.flush()
    finally:
        if path is not None:
            writing.write_atomically(path, contents())


@contextmanager
def then_write_tables(
    sweep: Sweep, options: Namespace, every_test_score: bool = True
) -> Iterator[None]:
    def csv(by: str) -> bytes:
        from drej_core.export.tables import as_csv  # loads pandas

        return as_csv(sweep.to_frame(by, every_test_score))

    with (
        then_write(options.csv, lambda: csv("cell")),
        then_write(options.seeds_csv, lambda: csv("seed")),
        then_write(options.latex, lambda: sweep.to_latex(every_test_score).encode()),
    ):
        yield


def _own_files() -> dict[str, Path]:
    public = [file for name in DATASETS.keys() - BUILT_IN.keys() for file in files_of(name)]
    return {
        "the result store": Store().path,
        "the data set cora": assets_folder() / "cora.npz",
        **{f"the download {file.name}": file.path for file in public},
    }
