"""Input that has two readings."""

import shlex
from typing import Any

from drej_core.errors import InputError
from drej_core.settings import option_name


class AmbiguousInputError(InputError):
    """`answers` holds each reading in words, with the value of `option` that picks it."""

    def __init__(self, question: str, option: str, answers: dict[str, Any]) -> None:
        super().__init__(question, option, answers)  # so that it survives pickling
        self.question, self.option, self.answers = question, option, answers

    def __str__(self) -> str:
        ways = (
            f"\n- {meaning}: {shlex.join(option_words(self.option, value))} "
            f"(in Python, {self.option}={value!r})"
            for meaning, value in self.answers.items()
        )
        return self.question + "".join(ways)


def option_words(name: str, value: Any) -> list[str]:
    """One of `load_graph`'s keywords as the command line takes it."""
    flag = option_name("dataset" if name == "source" else name)
    words: list[str] = []
    for item in value if isinstance(value, list | tuple) else [str(value)]:
        words += [f"{flag}={item}"] if item.startswith("-") else [flag, item]
    return words or [flag]
