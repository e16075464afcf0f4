"""One call of a function on a worker: all the heavy work that is not training."""

import copy
import pickle
import weakref
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from drej_core.data.graph import Graph
from drej_core.nn.plugins import PackedPlugin
from drej_core.training.budget import Cost, run_cost, structure_cost
from drej_core.training.config import Config
from drej_core.training.run import Run
from drej_core.workers.work import Work
from drej_core.workers.worker import Reply, TaskRequest


@dataclass(eq=False)
class Task[T](Work):
    """The function must be importable. Make one with `on_graph` or `private`."""

    function: Callable[..., T]
    args: tuple
    key: Hashable
    cost: Cost
    graph: Graph | None = None
    shared: bool = False
    value: Any = None
    watched = single_turn = True

    @classmethod
    def on_graph(cls, function: Callable[..., T], graph: Graph, *args: Hashable) -> Task[T]:
        """`function(graph, *args)`, remembered for whoever has an equal graph.

        So the function sees no names. A Config or a Run among the arguments sets the cost, and
        brings its plug-in along. A Run counts as equal only to itself.
        """
        run, config = _run_and_config(args)
        cost = (
            Cost(2 * run_cost(graph, run.config).memory) if run else structure_cost(graph, config)
        )
        plugin = PackedPlugin.of(config.model) if config else None
        held = (weakref.ref(it) if isinstance(it, Run) else it for it in args)
        key = (function, graph.fingerprint, plugin and plugin.version, *held)
        return cls(function, args, key, cost, graph.nameless, shared=True, plugin=plugin)

    @classmethod
    def private(
        cls, function: Callable[..., T], *args: Any, cost: Cost, key: Hashable = None
    ) -> Task[T]:
        """`function(*args)`, of which the pool keeps nothing: for a user's files and names.

        Whoever gives the same `key` joins the task while it is under way.
        """
        _, config = _run_and_config(args)
        plugin = PackedPlugin.of(config.model) if config else None
        return cls(function, args, (function, key or object()), cost, plugin=plugin)

    @property
    def name(self) -> str:
        return self.function.__name__.strip("_").replace("_", " ")

    @property
    def worth_keeping(self) -> bool:
        return self.shared and self.failure is None

    @property
    def nbytes(self) -> int:
        arrays: list[pickle.PickleBuffer] = []
        rest = pickle.dumps(self.value, 5, buffer_callback=arrays.append)
        return 2048 + len(rest) + sum(it.raw().nbytes for it in arrays)

    def request(self) -> TaskRequest:
        return TaskRequest(
            fingerprint=self.graph.fingerprint if self.graph else None,
            plugin=self.plugin,
            function=self.function,
            args=self.args,
        )

    def take(self, reply: Reply) -> None:
        self.value, self.args, self.graph = reply.value, (), None  # it keeps no input alive

    def result(self, timeout: float | None = None) -> T:
        """Never change it. Raises what the function raised, if that was an InputError."""
        self.wait(timeout)
        if self.failure is not None:
            raise copy.copy(self.failure)
        return self.value


def _run_and_config(args: tuple) -> tuple[Run | None, Config | None]:
    run = next((it for it in args if isinstance(it, Run)), None)
    return run, run.config if run else next((it for it in args if isinstance(it, Config)), None)
