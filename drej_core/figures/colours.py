"""One colour for each class, γ and model, the same on every page and in both themes."""

from collections.abc import Sequence

import numpy as np

from drej_core.nn.catalogue import MODELS

# Okabe and Ito's colour-blind-safe set, with the yellow darkened to show on white.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
SKY, RED, YELLOW, GREY = "#56B4E9", "#D55E00", "#C9BC1F", "#8C8C8C"
RM_ON, RM_OFF = BLUE, RED
INK = "#222222"  # the app replaces it with its theme's text colour
FAINT = "rgba(140,140,140,0.3)"

# Past seven, Paul Tol's muted and light sets.
CATEGORIES: tuple[str, ...] = (BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW)
CATEGORIES += ("#7B61C9", "#AA4499", "#44AA99", "#999933", "#CC6677", "#117733", "#A0653A")
CATEGORIES += ("#77AADD", "#EE8866", "#AAAA00", "#B03A78", "#99DDFF", "#FFAABB")
# For pinned runs. None is blue, orange or light green, as the gates of γ = 1 to 3 beneath them are.
PINS = ("#AA4499", "#117733", RED, YELLOW, "#A0653A")
SEQUENTIAL = (
    "#482878",
    "#3E4A89",
    "#31688E",
    "#26828E",
    "#1F9E89",
    "#35B779",
    "#6DCD59",
    "#FDE725",
)

_FIRST_MODELS = ["graphdrej", "gcn", "resgcn", "jk", "graphdrej-gate", "pairnorm", "highway"]


def class_colour(number: int) -> str:
    return CATEGORIES[number % len(CATEGORIES)]


def ring_colour(distance: int) -> str:
    """Also the colour of that γ."""
    return class_colour(distance - 1)


def model_colour(model: str) -> str:
    """Grey for a control. The plug-ins count apart, as the last colours are too pale for lines."""
    if not MODELS[model].passes_messages:
        return GREY
    plugins = [name for name, entry in MODELS.items() if entry.plugin]
    rest = [name for name in MODELS if name not in _FIRST_MODELS and MODELS[name].passes_messages]
    later = plugins if model in plugins else rest
    return class_colour([*_FIRST_MODELS, *later].index(model))


def apart(wanted: Sequence[str]) -> list[str]:
    """The wanted colours, with each repeat replaced by one that nobody has, while any is left."""
    spare = (colour for colour in CATEGORIES if colour not in wanted)
    return [next(spare, it) if it in wanted[:place] else it for place, it in enumerate(wanted)]


def rgb(colour: str) -> np.ndarray:
    return np.array(list(bytes.fromhex(colour[1:])), float)


def translucent(colour: str, alpha: float) -> str:
    return "rgba({:.0f},{:.0f},{:.0f},{})".format(*rgb(colour), alpha)


def ramp(steps: int, stops: Sequence[str] = SEQUENTIAL) -> list[str]:
    places, channels = np.linspace(0, len(stops) - 1, steps), np.array([*map(rgb, stops)]).T
    mixed = np.array([np.interp(places, range(len(stops)), channel) for channel in channels])
    return ["#" + bytes(colour).hex() for colour in mixed.T.round().astype(np.uint8).tolist()]
