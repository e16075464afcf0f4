"""The bridge to the modules in js/, which draw in place so that nothing flickers or loses zoom."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components import v1, v2

from drej_core.figures.colours import INK
from drej_core.figures.mounting import as_json
from drej_core.paths import browser_libraries

_HERE = Path(__file__).parent

# Declaring a folder is how Streamlit serves files from it. Nothing comes from the internet.
v1.declare_component("js", _HERE / "js")
for _name, _library in browser_libraries().items():
    v1.declare_component(_name, _library.parent)

# Imports that wait for one script end in any order. So a module is imported once, and updates queue
# on that promise. If Streamlit's own import of this text delays an update, it cleans up at once.
_LOADER = f"""
const modules = {{}};
export default function (component) {{
  const url = new URL("component/{__name__}.js/" + component.data.module + ".js", document.baseURI);
  const loaded = (modules[url] ??= import(url));
  let overtaken = false;
  loaded.then((module) => overtaken || module.render(component, JSON.parse(component.data.json)));
  return () => {{
    overtaken = true;
    loaded.then((module) => module.remove(component));
  }};
}}
"""


def mount(
    module: str,
    data: dict[str, Any],
    key: str,
    height: int | None = None,
    on_click: Callable[[Any], None] | None = None,
) -> None:
    """Show js/`module`.js with `data`, which may hold NumPy values."""
    name = f"{module}-{key}".replace("__", "_")  # Streamlit reserves the double underscore

    def clicked() -> None:
        if on_click is not None and (value := st.session_state[name].get("click")) is not None:
            on_click(value)

    v2.component("drej", js=_LOADER, isolate_styles=False)(
        key=name,
        data={"module": module, "json": as_json(data | {"height": height, "ink": INK})},
        height=height or "content",
        on_click_change=clicked,
    )


@cache
def _css(name: str) -> str:
    return f"<style>{(_HERE / name).read_text(encoding='utf-8')}</style>"


def style(name: str) -> None:
    st.html(_css(name))
