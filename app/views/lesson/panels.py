"""Draws the panels that drej_core.figures.scenes builds."""

from collections.abc import Sequence

import streamlit as st

from drej_core.figures.scenes.panels import Component, GraphView, Panel, Table
from widgets import browser
from widgets.chart import chart
from widgets.graph_view import graph_view
from widgets.messages import plain


def draw_panels(panels: Sequence[Panel], key: str, height: int, clock: str | None) -> None:
    columns = st.columns(len(panels), gap="medium")
    for number, (column, (title, content)) in enumerate(zip(columns, panels, strict=True), 1):
        name = f"{key}-{number}"
        with column, st.container(key=name, gap="xsmall"):
            if title:
                st.markdown(f"**{plain(title)}**")
            if isinstance(content, GraphView):
                graph_view(
                    name,
                    content.graph,
                    content.drawn,
                    content.paint,
                    height=height,
                    marked=content.marked,
                    clock=clock,
                    description=content.description,
                )
            elif isinstance(content, Table):
                st.markdown(_as_markdown(content))
            elif isinstance(content, Component):
                if content.stylesheet:
                    browser.style(content.stylesheet)
                browser.mount(content.module, content.data | {"clock": clock, "name": name}, name)
            else:
                chart(name, content, height, clock=clock)


def _as_markdown(table: Table) -> str:
    header, *rows = ("|".join(map(plain, row)) for row in (table.header, *table.rows))
    rule = "|".join("---" for _ in table.header)
    return "\n".join(f"|{row}|" for row in (header, rule, *rows))
