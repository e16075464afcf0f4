"""How a setting is declared, so that widgets, URLs and options all derive from one line."""

import dataclasses
import math
import numbers
from collections.abc import Collection, Iterable
from typing import Any, Final, Literal

from drej_core.errors import InputError

AUTO: Final = "auto"
RingSize = int | Literal["auto"] | None  # None: whole rings

_YES, _NO = ("true", "on", "yes", "1"), ("false", "off", "no", "0")


@dataclasses.dataclass(frozen=True)
class Setting:
    label: str
    help: str
    kind: type  # int, float, bool, str (one of `choices`) or tuple (a set of ints, or several)
    default: Any
    low: float = 0
    high: float = math.inf
    choices: Collection[str] = ()

    def check(self, name: str, value: Any) -> Any:
        """The value in its one canonical form. Text is read as on the command line."""
        if (word := str(value).strip().lower()) in self.words:
            return self.words[word]
        try:
            return self._convert(value)
        except ValueError, TypeError, OverflowError:
            shown = repr(value) if len(repr(value)) <= 40 else repr(value)[:40] + "…"
            raise InputError(f"{name} must be {self.expected}, not {shown}.") from None

    @property
    def words(self) -> dict[str, str | None]:
        """What it takes besides values of its kind."""
        if self.default == AUTO:
            return {AUTO: AUTO, "none": None}
        return {"none": None} if self.default is None else {}

    @property
    def expected(self) -> str:
        if self.kind is bool:
            return "true or false"
        if self.kind is str:
            return "one of " + ", ".join(self.choices)
        what = {int: "a whole number", float: "a number", tuple: "a list of whole numbers"}
        schedule = ", or a schedule of such lists like 1,2/4" if self.kind is tuple else ""
        words = "auto, none or " if self.default == AUTO else ""
        return f"{words}{what[self.kind]} from {self.low:,} to {self.high:,}{schedule}"

    def _convert(self, value: Any) -> Any:
        if self.kind is bool:
            return (_YES + _NO).index(str(value).strip().lower()) < len(_YES)
        if self.kind is str:
            if (choice := str(value).strip().lower()) not in self.choices:
                raise ValueError
            return choice
        if self.kind is not tuple:
            return self._number(value, self.kind)
        steps: list[Any]
        if isinstance(value, str):
            steps = value.split("/")
        else:
            steps = list(value) if isinstance(value, Iterable) else [value]
            if not any(isinstance(it, Iterable) and not isinstance(it, str) for it in steps):
                steps = [steps]
        schedule = _shortest_cycle(tuple(map(self._set, steps)))
        return schedule if len(schedule) > 1 else schedule[0]

    def _set(self, value: Any) -> tuple[int, ...]:
        if isinstance(value, str):
            value = value.strip("{}[]() ").replace(",", " ").split()
        items = value if isinstance(value, Iterable) else [value]
        if members := {self._number(item, int) for item in items}:
            return tuple(sorted(members))
        raise ValueError

    def _number(self, value: Any, kind: type) -> Any:
        number = kind(value)
        changed = isinstance(value, numbers.Real) and number != value
        if isinstance(value, bool) or changed or not self.low <= number <= self.high:
            raise ValueError
        return number


def setting(default: Any, label: str, help: str, kind: type | None = None, **bounds: Any) -> Any:
    """A dataclass field that carries its `Setting`."""
    spec = Setting(label, help, kind or type(default), default, **bounds)
    return dataclasses.field(default=default, metadata={"setting": spec})


def as_text(value: Any) -> str:
    """A setting's value as the command line and the URL spell it."""
    if not isinstance(value, tuple):
        return str(value).lower()
    return ("/" if is_schedule(value) else ",").join(map(as_text, value))


def is_schedule(value: tuple) -> bool:
    return any(isinstance(it, tuple) for it in value)


def _shortest_cycle(steps: tuple) -> tuple:
    cycles = (steps[:length] for length in range(1, len(steps) + 1))
    return next(it for it in cycles if it * (len(steps) // len(it)) == steps)


def option_name(name: str) -> str:
    return "--" + name.replace("_", "-")
