"""A figure on the page: in the page's theme, redrawn in place, and able to follow a player."""

from collections.abc import Callable, Hashable
from typing import Any

from plotly.graph_objects import Figure

from drej_core.figures.mounting import chart_data
from widgets import browser


def chart(
    key: str,
    figure: Figure,
    height: int | None = None,
    *,
    clock: str | None = None,
    on_click: Callable[[Any], None] | None = None,
    subject: Hashable = None,
) -> None:
    """`on_click` gets a point's customdata. The visitor's zoom stays until `subject` changes."""
    data = chart_data(key, figure, subject) | {"clock": clock, "clickable": on_click is not None}
    browser.mount("chart", data, key, height or figure.layout.height, on_click)
