"""What is known of a model without building it. Imports no torch."""

import ast
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from drej_core.data.graph import Graph
    from drej_core.nn.config import ModelConfig


@dataclass(frozen=True)
class Plugin:
    """A user's layer."""

    make_layer: Callable[[int, int], Any]
    version: str  # differs whenever the code may
    path: str | None = None  # of the file that registered it, unless Python code did
    source: bytes = b""  # that file's contents


@dataclass(frozen=True)
class Entry:
    label: str
    module: str  # in drej_core.nn.models; its `build` makes the network
    # "file.Class.method", from drej_core/nn: the lines that stand beside the formula
    shown_code: str | Callable[[ModelConfig], str]
    formula: Callable[[ModelConfig], str]  # LaTeX for layer k
    sentence: str
    reference: str
    options: tuple[str, ...] = ()  # the settings that only some models read
    ignores: tuple[str, ...] = ()  # those that most models read, but that do not fit this one
    reads_labels: bool = False  # its input is the training labels, and it learns nothing
    weightless_layers: bool = False  # they only spread logits, so depth adds nothing to train
    hops: tuple[int, ...] = (1,)  # the distances that a layer hears, if it has no γ set
    passes_messages: bool = True
    rejection_by_default: bool = False
    follows_recipe: bool = True  # False if its layers choose their own first weights
    uses_normalised_adjacency: bool = False  # so that smoothed states grow with √(degree + 1)
    gates_each_node: bool = False  # RM's learned gates are computed node by node
    beyond_field: str | None = None  # why nodes outside the receptive field can matter
    # The numbers that a layer keeps for its backward pass, beyond those that every layer does.
    extra_values: Callable[[ModelConfig, Graph], int] = lambda config, graph: 0
    has_node_gates: Callable[[ModelConfig], bool] = lambda config: False
    has_layer_choice: Callable[[ModelConfig], bool] = lambda config: False
    plugin: Plugin | None = None

    @property
    def version(self) -> str | None:
        return None if self.plugin is None else self.plugin.version

    @property
    def builder(self) -> str:
        return f"drej_core.nn.models.{self.module}:build"

    def code(self, config: ModelConfig) -> str:
        """The source of the model's defining method, read from its file."""
        return _method_source(*self.code_path(config).split("."))

    def code_path(self, config: ModelConfig) -> str:
        return self.shown_code if isinstance(self.shown_code, str) else self.shown_code(config)


@cache
def _method_source(module: str, *names: str) -> str:
    text = (files("drej_core.nn") / f"{module}.py").read_text(encoding="utf-8")
    node: Any = ast.parse(text)
    for name in names:
        node = next(child for child in node.body if getattr(child, "name", None) == name)
    return textwrap.dedent("\n".join(text.splitlines()[node.lineno - 1 : node.end_lineno]))
