"""What every command does before its own work."""

from argparse import Namespace

from drej_core.nn.plugins import load_plugin, refresh_plugins
from drej_core.training.allocator import reuse_freed_memory


def prepare(options: Namespace) -> None:
    reuse_freed_memory()
    refresh_plugins()
    for path in options.plugin:
        load_plugin(path)
