"""The command and the Python that give a run's numbers again."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from drej_core.readers.questions import option_words
from drej_core.settings import as_text, option_name
from drej_core.training.config import Config

Source = Mapping[str, str | int | Sequence[str]]  # load_graph's keywords, with files by name


def command_line(source: Source, config: Config) -> str:
    """Quoted for a POSIX shell."""
    words = ["drej", "train"]
    for name, value in source.items():
        words += option_words(name, value)
    if plugin := _plugin_file(config):
        words.append(f"--plugin={plugin}")
    for name, value in config.changes().items():
        if isinstance(value, bool):
            words.append(option_name(name if value else f"no_{name}"))
        else:
            words += [option_name(name), as_text(value)]
    return shlex.join(words)


def python_script(source: Source, config: Config) -> str:
    arguments = (f"{'' if name == 'source' else name + '='}{it!r}" for name, it in source.items())
    imports, loading = "Config, load_graph, train", ""
    if plugin := _plugin_file(config):
        imports, loading = "Config, load_graph, load_plugin, train", f"load_plugin({plugin!r})\n"
    return (
        f"from drej_core import {imports}\n\n{loading}"
        f"graph = load_graph({', '.join(arguments)})\n"
        f"run = train(graph, {config!r})\n"
        "print(run.metric, run.test_score)"
    )


def _plugin_file(config: Config) -> str | None:
    """By name alone, as the graph's files are: the server's paths are not for visitors."""
    plugin = config.entry.plugin
    return Path(plugin.path).name if plugin and plugin.path else None
