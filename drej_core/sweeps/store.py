"""Finished runs on disk, so that nothing is trained twice."""

import hashlib
import json
import logging
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path

from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.paths import cache_folder
from drej_core.structure.sampling import may_sample
from drej_core.training.config import NUMERICS_VERSION, Config
from drej_core.training.run import RunSummary
from drej_core.training.storage import decode_run, encode_run

FORMAT_VERSION = 1
MAX_STORE_BYTES = 512 * 2**20
_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS runs (key TEXT PRIMARY KEY, saved REAL NOT NULL, run BLOB NOT NULL);
    CREATE INDEX IF NOT EXISTS by_age ON runs (saved);
    PRAGMA user_version = {FORMAT_VERSION};
"""


@cache
def _numerics() -> tuple[int, str]:
    return NUMERICS_VERSION, version("torch")


def run_key(graph: Graph, config: Config) -> str:
    """From every setting, so that a changed default cannot bring up another config's run."""
    if not may_sample(graph, config.max_ring_size):
        config = config.on_small_graph()
    parts = (_numerics(), graph.fingerprint, config.as_dict(), config.plugin_version)
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


class Store:
    """Past `max_bytes` the oldest runs go. A store that cannot be used acts as an empty one."""

    def __init__(self, path: Path | None = None, max_bytes: int = MAX_STORE_BYTES) -> None:
        self.path = path or cache_folder() / "results.sqlite"
        self.max_bytes = max_bytes
        self.problem: str | None = None  # why results are not being kept

    def get(self, graph: Graph, config: Config) -> RunSummary | None:
        return self.read(run_key(graph, config), lambda it: replace(decode_run(it), config=config))

    def put(self, graph: Graph, run: RunSummary) -> None:
        self.write(run_key(graph, run.config), encode_run(run))

    def read[T](self, key: str, decode: Callable[[bytes], T]) -> T | None:
        with self._tolerant(), self._open() as db:
            if row := db.execute("SELECT run FROM runs WHERE key = ?", [key]).fetchone():
                return decode(row[0])
        return None

    def write(self, key: str, data: bytes) -> None:
        row = (key, time.time(), data)
        with self._tolerant(), self._open() as db:
            db.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?)", row)
            while _bytes_used(db) > self.max_bytes:
                oldest = "SELECT key FROM runs ORDER BY saved LIMIT 1"
                if not db.execute(f"DELETE FROM runs WHERE key IN ({oldest})").rowcount:
                    break

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=10)) as db, db:
            [found] = db.execute("PRAGMA user_version").fetchone()
            if found > FORMAT_VERSION:
                raise InputError("it was written by a newer release")
            if found == 0:
                db.executescript(_SCHEMA)
            yield db

    @contextmanager
    def _tolerant(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, InputError) as error:
            if self.problem is None:
                self.problem = f"The result store {self.path} cannot be used: {error}"
                logging.getLogger(__name__).warning(self.problem)


def _bytes_used(db: sqlite3.Connection) -> int:
    pages, free, size = (
        db.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)
