"""What the pool needs to know of a run or a task."""

import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.nn.plugins import PackedPlugin
from drej_core.training.budget import Cost
from drej_core.workers.worker import Reply, Request


@dataclass(eq=False, kw_only=True)
class Work(ABC):
    """Shared by everyone who asked for it, so only the pool writes to it."""

    single_turn: ClassVar[bool] = False
    plugin: PackedPlugin | None = None
    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    began: float = field(default_factory=time.monotonic)
    started: bool = False
    cancelled: bool = False
    failure: InputError | None = None
    finished: Future[None] = field(default_factory=Future)

    if TYPE_CHECKING:  # each kind has these as a field or a property

        @property
        def key(self) -> Hashable:
            """Equal for work that gives equal results."""

        @property
        def graph(self) -> Graph | None: ...

        @property
        def name(self) -> str: ...

        @property
        def cost(self) -> Cost: ...

        @property
        def watched(self) -> bool:
            """Somebody is looking at a page that waits for it."""

        @property
        def worth_keeping(self) -> bool: ...

        @property
        def nbytes(self) -> int: ...

    @abstractmethod
    def request(self) -> Request:
        """The next turn's work."""

    @abstractmethod
    def take(self, reply: Reply) -> None: ...

    @property
    def done(self) -> bool:
        return self.finished.done()

    def wait(self, timeout: float | None = None) -> None:
        self.finished.result(timeout)
