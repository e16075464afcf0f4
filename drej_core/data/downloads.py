"""Fetch the files of public data sets on first use."""

import hashlib
import os
import ssl
import urllib.request
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

import truststore

from drej_core import limits
from drej_core.errors import InputError
from drej_core.paths import data_folder
from drej_core.writing import write_atomically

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

    @property
    def path(self) -> Path:
        return data_folder() / self.name

    def stored(self) -> bytes:
        """Nothing, if the file is absent or differs from the published one."""
        data = _contents(self.path)
        return data if blob_id(data) == self.blob_id else b""


def blob_id(data: bytes) -> str:
    """The id that git gives to a file with these contents."""
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest()


def fetch(files: Sequence[RemoteFile], progress: Progress | None = None) -> list[bytes]:
    """The checked contents of each file: from the data folder, or else downloaded into it."""
    contents = {file: file.stored() for file in files}
    for file in [file for file, data in contents.items() if not data]:
        try:
            data = _download(file, progress)
            data_folder().mkdir(parents=True, exist_ok=True)
            write_atomically(file.path, data)
        except (OSError, HTTPException, ValueError) as error:
            wanted = [file for file, data in contents.items() if not data]
            lines = [
                *(_difference(file) for file in wanted if file.path.is_file()),
                f"Could not download {file.name} ({getattr(error, 'reason', error)}). "
                f"Get these files another way and put them in {data_folder()}:",
                *(file.url for file in wanted),
            ]
            raise InputError("\n".join(lines)) from error
        contents[file] = data
    return list(contents.values())


def _contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def _difference(file: RemoteFile) -> str:
    differs = f"{file.path} is there, but differs from the published file"
    if blob_id(_contents(file.path).replace(b"\r\n", b"\n")) == file.blob_id:
        return f"{differs}: it has Windows line ends, as git's core.autocrlf gives them."
    return f"{differs}."


def _download(file: RemoteFile, progress: Progress | None) -> bytes:
    mirror = os.environ.get("DREJ_MIRROR")
    url = f"{mirror.rstrip('/')}/{file.name}" if mirror else file.url
    data = bytearray()
    # The system's own certificates: python.org's build for macOS comes with none.
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS, context=context) as response:
        total = int(response.headers.get("Content-Length", 0))
        while len(data) <= limits.MAX_FILE_BYTES and (chunk := response.read(_CHUNK_BYTES)):
            data += chunk
            if progress:
                progress(file.name, len(data), total)
    if blob_id(bytes(data)) != file.blob_id:
        raise ValueError("what arrived does not match the file's checksum")
    return bytes(data)
