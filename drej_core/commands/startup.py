"""What every command does before its own work."""

from argparse import Namespace

from drej_core.nn.plugins import environment_plugins, load_plugin
from drej_core.training.allocator import reuse_freed_memory


def prepare(options: Namespace) -> None:
    reuse_freed_memory()
    for path in (*environment_plugins(), *options.plugin):
        load_plugin(path)
