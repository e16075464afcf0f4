"""Fetch the files of public data sets on first use."""

import hashlib
import os
import tempfile
import urllib.request
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from drej_core import limits
from drej_core.errors import InputError
from drej_core.paths import data_folder

Progress = Callable[[str, int, int], None]
"""Called with a file's name, the bytes so far and the bytes in all (0 if the server is silent)."""

TIMEOUT_SECONDS = 20.0
_CHUNK_BYTES = 2**16


@dataclass(frozen=True)
class RemoteFile:
    name: str
    home: str  # the URL of its folder
    blob_id: str

    @property
    def url(self) -> str:
        return f"{self.home}/{self.name}"


def blob_id(data: bytes) -> str:
    """The id that git gives to a file with these contents."""
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest()


def fetch(files: Sequence[RemoteFile], progress: Progress | None = None) -> list[bytes]:
    """The checked contents of each file: from the data folder, or else downloaded into it."""
    folder = data_folder()
    contents = {file: _stored(file, folder) for file in files}
    for file in [file for file, data in contents.items() if not data]:
        try:
            data = _download(file, progress)
            _write_atomically(folder / file.name, data)
        except (OSError, HTTPException, ValueError) as error:
            wanted = "\n".join(file.url for file, data in contents.items() if not data)
            raise InputError(
                f"Could not download {file.name} ({getattr(error, 'reason', error)}). "
                f"Get these files another way and put them in {folder}:\n{wanted}"
            ) from error
        contents[file] = data
    return list(contents.values())


def _stored(file: RemoteFile, folder: Path) -> bytes:
    """Nothing, if the file is absent or damaged."""
    try:
        data = (folder / file.name).read_bytes()
    except OSError:
        return b""
    return data if blob_id(data) == file.blob_id else b""


def _download(file: RemoteFile, progress: Progress | None) -> bytes:
    mirror = os.environ.get("DREJ_MIRROR")
    url = f"{mirror.rstrip('/')}/{file.name}" if mirror else file.url
    data = bytearray()
    with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
        total = int(response.headers.get("Content-Length", 0))
        while len(data) <= limits.MAX_FILE_BYTES and (chunk := response.read(_CHUNK_BYTES)):
            data += chunk
            if progress:
                progress(file.name, len(data), total)
    if blob_id(bytes(data)) != file.blob_id:
        raise ValueError("what arrived does not match the file's checksum")
    return bytes(data)


def _write_atomically(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".download-") as scratch:
        partial = Path(scratch, path.name)
        partial.write_bytes(data)
        partial.replace(path)
