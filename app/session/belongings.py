"""What a link cannot carry. It stays in the server's memory, under a cookie, for one browser."""

import re
import secrets
import threading
import weakref
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import cachetools
import streamlit as st

from drej_core import limits
from drej_core.data.graph import Graph
from drej_core.data.memo import size_of
from drej_core.export.snippets import Source
from drej_core.paper.results import Results
from drej_core.readers.inputs import Upload
from drej_core.readers.request import Request
from drej_core.training.run import Run
from widgets import browser

COOKIE = "drej"
_MOST_GRAPHS = 3
_TOKEN = re.compile(r"[0-9a-f]{32}")
_SMALL_THINGS_BYTES, _BYTES_PER_ID = 100_000, 200
_WORDS = {
    "graph": "your graph",
    "files": "your uploaded files",
    "run": "your saved run",
    "rerun": "your rerun of the paper",
}


@dataclass(frozen=True)
class OwnGraph:
    graph: Graph
    source: Source
    choices: dict[str, Any]  # the columns or sliders that made it
    # Tells one browser's graphs apart in a link. It opens nothing without the cookie.
    tag: str = field(default_factory=lambda: secrets.token_hex(3))


@dataclass
class PaperRerun:
    """Enough to resume it from the result store."""

    datasets: Sequence[str]
    seeds: int
    max_layers: int
    cancelled: bool = False  # by the visitor, not by a lost connection
    results: Results | None = None


@dataclass(eq=False)
class Belongings:
    token: str
    graphs: list[OwnGraph] = field(default_factory=list)  # the newest first
    files: Request = field(default_factory=Request)
    choices: dict[str, Any] = field(default_factory=dict)  # other widgets that outlast a reload
    run_file: Upload | None = None
    opened_run: Run | None = None
    rerun: PaperRerun | None = None
    last_scene: dict[str, str] = field(default_factory=dict)  # as a link's parameters

    def add(self, own: OwnGraph) -> None:
        self.graphs = [own, *self.graphs][:_MOST_GRAPHS]

    @property
    def kinds(self) -> list[str]:
        held = {
            "graph": self.graphs,
            "files": self.files.edges or self.files.nodes,
            "run": self.run_file or self.opened_run,
            "rerun": self.rerun,
        }
        return [kind for kind, it in held.items() if it]

    @property
    def nbytes(self) -> int:
        total = _SMALL_THINGS_BYTES
        for graph in (own.graph for own in self.graphs):
            total += size_of([graph.features, graph.adjacency, graph.edges])
            total += _BYTES_PER_ID * graph.num_nodes
        if run := self.opened_run:
            gates = [epoch.gates for epoch in run.history]
            total += size_of([*vars(run).values(), *run.weights.values(), gates])
        files = (self.files.edges, self.files.nodes, self.run_file)
        return total + sum(len(file.data) for file in files if file)


class Cloakroom:
    """Holds belongings for a time and within a size. Those that an open tab uses never expire."""

    def __init__(self, most_bytes: int, seconds: float) -> None:
        self._kept: cachetools.TTLCache = cachetools.TTLCache(
            most_bytes, seconds, getsizeof=lambda it: it.nbytes
        )
        self._alive: weakref.WeakValueDictionary[str, Belongings] = weakref.WeakValueDictionary()
        self._lock = threading.Lock()

    def claim(self, cookie: str) -> tuple[Belongings, list[str]]:
        """Also the kinds that have expired: the cookie lists what the browser left here."""
        token, *kinds = cookie.split(".")
        if not _TOKEN.fullmatch(token):
            token, kinds = secrets.token_hex(16), []
        with self._lock:
            self._kept.expire()
            if (found := self._alive.get(token)) is not None:
                return found, []
            self._alive[token] = fresh = Belongings(token)
        return fresh, [kind for kind in _WORDS if kind in kinds]

    def keep(self, belongings: Belongings) -> None:
        """Weigh them again, and restart their time."""
        with self._lock:
            self._kept.pop(belongings.token, None)
            if belongings.nbytes <= self._kept.maxsize:
                self._kept[belongings.token] = belongings


cloakroom = Cloakroom(limits.MAX_KEPT_BYTES, limits.KEPT_HOURS * 3600)


def of_this_browser() -> tuple[Belongings, list[str]]:
    return cloakroom.claim(str(st.context.cookies.get(COOKIE, "")))


def expiry_notice(kinds: Sequence[str]) -> str:
    return (
        f"Expired: {', '.join(_WORDS[kind] for kind in kinds)}. The server keeps your work for "
        f"{limits.KEPT_HOURS} hours after your last visit, unless it restarts or runs out of room."
    )


def hand_out_cookie(belongings: Belongings) -> None:
    value = ".".join([belongings.token, *belongings.kinds])
    browser.mount("cookie", {"name": COOKIE, "value": value}, "keeper")
