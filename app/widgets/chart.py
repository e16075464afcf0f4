"""A figure on the page: in the page's theme, redrawn in place, and able to follow a player."""

from collections.abc import Callable, Hashable
from typing import Any

from plotly.graph_objects import Figure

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
    # Not figure.to_dict(), which packs arrays as base64: the player has to slice them.
    layout = figure.layout.to_plotly_json() | {"uirevision": f"{key} {subject}"}
    data = {
        "traces": [trace.to_plotly_json() for trace in figure.data],
        "layout": layout,
        "clock": clock,
        "name": key,
        "clickable": on_click is not None,
    }
    browser.mount("chart", data, key, height or layout["height"], on_click)
