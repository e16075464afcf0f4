"""Where the class is, what it has answered, and what each side may know of that."""

import hashlib
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from drej_core.classroom.door import Door
from drej_core.classroom.store import ClassStore
from drej_core.errors import InputError
from drej_core.lesson.scenes import Scene, View

Listener = Callable[[], Any]


class Room:
    """Safe for any thread. A `student` of None is the presenter."""

    def __init__(self, store: ClassStore, scenes: Sequence[Scene]) -> None:
        self.store, self.door = store, Door(store.keys)
        self.position = store.position()
        self._lock = threading.RLock()
        self._listeners: dict[Listener, str | None] = {}
        self.read(scenes)

    def read(self, scenes: Sequence[Scene]) -> None:
        """Follow edits of the lesson. Another question starts unrevealed, with no answers."""
        with self._lock:
            scene = next((it for it in scenes if it.name == self.position.scene), scenes[0])
            view = self.position.view
            self.show(scene, view if view and self.store.poll(scene).closed else None)

    def show(self, scene: Scene, view: int | None = None) -> None:
        """Any view reveals the answer, and so ends the answering."""
        with self._lock:
            self.scene, self._poll = scene, self.store.poll(scene)
            if view is not None:
                self._poll = self.store.close_poll(self._poll)
            self._change(scene=scene.name, view=view and min(view, len(scene.views)))

    def ask_again(self) -> None:
        """The earlier answers stay in the store, as a round of their own."""
        with self._lock:
            self._poll = self.store.poll(self.scene, again=True)
            self._change(view=None)

    def shorten(self, short: bool) -> None:
        self._change(short=short)

    def set_free(self, free: bool) -> None:
        self._change(free=free)

    def answer(self, student: str, poll: int, choice: int) -> None:
        """It replaces the student's earlier one. `choice` counts from 1."""
        with self._lock:
            if poll != self._poll.id or self._poll.closed:
                raise InputError("Too late: that question is closed.")
            if not 1 <= choice <= len(self.scene.options):
                raise InputError(f"This question has no option {choice}.")
            self.store.set_choice(poll, student, choice)
            for listener, whose in self._listeners.items():
                if whose in (None, student):
                    listener()

    def revealed_view(self) -> View | None:
        with self._lock:
            return self.scene.views[(self.position.view or 1) - 1] if self._poll.closed else None

    def state_for(self, student: str | None) -> dict[str, Any]:
        """Its words are Markdown. Until the reveal, nobody gets the answer or the tally."""
        with self._lock:
            scene, poll = self.scene, self._poll.id
            state: dict[str, Any] = {"poll": poll, "free": self.position.free}
            state |= {"question": scene.question, "options": scene.options}
            if student is None:
                state["position"] = self.position._asdict()
                state["answers"] = sum(self.store.tally(poll, len(scene.options)))
            else:
                state["choice"] = self.store.choice(poll, student)
            if view := self.revealed_view():
                state["tally"] = self.store.tally(poll, len(scene.options))
                state |= {"answer": scene.answer, "words": view.words or scene.conclusion}
                state["picture"] = fingerprint(view)
            return state

    @contextmanager
    def listening(self, student: str | None, listener: Listener) -> Iterator[None]:
        """It is called, on the thread of the change, when `state_for(student)` may differ."""
        with self._lock:
            self._listeners[listener] = student
        try:
            yield
        finally:
            with self._lock:
                del self._listeners[listener]

    def _change(self, **changes: Any) -> None:
        with self._lock:
            self.position = self.position._replace(**changes)
            self.store.set_position(self.position)
            for listener in self._listeners:
                listener()


def fingerprint(view: View) -> str:
    return hashlib.sha256(repr(view).encode()).hexdigest()[:12]
