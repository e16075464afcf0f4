"""Running code that a user wrote: which files are theirs, and where an error lies in them."""

import re
import site
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import ModuleType

from drej_core.errors import InputError, UnfinishedError, explaining_lack_of_memory

_GENERATED = re.compile(r"^<|_(propagate|edge_updater)_\w+\.py$")  # by Python, or by PyG


@cache
def _library_folders() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    folders += [it for it in sys.path if Path(it).name in ("site-packages", "dist-packages")]
    return [Path(it).resolve() for it in (*folders, str(Path(__file__).parents[1]))]


def is_users_file(name: str | None) -> bool:
    if not name or _GENERATED.search(name):
        return False
    return not any(map(Path(name).resolve().is_relative_to, _library_folders()))


def users_modules(names: Iterable[str]) -> dict[str, Path]:
    """The files of those imported modules that are no library's, nor the running program."""
    # Importing multiprocessing, as torch does, lists the program again as __mp_main__.
    names = [it for it in names if sys.modules[it] is not sys.modules["__main__"]]
    found = {name: getattr(sys.modules[name], "__dict__", {}).get("__file__", "") for name in names}
    return {
        name: Path(file)
        for name, file in found.items()
        if is_users_file(file) and Path(file).is_file()
    }


def resolve_lazy_imports(module: ModuleType, known: set[str]) -> None:
    """Run the `lazy import`s of a module, and of the user's modules that are not `known`."""
    for name in list(vars(module)):
        with suppress(ImportError):  # it fails if it is ever used
            getattr(module, name)
    new = set(sys.modules) - known
    known |= new
    for name in users_modules(new):
        resolve_lazy_imports(sys.modules[name], known)


@contextmanager
def blaming(subject: str) -> Iterator[None]:
    """Turn an error into a message with the deepest line of the user's own that it came through."""
    try:
        with explaining_lack_of_memory():
            yield
    except UnfinishedError:
        raise
    except (Exception, SystemExit) as error:
        places = [(it.filename, it.lineno) for it in traceback.extract_tb(error.__traceback__)]
        cause = str(error)
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
            cause = error.msg
        if not isinstance(error, InputError):
            cause = f"{type(error).__name__}: {cause}"
        lines = [f" in {Path(file).name}, line {at}" for file, at in places if is_users_file(file)]
        raise InputError(f"{subject} failed{lines[-1] if lines else ''}: {cause}") from error
