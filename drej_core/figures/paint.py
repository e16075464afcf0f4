"""How the nodes of a graph view are coloured."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from drej_core.analysis.reach import reached
from drej_core.data.graph import Graph
from drej_core.figures import colours

MOST_IN_A_LEGEND = 12
_SHADES = 32
_FARTHEST_COLOURED = 8


@dataclass(frozen=True)
class Swatch:
    colour: str
    meaning: str = ""  # for tooltips
    size: float = 1.0  # larger ones are drawn on top


HOLE = Swatch(colours.GREY, "hole", 1.05)


@dataclass(frozen=True)
class Paint:
    swatches: Sequence[Swatch]
    index: np.ndarray  # a swatch for each drawn node, or frames × drawn nodes
    legend: Sequence[Swatch] | None = None  # by default, the swatches that have a meaning
    changes: Sequence[tuple[np.ndarray, np.ndarray]] = ()  # or frames as (places, new swatches)

    @property
    def key(self) -> Sequence[Swatch]:
        return self.legend or [swatch for swatch in self.swatches if swatch.meaning]

    def frame(self, number: int) -> list[Swatch]:
        """A swatch for each drawn node. Past the last frame, that one stays."""
        frames = np.atleast_2d(self.index)
        index = frames[min(number, len(frames) - 1)].copy()
        for places, swatches in self.changes[: number + 1]:
            index[places] = swatches
        return [self.swatches[k] for k in index]


def class_swatches(graph: Graph) -> list[Swatch]:
    return [Swatch(colours.class_colour(k), name) for k, name in enumerate(graph.class_names)]


def by_class(graph: Graph, classes: np.ndarray) -> Paint:
    """`classes` has a label or prediction for each drawn node."""
    unlabelled = [Swatch(colours.FAINT, "no label")] if (classes < 0).any() else []
    index = np.where(classes < 0, graph.num_classes, classes)
    return Paint(class_swatches(graph) + unlabelled, index)


def by_prediction(
    graph: Graph, nodes: int, changes: Sequence[tuple[np.ndarray, np.ndarray]]
) -> Paint:
    """A frame for each epoch's `changes` among that many drawn nodes."""
    swatches = class_swatches(graph)
    predicted = [replace(it, meaning=f"predicted {it.meaning}") for it in swatches]
    return Paint(predicted, np.zeros(nodes, int), swatches, changes)


def by_value(values: np.ndarray, low: float, high: float, name: str) -> Paint:
    """A continuous scale; NaN is drawn small and faint."""
    shades = zip(colours.ramp(_SHADES), np.linspace(low, high, _SHADES), strict=True)
    swatches = [Swatch(colour, f"{name} {value:.2f}") for colour, value in shades]
    steps = np.clip((values - low) / ((high - low) or 1), 0, 1) * (_SHADES - 1)
    index = np.where(np.isnan(values), _SHADES, steps.round()).astype(int)
    legend = [swatches[0], swatches[_SHADES // 2], swatches[-1]]
    return Paint([*swatches, Swatch(colours.FAINT, size=0.7)], index, legend)


def by_sign(values: np.ndarray, nodes: np.ndarray) -> Paint:
    """Values on both sides of 0, which is pale. Each side is scaled to its own extreme."""
    ends, steps = [np.nanmin(values), 0, np.nanmax(values)], np.linspace(-1, 1, _SHADES + 1)
    levels, shades = np.interp(steps, [-1, 0, 1], ends), colours.ramp(len(steps), colours.SIGNED)
    # Large values often sit on a few nodes, which their size then shows.
    swatches = [
        Swatch(shade, f"value {level:z.2f}", 0.8 + 0.8 * float(abs(level)))
        for shade, level in zip(shades, levels, strict=True)
    ]
    places = np.interp(values[nodes], ends, [0, _SHADES / 2, _SHADES]).round()
    index = np.nan_to_num(places, nan=len(swatches)).astype(int)
    return Paint([*swatches, Swatch(colours.FAINT, size=0.7)], index, swatches[:: _SHADES // 2])


def by_rgb(channels: np.ndarray) -> Paint:
    """Any colours: (frames ×) drawn nodes × 3, from 0 to 255."""
    coarse = np.clip(channels, 0, 255).astype(int) // 4 * 4
    codes, index = np.unique(coarse @ [1 << 16, 1 << 8, 1], return_inverse=True)
    return Paint([Swatch(f"#{code:06x}") for code in codes], index.reshape(channels.shape[:-1]))


def by_two_fields(names: Sequence[str], fields: Sequence[np.ndarray], layers: int) -> Paint:
    """A frame for each of 0 to `layers`: which of two named nodes each node can reach."""
    swatches = [
        Swatch(colours.FAINT, "reaches neither", 0.7),
        Swatch(colours.run_colour(2), f"only node {names[0]}"),
        Swatch(colours.run_colour(3), f"only node {names[1]}"),
        Swatch(colours.INK, "both", 1.1),
    ]
    frames = [reached(fields[0], k) + 2 * reached(fields[1], k) for k in range(layers + 1)]
    return Paint(swatches, np.array(frames))


def by_field(hops: np.ndarray, first_layer: np.ndarray, layers: Sequence[int]) -> Paint:
    """A frame for each of `layers`: the nodes that have reached the chosen one, by distance."""
    farthest = min(int(hops[first_layer >= 0].max(initial=0)), _FARTHEST_COLOURED)
    swatches = [Swatch(colours.FAINT, "out of reach", 0.7), Swatch(colours.INK, size=1.5)]
    for hop in range(1, farthest + 1):
        meaning = f"distance {hop}+" if hop == _FARTHEST_COLOURED else f"distance {hop}"
        swatches.append(Swatch(colours.ring_colour(hop), meaning, 1.5 - 0.06 * hop))
    heard = (first_layer >= 0) & (first_layer <= np.array(layers)[:, None])
    return Paint(swatches, np.where(heard, np.minimum(hops, farthest) + 1, 0))
