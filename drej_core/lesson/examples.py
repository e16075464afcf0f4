"""The three runs of the first screen. Each differs from the one before in a single setting."""

from dataclasses import dataclass

from drej_core.training.config import Config

DATASET = "communities"


@dataclass(frozen=True)
class Example:
    name: str
    point: str  # follows the run's name
    config: Config
    beside: tuple[Config, ...] = ()


_SHALLOW = Config(model="gcn", layers=4)
_DEEP = _SHALLOW.but(layers=32)

EXAMPLES = WORKS, COLLAPSES, RESCUED = (
    Example(
        "Works",
        "averaging over neighbours pulls the classes apart",
        _SHALLOW,
    ),
    Example(
        "Collapses",
        "too much averaging makes all nodes alike: over-smoothing",
        _DEEP,
    ),
    Example(
        "Rescued",
        "small gates reject most of the averaging, so the classes survive",
        _DEEP.but(rejection=True),
        beside=(_DEEP,),
    ),
)
