"""The engine of GraphDRej Explorer.

Names load on first use, so that `drej --help` and the app's first screen do not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from drej_core.data.graph import Graph
    from drej_core.errors import InputError
    from drej_core.nn.plugins import load_plugin, register_layer
    from drej_core.readers.loading import load_graph
    from drej_core.sweeps.sweep import sweep
    from drej_core.sweeps.tuner.tuning import tune
    from drej_core.training.config import Config
    from drej_core.training.predict import predict
    from drej_core.training.run import Run
    from drej_core.training.storage import load_run, save_run
    from drej_core.training.trainer import Trainer, train

_HOMES = {
    "Config": "training.config",
    "Graph": "data.graph",
    "InputError": "errors",
    "Run": "training.run",
    "Trainer": "training.trainer",
    "load_graph": "readers.loading",
    "load_plugin": "nn.plugins",
    "predict": "training.predict",
    "register_layer": "nn.plugins",
    "load_run": "training.storage",
    "save_run": "training.storage",
    "sweep": "sweeps.sweep",
    "train": "training.trainer",
    "tune": "sweeps.tuner.tuning",
}
__all__ = [
    "Config",
    "Graph",
    "InputError",
    "Run",
    "Trainer",
    "load_graph",
    "load_plugin",
    "load_run",
    "predict",
    "register_layer",
    "save_run",
    "sweep",
    "train",
    "tune",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
