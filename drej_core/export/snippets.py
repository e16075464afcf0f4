"""The command and the Python that give a run's numbers again."""

import shlex
from collections.abc import Mapping, Sequence

from drej_core.readers.questions import option_words
from drej_core.settings import as_text, option_name
from drej_core.training.config import Config

Source = Mapping[str, str | int | Sequence[str]]  # load_graph's keywords, with files by name


def command_line(source: Source, config: Config) -> str:
    """Quoted for a POSIX shell."""
    words = ["drej", "train"]
    for name, value in source.items():
        words += option_words(name, value)
    for name, value in config.changes().items():
        if isinstance(value, bool):
            words.append(option_name(name if value else f"no_{name}"))
        else:
            words += [option_name(name), as_text(value)]
    return shlex.join(words)


def python_script(source: Source, config: Config) -> str:
    arguments = (f"{'' if name == 'source' else name + '='}{it!r}" for name, it in source.items())
    return (
        "from drej_core import Config, load_graph, train\n\n"
        f"graph = load_graph({', '.join(arguments)})\n"
        f"run = train(graph, {config!r})\n"
        "print(run.test_accuracy)"
    )
