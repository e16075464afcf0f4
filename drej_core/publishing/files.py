"""The files of a site, in memory. Each ends in a seal, by which a later site knows them."""

import base64
import gzip
import hashlib
from collections import Counter
from pathlib import PurePath
from typing import Any

from drej_core import limits
from drej_core.errors import InputError
from drej_core.figures.mounting import as_json

INDEX = "index.html"
_SEALS = {".js": "\n// drej publish {}\n", ".html": "\n<!-- drej publish {} -->\n"}


class Files:
    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}  # by the path within the site
        self.sizes: Counter[str] = Counter()  # by what people call the part

    def add(self, part: str, path: str, content: bytes) -> None:
        if path not in self.contents:
            self.contents[path] = content + _seal(path, content)
            self.sizes[part] += len(self.contents[path])

    def add_data(self, part: str, data: Any) -> str:
        """Returns the path, for data.js. It follows the content, so no cached copy is stale.

        It is a script, as a page that was opened from a disk can load nothing else.
        """
        packed = base64.b64encode(gzip.compress(as_json(data).encode(), 6, mtime=0))
        path = f"data/{_digest(packed)}.js"
        self.add(part, path, b'document.currentScript.packed = "%s";' % packed)
        return path

    def check_size(self) -> None:
        if (total := self.sizes.total()) > limits.MAX_SITE_BYTES:
            raise InputError(
                f"The site would take at least {megabytes(total)}, and the limit is "
                f"{megabytes(limits.MAX_SITE_BYTES)}: {self.listed()}. Nothing was written. "
                "Record fewer runs, with --graphs or --depths, or shorten the lesson."
            )

    def listed(self) -> str:
        return ", ".join(f"{part} {megabytes(size)}" for part, size in self.sizes.most_common())


def megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB"


def is_sealed(path: str, content: bytes) -> bool:
    """It is a site's file, and nobody has changed it."""
    if PurePath(path).suffix not in _SEALS:
        return False
    length = len(_seal(path, b""))
    return content[-length:] == _seal(path, content[:-length])


def _seal(path: str, content: bytes) -> bytes:
    return _SEALS[PurePath(path).suffix].format(_digest(content)).encode()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
