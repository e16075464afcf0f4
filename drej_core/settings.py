"""How a setting is declared, so that widgets, URLs and options all derive from one line."""

import dataclasses
import math
import numbers
from collections.abc import Collection, Iterable
from typing import Any

from drej_core.errors import InputError

_YES, _NO = ("true", "on", "yes", "1"), ("false", "off", "no", "0")


@dataclasses.dataclass(frozen=True)
class Setting:
    label: str
    help: str
    kind: type  # int, float, bool, str (one of `choices`) or tuple (a set of ints)
    default: Any
    low: float = 0
    high: float = math.inf
    choices: Collection[str] = ()

    def check(self, name: str, value: Any) -> Any:
        """The value in its one canonical form. Text is read as on the command line."""
        if self.default is None and (value is None or str(value).strip().lower() == "none"):
            return None
        try:
            return self._convert(value)
        except (ValueError, TypeError, OverflowError):
            shown = repr(value) if len(repr(value)) <= 40 else repr(value)[:40] + "…"
            raise InputError(f"{name} must be {self.expected}, not {shown}.") from None

    @property
    def expected(self) -> str:
        if self.kind is bool:
            return "true or false"
        if self.kind is str:
            return "one of " + ", ".join(self.choices)
        what = {int: "a whole number", float: "a number", tuple: "a list of whole numbers"}
        return f"{what[self.kind]} from {self.low:,} to {self.high:,}"

    def _convert(self, value: Any) -> Any:
        if self.kind is bool:
            return (_YES + _NO).index(str(value).strip().lower()) < len(_YES)
        if self.kind is str:
            if (choice := str(value).strip().lower()) not in self.choices:
                raise ValueError
            return choice
        if self.kind is not tuple:
            return self._number(value, self.kind)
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
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value).lower()


def option_name(name: str) -> str:
    return "--" + name.replace("_", "-")
