"""Putting a site into a folder, where it replaces an earlier site and nothing else."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from drej_core import limits
from drej_core.errors import InputError
from drej_core.publishing.files import INDEX, is_sealed
from drej_core.writing import write_atomically

# What git, a web host or a file manager keeps in a folder. No site has such names, so it stays.
_HIDDEN = (".*", "Thumbs.db", "desktop.ini")


def check_folder(folder: Path) -> None:
    """Before the work, refuse a folder that is somebody else's or cannot be written."""
    _earlier_site(folder)
    nearest = next(it for it in (folder, *folder.absolute().parents) if it.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}.") from None


def write_site(folder: Path, contents: Mapping[str, bytes]) -> None:
    """The earlier site stays whole until its index is replaced, which is the last write."""
    earlier = _earlier_site(folder)
    paths = {folder / name: contents[name] for name in sorted(contents, key=INDEX.__eq__)}
    try:
        for path, content in paths.items():
            if path not in earlier or path.read_bytes() != content:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, content)
    except BaseException:
        index = folder / INDEX
        if not (index.exists() and index.read_bytes() == contents[INDEX]):  # else it is too late
            _remove(folder, paths.keys() - earlier)
        raise
    _remove(folder, earlier - paths.keys())


def _earlier_site(folder: Path) -> set[Path]:
    if not folder.exists():
        return set()
    if not folder.is_dir():
        raise InputError(f"{folder} is a file, and a site needs a folder.")
    found = set()
    for path in _files(folder):
        readable = path.is_file() and not path.is_symlink()
        small = readable and path.stat().st_size <= limits.MAX_SITE_BYTES
        if not (small and is_sealed(path.name, path.read_bytes())):
            raise InputError(
                f"{folder} holds {path.relative_to(folder)}, which drej publish did not write, or "
                "which was changed since. Nothing was written. Move it, or name an empty folder."
            )
        found.add(path)
    return found


def _files(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if any(map(path.match, _HIDDEN)):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _files(path)
        else:
            yield path


def _remove(folder: Path, paths: set[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)
    for parent in {path.parent for path in paths} - {folder}:
        with suppress(OSError):  # it still holds files
            parent.rmdir()
