"""Short names for configs that are drawn together."""

from collections.abc import Sequence

from drej_core.data.graph import counted
from drej_core.nn.catalogue import MODELS
from drej_core.settings import as_text
from drej_core.training.config import SETTINGS, Config


def set_name(rates: tuple[int, ...]) -> str:
    return f"{{{as_text(rates)}}}"


def names_apart(configs: Sequence[Config]) -> list[str]:
    """For each: its model, its RM, and every setting in which the configs that read it differ."""
    differing = [
        name
        for name in SETTINGS
        if name not in ("model", "rejection")
        and len({getattr(config, name) for config in configs if config.reads(name)}) > 1
    ]
    return [
        ", ".join(
            [MODELS[config.model].label]
            + [_setting(config, name) for name in (*differing, "rejection") if config.reads(name)]
        )
        for config in configs
    ]


def difference(config: Config, other: Config) -> str:
    """What `config` has that `other` has not, such as "8 layers, RM off"."""
    changed = (name for name in SETTINGS if getattr(config, name) != getattr(other, name))
    told = ("dilations", "rejection", *config.changes())  # other defaults come with the model
    named = (it for it in changed if config.reads(it) and (other.reads(it) or it in told))
    return ", ".join(_setting(config, name) for name in named)


def _setting(config: Config, name: str) -> str:
    value = getattr(config, name)
    if name == "model":
        return config.entry.label
    if name == "layers":
        return counted(value, "layer")
    if name == "dilations":
        return f"γ={set_name(value)}"
    if name == "rejection":
        return "RM on" if value else "RM off"
    unset = value is None and SETTINGS[name].default is None
    return f"{name} {'default' if unset else as_text(value)}"
