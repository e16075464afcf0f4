"""Layers, the stack that holds them, and the catalogue of models.

`GraphDRejConv` loads on first use, as the catalogue and the settings must not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from drej_core.nn.conv import GraphDRejConv

__all__ = ["GraphDRejConv"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.conv"), name)
