"""What one browser tab has chosen and started. It outlives page changes; no other tab sees it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from drej_core.data.graph import Graph
from drej_core.data.named import load_named
from drej_core.errors import InputError
from drej_core.export.snippets import Source
from drej_core.nn.catalogue import MODELS
from drej_core.sweeps.sweep import Sweep
from drej_core.training.budget import check_size
from drej_core.training.config import Config
from drej_core.workers.job import Job
from drej_core.workers.pool import shared_pool
from widgets.messages import plain

OWN_GRAPH = "own"
MOST_PINS = 5


@dataclass(eq=False)
class Visitor:
    dataset: str = "cora"  # a name in DATASETS, or OWN_GRAPH
    own_graph: Graph | None = None
    own_source: Source = field(default_factory=dict)
    # Kept apart from the Config, so that γ survives a visit to a model that does not read it.
    settings: dict[str, Any] = field(default_factory=dict)
    node_id: str | None = None
    pins: list[Config] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    jobs: dict[str, Job] = field(default_factory=dict)
    sweeps: dict[str, Sweep] = field(default_factory=dict)
    owner: object = field(default_factory=object)  # who the pool counts this tab's work against

    @property
    def config(self) -> Config:
        return Config(**self.settings)

    @property
    def graph(self) -> Graph:
        if self.dataset == OWN_GRAPH and self.own_graph is not None:
            return self.own_graph
        return named_graph(self.dataset)

    @property
    def source(self) -> Source:
        """How a script would load the graph."""
        return self.own_source if self.dataset == OWN_GRAPH else {"source": self.dataset}

    @property
    def node(self) -> int | None:
        return None if self.node_id is None else self.graph.index_of.get(self.node_id)

    def choose_node(self, node: int | None) -> None:
        self.node_id = None if node is None else self.graph.node_ids[node]

    def choose_dataset(self, dataset: str) -> None:
        self.dataset, self.node_id = dataset, None

    def use_graph(self, graph: Graph, source: Source) -> None:
        self.own_graph, self.own_source = graph, source
        self.choose_dataset(OWN_GRAPH)

    def change(self, **changes: Any) -> None:
        """A new model starts with its own default for RM. A bad change leaves a notice instead."""
        settings: dict[str, Any] = (
            self.settings | ({"rejection": None} if "model" in changes else {}) | changes
        )
        try:
            Config(**settings)
        except InputError as error:
            self.notices.append(str(error))
        else:
            self.settings = settings

    def forget_removed_models(self) -> None:
        """An edit of a plug-in's file may have renamed a model, or taken it out."""
        if "model" in self.settings and self.settings["model"] not in MODELS:
            self.notices.append(f"No plug-in registers “{self.settings['model']}” any more.")
            self.change(model=Config().model)
        self.pins = [config for config in self.pins if config.model in MODELS]
        for slot, sweep in list(self.sweeps.items()):
            if any(cell.config.model not in MODELS for cell in sweep.cells):
                self.sweeps.pop(slot).cancel()

    def use_config(self, config: Config) -> None:
        self.settings = config.changes()

    def watch(self, slot: str, graph: Graph, config: Config) -> Job:
        """The run, started if need be. It supersedes whatever `slot` held."""
        config = config.but()  # with a plug-in's latest version
        key, old = (graph.fingerprint, config, True), self.jobs.get(slot)
        if old is not None and old.key == key and not old.cancelled:
            return old
        check_size(graph, config)
        finished = (job for job in self.jobs.values() if job.key == key and job.run)
        job = next(finished, None) or shared_pool().submit(graph, config, self.owner, watched=True)
        self.drop(slot)
        self.jobs[slot] = job
        if not job.done and shared_pool().open_jobs == 1:
            job.first_epoch.wait(0.08)  # quicker than to draw an empty chart and then draw again
        return job

    def current_job(self) -> Job:
        """The run of the chosen graph and settings, which all pages share."""
        return self.watch("current", self.graph, self.config)

    def drop(self, slot: str) -> None:
        if (job := self.jobs.pop(slot, None)) is not None:
            shared_pool().release(job, self.owner)

    def sweep(
        self,
        slot: str,
        graph: Graph,
        configs: Sequence[Config],
        seeds: int,
        *,
        restart: bool = False,
        race: bool = False,
        reuse: bool = True,
    ) -> Sweep:
        """The sweep, started if need be. A cancelled one stays so until `restart`."""
        old = self.sweeps.get(slot)
        if old is not None:
            asked = (graph.fingerprint, list(dict.fromkeys(configs)), seeds, race)
            same = asked == (
                old.graph.fingerprint,
                [c.config for c in old.cells],
                old.seeds,
                old.race,
            )
            if same and not restart:
                old.graph = graph  # equal to train on, but its names may differ
                return old
            old.cancel()
        new = Sweep(graph, configs, seeds, race=race, reuse=reuse, owner=self.owner)
        self.sweeps[slot] = new.start()
        return new

    def let_go(self) -> None:
        """Free the workers. Finished runs stay, in case the tab reconnects."""
        for slot in [slot for slot, job in list(self.jobs.items()) if not job.done]:
            self.drop(slot)
        for slot in [slot for slot, sweep in list(self.sweeps.items()) if not sweep.done]:
            self.sweeps.pop(slot).cancel()


@st.cache_resource(scope="session", on_release=Visitor.let_go, show_spinner=False)
def _while_connected(_visitor: Visitor) -> Visitor:
    return _visitor


def current_visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state.visitor = Visitor()
    return _while_connected(st.session_state.visitor)


def named_graph(name: str) -> Graph:
    bars: list[Any] = []  # made only if a download starts

    def show(file: str, done: int, total: int) -> None:
        if not bars:
            bars.append(st.empty())
        bars[0].progress(min(done / total, 1.0) if total else 0.0, plain(f"Downloading {file}"))

    try:
        return load_named(name, show)
    finally:
        for bar in bars:
            bar.empty()
