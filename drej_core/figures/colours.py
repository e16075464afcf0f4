"""A colour means one thing, on every page and in both themes. So each meaning has its own family.

- A class: CLASSES, led by blue, orange and green. Nothing else takes these.
- A γ, ring or distance: RINGS, the violets.
- A run or model beside others: RUNS, led by teal and crimson. Teal is also the better of two
  outcomes, and crimson the worse.
- An amount: SEQUENTIAL, from pale sand to dark bronze.
- Training, validation and test nodes: no colour, but a dash from SPLIT_DASHES.
- Where the number under the pointer came from: LIT, a highlighter's yellow.
- Anything else, such as a chosen node or a level to compare with: INK, GREY or FAINT.

The first four of a family stay apart for red-green colour-blind eyes. Families are not meant to be
told apart by colour alone, so label what you draw.
"""

from collections.abc import Sequence

import numpy as np

from drej_core.nn.catalogue import MODELS

INK = "#222222"  # the app replaces it with its theme's text colour
GREY = "#8C8C8C"
FAINT = "rgba(140,140,140,0.3)"
LIT = "#E0C000"

# Okabe and Ito's colour-blind-safe set, with the yellow darkened to show on white.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
SKY, RED, YELLOW = "#56B4E9", "#D55E00", "#C9BC1F"
CLASSES: tuple[str, ...] = (BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW)
# Past seven, Paul Tol's muted and light sets.
CLASSES += ("#7B61C9", "#AA4499", "#44AA99", "#999933", "#CC6677", "#117733", "#A0653A")
CLASSES += ("#77AADD", "#EE8866", "#AAAA00", "#B03A78", "#99DDFF", "#FFAABB")

RINGS = ("#8F2DC0", "#B98BFF", "#874C74", "#D23CFF", "#5B54F0", "#E58FDB", "#6F66A3", "#C4219E")

RUNS: tuple[str, ...] = ("#0B8484", "#E8265E", "#806000", "#D98F77")
RUNS += ("#6FA315", "#5C7391", "#A8382A", "#2FB8B0", "#3F7A35")
RM_ON, RM_OFF = BETTER, WORSE = RUNS[:2]
PINS = RUNS[1:]

SEQUENTIAL = ("#F3E3B5", "#E2C68C", "#CEA96A", "#B78D51", "#9E7340", "#835B35", "#68462D")
DIVERGING = (WORSE, "#C8C8C8", BETTER)  # for a signed amount, from negative to positive
SIGNED = ("#66738A", "#DAD6CC", "#9E5F1E")  # the same, where teal and crimson are taken

SPLIT_DASHES = {"train": "dot", "val": "solid", "test": "dash"}

_FIRST_MODELS = ["graphdrej", "gcn", "resgcn", "jk", "graphdrej-gate", "pairnorm", "highway"]


def class_colour(number: int) -> str:
    return CLASSES[number % len(CLASSES)]


def ring_colour(distance: int) -> str:
    """Also the colour of that γ."""
    return RINGS[(distance - 1) % len(RINGS)]


def run_colour(number: int) -> str:
    return RUNS[number % len(RUNS)]


def model_colour(model: str) -> str:
    """Grey for a control, and the last of RUNS for a plug-in. `apart` parts those that share."""
    if not MODELS[model].passes_messages:
        return GREY
    if MODELS[model].plugin:
        return RUNS[-1]
    shades = RUNS[:-1]
    return shades[[*_FIRST_MODELS, *MODELS].index(model) % len(shades)]


def apart(wanted: Sequence[str]) -> list[str]:
    """The wanted colours of runs, with each repeat replaced by one that nobody has, if any."""
    spare = (colour for colour in RUNS if colour not in wanted)
    return [next(spare, it) if it in wanted[:place] else it for place, it in enumerate(wanted)]


def rgb(colour: str) -> np.ndarray:
    return np.array(list(bytes.fromhex(colour[1:])), float)


def class_palette(classes: int) -> tuple[tuple[float, ...], ...]:
    """Each class's red, green and blue, and last those of a node without a label."""
    return tuple(tuple(rgb(it)) for it in (*map(class_colour, range(classes)), GREY))


def translucent(colour: str, alpha: float) -> str:
    return "rgba({:.0f},{:.0f},{:.0f},{})".format(*rgb(colour), alpha)


def ramp(steps: int, stops: Sequence[str] = SEQUENTIAL) -> list[str]:
    places, channels = np.linspace(0, len(stops) - 1, steps), np.array([*map(rgb, stops)]).T
    mixed = np.array([np.interp(places, range(len(stops)), channel) for channel in channels])
    return ["#" + bytes(colour).hex() for colour in mixed.T.round().astype(np.uint8).tolist()]
