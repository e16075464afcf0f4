"""A picture as the data of the app's picture.js, which draws it on a page without Streamlit."""

from typing import Any

from drej_core.figures.colours import INK
from drej_core.figures.mounting import chart_data, graph_data
from drej_core.figures.scenes.panels import Component, GraphView, Panel, Picture, Table


def picture_data(picture: Picture, name: str) -> dict[str, Any]:
    """For `mounting.as_json`. Pictures with the same `name` share a player."""
    player = picture.player
    return {
        "name": name,
        "ink": INK,
        "panels": [_panel(it, f"{name}-{number}") for number, it in enumerate(picture.panels, 1)],
        "player": player
        and {"captions": player.captions, "unit": player.unit, "perSecond": player.per_second},
        "gates": picture.gates,
        "footnote": picture.footnote,
    }


def _panel(panel: Panel, name: str) -> dict[str, Any]:
    title, content = panel
    if isinstance(content, Table):
        return {"title": title, "table": content._asdict()}
    if isinstance(content, Component):
        module, data = content.module, content.data | {"name": name}
    elif isinstance(content, GraphView):
        module, data = "graph", graph_data(name, *content)
    else:
        module, data = "chart", chart_data(name, content)
    return {"title": title, "module": module, "data": data}
