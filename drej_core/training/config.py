"""One frozen description of a run. Imports nothing heavy."""

from dataclasses import dataclass, field, fields
from typing import Any

from drej_core.errors import InputError
from drej_core.nn.catalogue import MODELS
from drej_core.nn.config import ModelConfig
from drej_core.settings import AUTO, Setting, as_text, setting

# Raise this with any change that moves a run's numbers, so that stored results go stale.
NUMERICS_VERSION = 3

METRICS = {"accuracy": "accuracy", "macro_f1": "macro-F1", "roc_auc": "ROC AUC"}
_MODEL_OPTIONS = {name for entry in MODELS.values() for name in entry.options}
# A model that does not read these hears all its neighbours, and no others.
_UNREAD = {"dilations": (1,), "max_ring_size": None}


@dataclass(frozen=True, kw_only=True, repr=False)
class Config(ModelConfig):
    """Settings that the chosen model does not read are reset, so equal runs have equal configs."""

    learning_rate: float = setting(0.01, "Learning rate", "Adam's step size.", low=1e-6, high=10)
    gate_rate: float | None = setting(
        None, "Gate rate", "The gates' step size, in place of the recipe's.", float, high=10
    )
    weight_decay: float = setting(
        0.0,
        "Weight decay",
        "An L2 penalty on the weights, not on the gates. Under stable it pulls "
        "square weights towards the identity.",
        high=10,
    )
    layer_decay: float | None = setting(
        None,
        "Layer decay",
        "Another weight decay for the square weights, as GCNII has.",
        float,
        high=10,
    )
    batch_size: int | None = setting(
        None,
        "Batch size",
        "Training nodes in one step (Algorithm 1). By default, all of them.",
        int,
        low=1,
        high=1_000_000,
    )
    max_epochs: int = setting(500, "Most epochs", "Training ends here at last.", low=1, high=10_000)
    patience: int = setting(
        20,
        "Patience",
        "Stop after this many epochs with no better validation loss or score.",
        low=1,
        high=10_000,
    )
    split: str | None = setting(
        None,
        "Split",
        "random: 20/40/40 of the labelled nodes. given: the graph's own, of which the seeds take "
        "each in turn. By default your graph's own if it has one, and random for a named data set.",
        str,
        choices=("random", "given"),
    )
    metric: str | None = setting(
        None,
        "Metric",
        "What picks the epoch, ends training and ranks runs. By default accuracy, unless one class "
        "has two thirds of the nodes.",
        str,
        choices=tuple(METRICS),
    )
    seed: int = setting(0, "Seed", "Fixes the split, the first weights and dropout.", high=2**31)
    restart: int = setting(
        0, "Restart", "Other first weights and dropout on the same split.", high=2**31
    )
    device: str = setting(
        "cpu",
        "Device",
        "Where to train. auto times a few epochs on each and takes the quicker.",
        choices=("cpu", "cuda", "auto"),
    )
    # Of a plug-in's code when the config was made, so that no result outlives an edit.
    plugin_version: str | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        for name, spec in SETTINGS.items():
            self._set(name, spec.check(name, getattr(self, name)))
        entry = self.entry
        self._set("plugin_version", entry.version)
        if self.rejection is None:
            self._set("rejection", entry.rejection_by_default or self.fixed_gate is not None)
        if not self.reads("rejection"):
            self._set("rejection", False)
        for name, spec in SETTINGS.items():
            if not self.reads(name) and name != "rejection":
                self._set(name, _UNREAD.get(name, spec.default))
        if self.hidden % self.heads:
            raise InputError(f"hidden ({self.hidden}) must be a multiple of heads ({self.heads}).")

    def _set(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)

    def reads(self, name: str) -> bool:
        """Whether the setting has any effect on this run."""
        entry = self.entry
        if name == "knn_size":
            return name in entry.options and self.neighbours == "knn"
        if name == "classifier":
            return name in entry.options and self.neighbours == "edges"
        if name in entry.ignores:
            return False
        if name in _MODEL_OPTIONS:
            return name in entry.options
        if name in ("rejection", "drop_edge"):
            return entry.passes_messages
        if name == "fixed_gate":
            return bool(self.rejection)
        if name == "gate_rate":
            return self.learns_gates
        return True

    def but(self, **changes: Any) -> Config:
        """A copy with changes. A new model gets its own defaults where this one had its own."""
        return Config(**(self.changes() | changes))

    def trained_with(self, plugin_version: str | None) -> Config:
        """A copy that stands for that version of its plug-in, whichever is loaded now."""
        config = self.but()
        config._set("plugin_version", plugin_version)
        return config

    def changes(self) -> dict[str, Any]:
        """The fewest keywords that rebuild this config."""
        usual = Config(model=self.model).as_dict() | {"model": SETTINGS["model"].default}
        return {name: value for name, value in self.as_dict().items() if value != usual[name]}

    def as_dict(self) -> dict[str, Any]:
        """Every setting; `Config(**it)` rebuilds the config, also after a trip through JSON."""
        return {name: getattr(self, name) for name in SETTINGS}

    def on_small_graph(self) -> Config:
        """The config that gives the same run where "auto" samples nothing, for keys of results."""
        if self.max_ring_size != AUTO:
            return self
        return self.but(max_ring_size=None).trained_with(self.plugin_version)

    def describe(self) -> str:
        """A short name, such as "GraphDRej, 3 layers, γ={1,2}, RM on"."""
        parts = [self.entry.label, "1 layer" if self.layers == 1 else f"{self.layers} layers"]
        if self.reads("dilations"):
            parts.append(f"γ={{{as_text(self.dilations)}}}")
        if self.reads("rejection"):
            parts.append(f"RM {'on' if self.rejection else 'off'}")
        named = ("model", "layers", "dilations", "rejection")
        for key, it in self.changes().items():
            if key == "max_ring_size" and it is None:
                parts.append("whole rings")
            elif key not in named:
                parts.append(f"{key} {as_text(it)}")
        return ", ".join(parts)

    def __repr__(self) -> str:
        return f"Config({', '.join(f'{name}={it!r}' for name, it in self.changes().items())})"


SETTINGS: dict[str, Setting] = {it.name: it.metadata["setting"] for it in fields(Config) if it.init}
