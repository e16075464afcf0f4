"""What one browser tab has chosen and started. Widgets and the URL only show it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from drej_core.data.graph import Graph
from drej_core.data.named import load_named
from drej_core.errors import InputError
from drej_core.export.snippets import Source
from drej_core.lesson.examples import DATASET, EXAMPLES, Example
from drej_core.nn.catalogue import MODELS
from drej_core.sweeps.sweep import Sweep
from drej_core.training.budget import check_size
from drej_core.training.config import SETTINGS, Config
from drej_core.training.run import Run
from drej_core.workers.job import Job
from drej_core.workers.pool import shared_pool
from session.belongings import Belongings, OwnGraph, cloakroom, expiry_notice, of_this_browser
from widgets.messages import plain

OWN_GRAPH = "own"
PIN_LETTERS = "ABCDE"
# Keywords of a Config. Unlike one, they keep γ through a model that does not read it, and they
# follow an edit of a plug-in.
Settings = dict[str, Any]


@dataclass(eq=False)
class Visitor:
    belongings: Belongings  # shared with the browser's other tabs
    dataset: str = "cora"  # a name in DATASETS, or OWN_GRAPH
    chosen_own: OwnGraph | None = None
    settings: Settings = field(default_factory=dict)
    node_id: str | None = None
    pins: dict[str, Settings] = field(default_factory=dict)  # by letter
    page: str | None = None
    places: dict[str | None, dict[str, str]] = field(default_factory=dict)  # by page
    notices: list[str] = field(default_factory=list)
    jobs: dict[str, Job] = field(default_factory=dict)
    sweeps: dict[str, Sweep] = field(default_factory=dict)
    owner: object = field(default_factory=object)  # who the pool counts this tab's work against

    @property
    def config(self) -> Config:
        return Config(**self.settings)

    @property
    def pinned(self) -> dict[str, Config]:
        return {letter: Config(**self.pins[letter]) for letter in sorted(self.pins)}

    @property
    def place(self) -> dict[str, str]:
        """Where the visitor is on this page, such as its section. It goes into the link."""
        return self.places.setdefault(self.page, {})

    @property
    def own(self) -> OwnGraph | None:
        """The one that this tab has used, or else the browser's newest."""
        return self.chosen_own or next(iter(self.belongings.graphs), None)

    @property
    def own_in_use(self) -> OwnGraph | None:
        return self.own if self.dataset == OWN_GRAPH else None

    @property
    def graph(self) -> Graph:
        return own.graph if (own := self.own_in_use) else named_graph(self.dataset)

    @property
    def source(self) -> Source:
        """How a script would load the graph."""
        return own.source if (own := self.own_in_use) else {"source": self.dataset}

    @property
    def node(self) -> int | None:
        return None if self.node_id is None else self.graph.index_of.get(self.node_id)

    def choose_node(self, node: int | None) -> None:
        self.node_id = None if node is None else self.graph.node_ids[node]

    def choose_dataset(self, dataset: str) -> None:
        self.dataset, self.node_id = dataset, None
        if dataset == OWN_GRAPH:
            self.chosen_own = self.own

    def use_graph(self, own: OwnGraph) -> None:
        self.belongings.add(own)
        self.chosen_own = own
        self.choose_dataset(OWN_GRAPH)

    def change(self, **changes: Any) -> None:
        """A new model starts with its own default for RM. A bad change leaves a notice instead."""
        settings: Settings = self.settings | ({"rejection": None} if "model" in changes else {})
        try:
            settings |= {name: SETTINGS[name].check(name, it) for name, it in changes.items()}
            Config(**settings)
        except InputError as error:
            self.notices.append(str(error))
        else:
            self.settings = settings

    def use_config(self, config: Config) -> None:
        self.settings = config.changes()

    @property
    def example(self) -> Example | None:
        """The first screen's example that the chosen graph and settings make, if any."""
        config = self.config
        found = (it for it in EXAMPLES if (DATASET, it.config) == (self.dataset, config))
        return next(found, None)

    def show(self, example: Example) -> None:
        """The visitor's own pins stay. Those of another example go."""
        self.choose_dataset(DATASET)
        self.use_config(example.config)
        of_examples = [config for it in EXAMPLES for config in it.beside]
        own = [letter for letter, config in self.pinned.items() if config not in of_examples]
        self.pins = {letter: self.pins[letter] for letter in own}
        for config in example.beside:
            self.pin(config)

    def pin(self, config: Config) -> None:
        """Under the first free letter, unless there is none or it is pinned already."""
        free = [letter for letter in PIN_LETTERS if letter not in self.pins]
        if free and config not in self.pinned.values():
            self.pins[free[0]] = config.changes()

    def drop_vanished_models(self) -> None:
        """An edit can take a model out of its plug-in."""

        def vanished(settings: Settings) -> bool:
            return "model" in settings and settings["model"] not in MODELS

        gone = "The plug-in no longer has the model “{model}”, so "
        if vanished(self.settings):
            self.notices.append(gone.format(**self.settings) + "this is the default one.")
            self.change(model=SETTINGS["model"].default)
        for letter in [letter for letter, pin in self.pins.items() if vanished(pin)]:
            self.notices.append(gone.format(**self.pins.pop(letter)) + f"pin {letter} is gone.")
        for slot, sweep in list(self.sweeps.items()):
            if any(cell.config.model not in MODELS for cell in sweep.cells):
                self.sweeps.pop(slot).cancel()

    def watch(self, slot: str, graph: Graph, config: Config) -> Job:
        """The run, started if need be. It supersedes whatever `slot` held."""
        config = config.but()  # with a plug-in's latest version
        key, old = (graph.fingerprint, config, True), self.jobs.get(slot)
        if old is not None and old.key == key and not old.cancelled:
            return old
        check_size(graph, config)
        saved = self.belongings.opened_run
        if saved and (saved.graph_fingerprint, saved.config) == (graph.data_fingerprint, config):
            job = Job.of(graph, saved)
        elif finished := [job for job in self.jobs.values() if job.key == key and job.run]:
            job = finished[0]
        else:
            job = shared_pool().submit(graph, config, self.owner, watched=True)
        self.drop(slot)
        self.jobs[slot] = job
        if not job.done and shared_pool().open_jobs == 1:
            job.first_epoch.wait(0.08)  # quicker than to draw an empty chart and then draw again
        return job

    def current_job(self) -> Job:
        """The run of the chosen graph and settings, which all pages share."""
        return self.watch("current", self.graph, self.config)

    def open_run(self, run: Run | None) -> None:
        """From now on, this saved run stands in for training its graph and settings."""
        self.belongings.opened_run = run
        for slot in list(self.jobs):
            self.drop(slot)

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
        new = Sweep(graph, configs, seeds, race=race, reuse=reuse, owner=self.owner)
        return self.keep_running(slot, new, restart)

    def keep_running[S: Sweep](self, slot: str, new: S, restart: bool = False) -> S:
        """Starts `new` in place of what `slot` holds, unless that asks for the same."""
        old = self.sweeps.get(slot)
        if isinstance(old, type(new)) and old.request == new.request and not restart:
            old.graph = new.graph  # equal to train on, but its names may differ
            return old
        if old is not None:
            old.cancel()
        self.sweeps[slot] = new.start()
        return new

    def let_go(self) -> None:
        """Free the workers. Finished runs stay, in case the tab reconnects."""
        cloakroom.keep(self.belongings)
        for slot in [slot for slot, job in list(self.jobs.items()) if not job.done]:
            self.drop(slot)
        for slot in [slot for slot, sweep in list(self.sweeps.items()) if not sweep.done]:
            self.sweeps.pop(slot).cancel()


@st.cache_resource(scope="session", on_release=Visitor.let_go, show_spinner=False)
def _while_connected(_visitor: Visitor) -> Visitor:
    return _visitor


def current_visitor() -> Visitor:
    if "visitor" not in st.session_state:
        belongings, expired = of_this_browser()
        notices = [expiry_notice(expired)] if expired else []
        st.session_state.visitor = Visitor(belongings, notices=notices)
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
