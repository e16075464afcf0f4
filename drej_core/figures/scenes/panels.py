"""What a scene's picture is made of. All its text is plain, not Markdown."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from plotly.graph_objects import Figure

from drej_core.analysis.layout import Drawing
from drej_core.data.graph import Graph, counted
from drej_core.figures.paint import Paint
from drej_core.lesson.results import Measured
from drej_core.lesson.scenes import View

Compute = Callable[..., Any]
_GATES = (0.0, 0.02, 0.05, 0.1, 0.25, 0.5, 0.75, 1.0)


class GraphView(NamedTuple):
    graph: Graph
    drawn: Drawing
    paint: Paint
    description: str
    marked: Sequence[int] = ()


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


class Component(NamedTuple):
    """One of the app's own .js modules, and its arguments."""

    module: str
    data: dict[str, Any]
    stylesheet: str | None = None


class Panel(NamedTuple):
    title: str
    content: Figure | GraphView | Table | Component  # each describes itself


class Player(NamedTuple):
    """One frame for each caption. Every panel of the picture follows it."""

    captions: Sequence[str]
    unit: str
    per_second: float


class Picture(NamedTuple):
    panels: Sequence[Panel]  # side by side, in equal widths
    player: Player | None = None
    gates: Sequence[float] = ()  # the stops of its slider: each gives another picture
    footnote: str = ""  # how its numbers came about
    first_gate: float | None = None  # where the slider starts


class Material(NamedTuple):
    """What one picture is built from."""

    view: View
    graph: Graph
    gate: float  # where the slider stands
    results: Measured
    compute: Compute

    @property
    def name(self) -> str:
        return self.graph.name.capitalize()

    @property
    def gates(self) -> Sequence[float]:
        return () if self.view.gate == 1 else sorted({*_GATES, self.view.gate})


def layer_player(depths: Sequence[int], per_second: float = 2) -> Player:
    return Player([f"After {counted(depth, 'layer')}" for depth in depths], "layer", per_second)
