"""Writing a file without losing one."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from drej_core.errors import InputError


def write_atomically(path: str | Path, data: bytes) -> None:
    """The file ends up whole or as it was, even on a full disk. A link's target is written."""
    with _naming(path):
        if _is_stream(path):
            Path(path).write_bytes(data)
            return
        with _draft_of(path) as (draft, target):
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


def check_outputs(
    outputs: Mapping[str, str | Path | None], inputs: Mapping[str, str | Path | None]
) -> None:
    """Before the work, refuse an output that cannot be written or would replace a file in use.

    Each mapping goes from what the user calls a file, such as "--save", to its path.
    """
    in_use = {role: path for role, path in inputs.items() if path and Path(path).exists()}
    for role, path in outputs.items():
        if path is None:
            continue
        with _naming(path):
            if _is_stream(path):
                continue
            for other_role, other in in_use.items():
                if _same_file(path, other):
                    raise InputError(
                        f"{role} {path} would overwrite the file of {other_role} ({other}). "
                        "Choose another name."
                    )
            with _draft_of(path) as (draft, _):
                draft.touch()
        in_use[role] = path


@contextmanager
def _draft_of(path: str | Path) -> Iterator[tuple[Path, Path]]:
    """A scratch path on the disk of the file that `path` leads to, and that file."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise OSError("it is a folder")
    if not target.parent.is_dir():
        raise OSError("its folder does not exist")
    if target.exists() and not os.access(target, os.W_OK):  # a rename would not ask
        raise OSError("it is read-only")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".drej-") as scratch:
        yield Path(scratch, target.name), target


@contextmanager
def _naming(path: str | Path) -> Iterator[None]:
    """Name the user's file in an error, and not the draft."""
    try:
        yield
    except OSError as error:
        failure = type(error)(f"Cannot write {path}: {error.strerror or error}.")
        failure.errno = error.errno
        raise failure from None


def _is_stream(path: str | Path) -> bool:
    """A pipe or a device, which has no contents to lose and must not be replaced."""
    return Path(path).is_char_device() or Path(path).is_fifo()


def _same_file(first: str | Path, second: str | Path) -> bool:
    first, second = Path(os.path.realpath(first)), Path(os.path.realpath(second))
    if first.exists() and second.exists():
        return first.samefile(second)
    if first.exists() or second.exists():
        return False
    # On macOS and Windows, two new names that differ only in case are one file.
    return str(first).casefold() == str(second).casefold()
